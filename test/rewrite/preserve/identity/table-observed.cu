// Observes what differs between a pointer and a view: traits, size and identity.
// RUN: %preserves %s
// OUTPUT{LITERAL}: [[ 0 2][ 20 22]]
// OUTPUT-NEXT: step 9: 24
// OUTPUT-NEXT: 2 192
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

// A generic printer recurses on pointers by type trait.
namespace trait {
template <class T> void show(T x) {
  if constexpr (std::is_pointer<T>::value) { printf("["); show(x[0]); show(x[1]); printf("]"); }
  else if constexpr (std::is_arithmetic<T>::value) printf(" %d", (int)x);
  else printf("<object>");
}
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 2, m = 2;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] = i * 10 + j;
  twice<<<n, m>>>(a);
  cudaDeviceSynchronize();
  show(a);
  puts("");
}
}

// Reads a grid's header, stored as the struct itself, from a fixed 24-byte record.
namespace struct_bytes {
struct Grid { int **cells; int n, m; long step; };
__global__ void twice(Grid g) { g.cells[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const unsigned char record[24] = {0,0,0,0,0,0,0,0, 4,0,0,0, 6,0,0,0, 9,0,0,0,0,0,0,0};
  FILE *f = tmpfile();
  fwrite(record, 1, 24, f);
  rewind(f);
  Grid g;
  if (fread(&g, sizeof g, 1, f) != 1) { puts("short file"); exit(1); }
  cudaMallocManaged(&g.cells, g.n * sizeof(int *));
  for (int i = 0; i < g.n; i++) cudaMallocManaged(&g.cells[i], g.m * sizeof(int));
  for (int i = 0; i < g.n; i++)
    for (int j = 0; j < g.m; j++) g.cells[i][j] = i * 10 + j;
  twice<<<g.n, g.m>>>(g);
  cudaDeviceSynchronize();
  printf("step %ld: %d\n", g.step, g.cells[1][2]);
}
}

// Two tables list the same rows; the program counts which of the two it used.
namespace comparison {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 4, m = 6;
  int *rows[n], **even, **odd, evens = 0;
  for (int i = 0; i < n; i++) cudaMallocManaged(&rows[i], m * sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) rows[i][j] = i * 10 + j;
  cudaMalloc(&even, n * sizeof(int *));
  cudaMalloc(&odd, n * sizeof(int *));
  cudaMemcpy(even, rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  cudaMemcpy(odd, rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  int **now = even;
  for (int step = 0; step < 4; step++) {
    twice<<<n, m>>>(now);
    evens += now == even;
    now = now == even ? odd : even;
  }
  cudaDeviceSynchronize();
  printf("%d %d\n", evens, rows[1][2]);
}
}

int main() {
  trait::run();
  struct_bytes::run();
  comparison::run();
}
