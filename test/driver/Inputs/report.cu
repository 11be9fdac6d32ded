// Reads a number from a file, and prints and writes a table that depends on it.
#include <cstdio>
#include <unistd.h>

__global__ void fill(int **table, int start) { table[blockIdx.x][threadIdx.x] = start + threadIdx.x; }

int main(int, char **argv) {
  int start = 0;
  FILE *input = std::fopen(argv[1], "r");
  if (!input || std::fscanf(input, "%d", &start) != 1)
    return 3;
  int **table;
  cudaMallocManaged(&table, 4 * sizeof(int *));
  for (int i = 0; i < 4; i++)
    cudaMallocManaged(&table[i], 8 * sizeof(int));
  fill<<<4, 8>>>(table, start);
  cudaDeviceSynchronize();
  std::printf("%d at %s:%d\nprocess %d\n", table[3][7], __FILE__, __LINE__, getpid());
  std::fprintf(std::fopen("result.txt", "w"), "%d\n", table[1][1]);
}
