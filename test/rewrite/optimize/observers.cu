// Time loops in which the host sees the device's work by routes that name no array.
// RUN: %flattens %s --optimize
// CHECK-COUNT-8: flatten_rt::TimeLoop
#include <cstdio>
#include <cstdlib>

#define LOGGED(call) (puts(#call), call)

const int ROWS = 3, COLS = 4;

__global__ void grow(int **a, int *count) {
  a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x;
  atomicAdd(count, 1);
}

__managed__ int gain;
__global__ void scale(int **a) { a[blockIdx.x][threadIdx.x] += gain; }

struct Managed {
  static void *operator new(size_t size) {
    void *made;
    cudaMallocManaged(&made, size);
    return made;
  }
  static void operator delete(void *made) { cudaFree(made); }
  int count = 0;
};

struct Reporter {
  const int *count;
  ~Reporter() { printf("destructor %d\n", *count); }
};

int *counted;
void report() { printf("at exit %d\n", *counted); }

int main() {
  int **a, *count, *onDevice;
  cudaMallocManaged(&count, sizeof(int));
  cudaMalloc(&onDevice, sizeof(int));
  cudaMemset(onDevice, 0, sizeof(int));
  cudaMallocManaged(&a, ROWS * sizeof(int *));
  for (int i = 0; i < ROWS; i++)
    cudaMallocManaged(&a[i], COLS * sizeof(int));
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLS; j++)
      a[i][j] = j;
  *count = 0;

  while (*count < 50) {
    grow<<<ROWS, COLS>>>(a, count);
    cudaDeviceSynchronize();
  }
  for (int step = 0; step < 4; step++) {
    gain = step;
    scale<<<ROWS, COLS>>>(a);
    cudaDeviceSynchronize();
  }
  Managed *object = new Managed;
  for (int step = 0; step < 4; step++) {
    grow<<<ROWS, COLS>>>(a, &object->count);
    cudaDeviceSynchronize();
    printf("object %d\n", object->count);
  }
  for (int step = 0; step < 4; step++) {
    grow<<<ROWS, COLS>>>(a, count);
    {
      Reporter reporter{count};
      cudaDeviceSynchronize();
    }
  }
  for (int step = 0; step < 4; step++) {
    int copied = -1;
    grow<<<ROWS, COLS>>>(a, onDevice);
    cudaMemcpyAsync(&copied, onDevice, sizeof(int), cudaMemcpyDeviceToHost);
    cudaDeviceSynchronize();
    printf("copied %d\n", copied);
  }
  int refused = 0;
  for (int step = 0; step < 5; step++) {
    grow<<<ROWS, step == 3 ? 2000 : COLS>>>(a, count); // NOLINT(flatten-*)
    cudaDeviceSynchronize();
    if (cudaGetLastError() != cudaSuccess)
      refused = *count;
  }
  printf("refused at %d, cell %d\n", refused, a[2][3]);

  for (int step = 0; step < 2; step++) {
    LOGGED((grow<<<ROWS, COLS>>>(a, count)));
    LOGGED(cudaDeviceSynchronize());
  }

  counted = count;
  atexit(report);
  for (int step = 0;; step++) {
    grow<<<ROWS, COLS>>>(a, count);
    cudaDeviceSynchronize();
    if (step == 3)
      exit(0);
  }
}
