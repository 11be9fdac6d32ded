// Allocates its rows and its table with cudaMallocAsync, which one block would take out of its stream.
// RUN: %preserves %s
// REPORT: d_ptrs: 2D device unchanged
#include <cstdio>
__global__ void ramp(float2 **z, int m) { int j = threadIdx.x; if (j < m) z[blockIdx.x][j] = make_float2(blockIdx.x, j); }
int main() {
    int batch = 6, m = 25;
    cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    float2 **h_ptrs, **d_ptrs, *res;
    cudaMallocHost(&h_ptrs, batch * sizeof(float2 *));
    cudaMallocHost(&res, batch * m * sizeof(float2));
    for (int b = 0; b < batch; b++) cudaMallocAsync(&h_ptrs[b], m * sizeof(float2), s);
    cudaMallocAsync(&d_ptrs, batch * sizeof(float2 *), s);
    cudaMemcpyAsync(d_ptrs, h_ptrs, batch * sizeof(float2 *), cudaMemcpyHostToDevice, s);
    ramp<<<batch, 32, 0, s>>>(d_ptrs, m);
    for (int b = 0; b < batch; b++) {
        cudaMemcpyAsync(res + b * m, h_ptrs[b], m * sizeof(float2), cudaMemcpyDeviceToHost, s);
        cudaFreeAsync(h_ptrs[b], s);
    }
    cudaFreeAsync(d_ptrs, s);
    cudaStreamSynchronize(s);
    printf("%g %g\n", res[149].x, res[149].y);
    cudaFreeHost(h_ptrs); cudaFreeHost(res);
}
