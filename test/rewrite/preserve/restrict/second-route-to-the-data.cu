// A kernel reads by another route what it writes through its table.
// RUN: %preserves %s -- --extended-lambda
// OUTPUT: sum 165
// OUTPUT-NEXT: sum 490
#include <cstdio>
#include <cstdlib>

// A struct holds the input and the output of a step, and is initialised with the same matrix for both.
namespace two_members {
const int n = 2, m = 6;
__global__ void step(int **in, int **out) { int t = threadIdx.x; out[0][t] = in[0][t] + 1; out[1][t] = in[0][t] + 1; }
struct Pair { int **in, **out; void run() { step<<<1, m>>>(in, out); } };
void run() {
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] = i * 10 + j;
  Pair p = {a, a};
  p.run();
  cudaDeviceSynchronize();
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)a[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

// Adds the first row to itself and then to the second, reading it through a device lambda.
namespace device_lambda {
template <class F> __global__ void addTwice(int **a, int n, F first) {
  int j = threadIdx.x;
  a[0][j] += first(j);
  a[1][j] += first(j);
}
void run() {
  const int n = 2, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] = i * 10 + j;
  const int *top = a[0];
  addTwice<<<1, m>>>(a, n, [=] __device__(int j) { return top[j]; });
  cudaDeviceSynchronize();
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)a[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

int main() {
  two_members::run();
  device_lambda::run();
}
