// Uses an int** matrix whose subscripts, loop bounds and size expressions all have side effects that are counted.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>

static int size_calls, bound_calls, table_calls;
static size_t row_bytes(int cols) { ++size_calls; return cols * sizeof(int); }
static int row_count() { ++bound_calls; return 18; }
static int **noted(int **table) { ++table_calls; return table; }

__device__ int **counted(int **a, int &uses) { ++uses; return a; }
__device__ int advance(int &cursor, int limit) { return cursor = (cursor * 5 + 3) % limit; }

__global__ void scatter(int **a, int rows, int cols)
{
    int i = 0, j = 0, uses = 0, r = 1, c = 2;
    while (i < rows) a[i++][j++] += 1000;
    for (int n = 0; n < 200; n++) counted(a, uses)[advance(r, rows)][advance(c, cols)] += n;
    a[--i][j--]++;
    // the table index is evaluated before the column index (C++17)
    int k = 3;
    a[k++][k] += 77;
    a[0][1] = uses * 10000 + i * 100 + j + k;
}

int main()
{
    const int cols = 31;
    int rows = row_count();
    int **host = (int **)malloc(rows * sizeof(int *));
    int **stage = (int **)malloc(rows * sizeof(int *));
    size_t allocated = 0;

    for (int i = 0; i < rows; i++) host[i] = (int *)malloc((allocated += cols, cols * sizeof(int)));
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) host[i][j] = i * 17 + j * 2;
    for (int i = 0; i < row_count(); i++) cudaMalloc(&stage[i], row_bytes(cols));
    for (int i = 0, from = rows; i < rows;)
        cudaMemcpy(stage[i++], host[--from], row_bytes(cols), cudaMemcpyHostToDevice);

    int **dev;
    cudaMalloc(&dev, rows * sizeof(int *));
    cudaMemcpy(dev, stage, rows * sizeof(int *), cudaMemcpyHostToDevice);
    scatter<<<1, 1>>>(noted(dev), rows, cols);

    for (int i = 0; i < rows; i++) cudaMemcpy(host[i], stage[i], row_bytes(cols), cudaMemcpyDeviceToHost);
    long long sum = 0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) sum += (long long)host[i][j] * (i * cols + j + 1);

    for (int i = 0; i < row_count(); i++) {
        cudaFree(stage[i]);
        free(host[i]);
    }
    cudaFree(noted(dev));
    free(stage);
    free(host);
    printf("sum %lld\n", sum);
    printf("calls %d %d %d, allocated %zu\n", size_calls, bound_calls, table_calls, allocated);
    return 0;
}

// OUTPUT: sum 33098813
// OUTPUT-NEXT: calls 54 39 2, allocated 558
