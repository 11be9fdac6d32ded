// A grid is entered in a list when its table is made, and gets its rows afterwards. The kernel runs on the list's copy.
// RUN: %preserves %s
// OUTPUT: sum 4140
#include <cstdio>
#include <cstdlib>
#include <list>
struct Grid { int **cells; int n, m; };
__global__ void twice(Grid g) { g.cells[blockIdx.x][threadIdx.x] *= 2; }
int main() {
  std::list<Grid> all;
  Grid g = {nullptr, 4, 6};
  cudaMallocManaged(&g.cells, g.n * sizeof(int *));
  all.push_back(g);
  for (int i = 0; i < g.n; i++) cudaMallocManaged(&g.cells[i], g.m * sizeof(int));
  for (int i = 0; i < g.n; i++)
    for (int j = 0; j < g.m; j++) g.cells[i][j] = i * 10 + j;
  twice<<<g.n, g.m>>>(all.front());
  cudaDeviceSynchronize();
  long sum = 0;
  for (int i = 0; i < g.n; i++)
    for (int j = 0; j < g.m; j++) sum += (long)g.cells[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
