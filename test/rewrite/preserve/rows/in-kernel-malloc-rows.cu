// Allocates the rows of a device int** with malloc inside one kernel and frees them inside another.
// RUN: %preserves %s
#include <stdio.h>
#include <stdlib.h>

__global__ void create_rows(int **table, int rows, int cols)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < rows) table[i] = (int *)malloc(cols * sizeof(int));
}

__global__ void fill(int **table)
{
    table[blockIdx.x][threadIdx.x] = blockIdx.x * 43 + threadIdx.x * threadIdx.x % 19;
}

__global__ void gather(int **table, int *packed, int rows, int cols)
{
    int i = blockIdx.x, j = threadIdx.x;
    packed[i * cols + j] = table[i][j] + 2 * table[(i + 1) % rows][cols - 1 - j];
}

__global__ void destroy_rows(int **table, int rows)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < rows) free(table[i]);
}

int main(void)
{
    const int rows = 41, cols = 27;
    int **table, *d_packed;
    cudaMalloc((void **)&table, rows * sizeof(int *));
    cudaMalloc((void **)&d_packed, rows * cols * sizeof(int));

    create_rows<<<2, 32>>>(table, rows, cols);
    fill<<<rows, cols>>>(table);
    gather<<<rows, cols>>>(table, d_packed, rows, cols);
    destroy_rows<<<2, 32>>>(table, rows);

    int *packed = (int *)malloc(rows * cols * sizeof(int));
    int status = cudaMemcpy(packed, d_packed, rows * cols * sizeof(int), cudaMemcpyDeviceToHost);
    long long sum = 0;
    for (int k = 0; k < rows * cols; k++) sum += (long long)packed[k] * (k + 1);
    printf("sum %lld status %d\n", sum, status);

    free(packed);
    cudaFree(d_packed);
    cudaFree(table);
    return 0;
}

// OUTPUT: sum 2085355571 status 0
