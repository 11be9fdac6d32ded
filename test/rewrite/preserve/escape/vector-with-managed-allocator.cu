// The table is a vector whose allocator gives managed memory.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
const int N = 4, W = 3;
__global__ void show(float **a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < W; j++) printf("%g ", a[i][j]);
  printf("\n");
}
template <class T> struct M {
  using value_type = T;
  M() = default;
  template <class U> M(const M<U> &) {}
  T *allocate(size_t n) {
    T *p;
    cudaMallocManaged(&p, n * sizeof(T));
    return p;
  }
  void deallocate(T *p, size_t) { cudaFree(p); }
};
int main() {
  std::vector<float *, M<float *>> t(N);
  for (int i = 0; i < N; i++) cudaMallocManaged(&t[i], W * sizeof(float));
  for (int i = 0; i < N; i++)
    for (int j = 0; j < W; j++) t[i][j] = 1 + i * 10 + j;
  show<<<1, 1>>>(t.data(), N);
  cudaDeviceSynchronize();
}
