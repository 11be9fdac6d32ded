// A loop launches through two functions that call each other, so its first rounds are followed
// one by one, and the size that alternates is known.
// RUN: not flatten-rewrite --check %s 2>&1 | FileCheck %s
// RUN: flatten-rewrite --check %s -DMENDED

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: thread 31 writes a[31], but it has only 31 elements [flatten-out-of-bounds]
__global__ void clear(int *a) { a[threadIdx.x] = 0; }

void relay(int *a, int n);

void start(int *a, int n, bool relays) {
  if (relays)
    relay(a, n);
  else
    clear<<<1, n>>>(a);
}

void relay(int *a, int n) { start(a, n, false); }

int main() {
  int *a;
#ifndef MENDED
  cudaMalloc(&a, 31 * sizeof(int));
#else
  cudaMalloc(&a, 32 * sizeof(int));
#endif
  for (int round = 0; round < 2; round++)
    start(a, 1, false);
  for (int round = 0, n = 16; round < 100; round++, n = 48 - n)
    relay(a, n);
}
