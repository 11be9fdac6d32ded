// Sums a volume along its planes. The planes, rows and cells are three allocations, linked by the two branches of one kernel.
// RUN: %flattens %s
#include <cstdio>
#include <vector>

__global__ void link(float ***planes, float **rows, float *cells, int nz, int ny, int nx)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t < nz)
        planes[t] = rows + t * ny;
    else if (t < nz + nz * ny)
        rows[t - nz] = cells + (t - nz) * nx;
}

__global__ void accumulate(float ***v, int nz)
{
    int y = blockIdx.x, x = threadIdx.x;
    for (int z = 1; z < nz; z++)
        v[z][y][x] += 2 * v[z - 1][y][x] + y;
}

int main()
{
    const int nz = 4, ny = 5, nx = 7, total = nz * ny * nx;
    std::vector<float> host(total);
    for (int k = 0; k < total; k++)
        host[k] = (k * k + k) % 19;

    float ***planes, **rows, *cells;
    cudaMalloc(&planes, nz * sizeof(float **));
    cudaMalloc(&rows, nz * ny * sizeof(float *));
    cudaMalloc(&cells, total * sizeof(float));
    link<<<(nz + nz * ny + 15) / 16, 16>>>(planes, rows, cells, nz, ny, nx);
    cudaMemcpy(cells, host.data(), total * sizeof(float), cudaMemcpyHostToDevice);

    accumulate<<<ny, nx>>>(planes, nz);
    if (cudaMemcpy(host.data(), cells, total * sizeof(float), cudaMemcpyDeviceToHost) != cudaSuccess) return 1;

    long long sum = 0;
    for (int k = 0; k < total; k++)
        sum += (long long)host[k] * (k + 1);
    printf("checksum %lld\n", sum);
    cudaFree(cells);
    cudaFree(rows);
    cudaFree(planes);
    return 0;
}
