// An exit protects the width from a null string.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
__global__ void up(char **s) { s[threadIdx.x][0] -= 32; }
int main(int argc, char **argv) {
  const char *w[] = {"ab", "cde", NULL, "x"};
  char **r = (char **)malloc(n * sizeof(char *)), **d;
  for (int i = 0; i < n; i++) {
    if (!w[i]) {
      printf("missing word %d\n", i);
      exit(0);
    }
    cudaMalloc(&r[i], strlen(w[i]) + 1);
    cudaMemcpy(r[i], w[i], strlen(w[i]) + 1, cudaMemcpyHostToDevice);
  }
  cudaMalloc(&d, n * sizeof(char *));
  cudaMemcpy(d, r, n * sizeof(char *), cudaMemcpyHostToDevice);
  up<<<1, n>>>(d);
}
