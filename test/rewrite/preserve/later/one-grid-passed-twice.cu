// Runs four steps of a heat stencil, then one more whose source term is its own output grid.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <utility>
#define CK(x) do { cudaError_t e = (x); if (e) { printf("%s\n", cudaGetErrorString(e)); exit(1); } } while (0)

__global__ void step(float **out, float **in, float **src, int nx, int ny) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < 1 || j < 1 || i >= nx - 1 || j >= ny - 1) return;
  out[i][j] = 0.25f * (in[i - 1][j] + in[i + 1][j] + in[i][j - 1] + in[i][j + 1]);
  out[i][j] += src[i][j];
}

float **deviceGrid(float **h, int nx, int ny, float **rows) {
  float **d;
  for (int i = 0; i < nx; i++) {
    CK(cudaMalloc(&rows[i], ny * sizeof(float)));
    CK(cudaMemcpy(rows[i], h[i], ny * sizeof(float), cudaMemcpyHostToDevice));
  }
  CK(cudaMalloc(&d, nx * sizeof(float *)));
  CK(cudaMemcpy(d, rows, nx * sizeof(float *), cudaMemcpyHostToDevice));
  return d;
}

int main(int argc, char **argv) {
  int nx = argc > 1 ? atoi(argv[1]) : 96, ny = argc > 2 ? atoi(argv[2]) : 80, steps = 4;
  float **h = (float **)malloc(nx * sizeof(float *));
  for (int i = 0; i < nx; i++) h[i] = (float *)malloc(ny * sizeof(float));
  for (int i = 0; i < nx; i++) for (int j = 0; j < ny; j++) h[i][j] = (i * 7 + j * 3) % 64;
  float **ra = new float *[nx], **rb = new float *[nx], **rs = new float *[nx];
  float **a = deviceGrid(h, nx, ny, ra), **b = deviceGrid(h, nx, ny, rb), **s = deviceGrid(h, nx, ny, rs);
  dim3 block(16, 16), grid((nx + 15) / 16, (ny + 15) / 16);
  for (int t = 0; t < steps; t++) {
    step<<<grid, block>>>(b, a, s, nx, ny);
    std::swap(a, b);
  }
  //later: step<<<grid, block>>>(a, b, a, nx, ny);
  for (int i = 0; i < nx; i++) CK(cudaMemcpy(h[i], ra[i], ny * sizeof(float), cudaMemcpyDeviceToHost));
  double sum = 0;
  for (int i = 0; i < nx; i++) for (int j = 0; j < ny; j++) sum += h[i][j] * (j + 1);
  printf("%.3f\n", sum);
  for (int i = 0; i < nx; i++) { cudaFree(ra[i]); cudaFree(rb[i]); cudaFree(rs[i]); free(h[i]); }
  cudaFree(a); cudaFree(b); cudaFree(s); free(h);
  delete[] ra; delete[] rb; delete[] rs;
}
