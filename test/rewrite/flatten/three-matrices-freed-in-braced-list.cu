// Combines three managed matrices, and releases their rows and their tables in loops over braced lists.
// RUN: %flattens %s
#include <cstdio>
#include <initializer_list>

__global__ void combine(float **c, float **a, float **b, int rows, int cols)
{
    int i = blockIdx.y * blockDim.y + threadIdx.y;
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < rows && j < cols)
        c[i][j] = a[i][j] * b[rows - 1 - i][j] + i;
}

static float **matrix(int rows, int cols)
{
    float **m;
    cudaMallocManaged(&m, rows * sizeof(float *));
    for (int i = 0; i < rows; i++)
        cudaMallocManaged(&m[i], cols * sizeof(float));
    return m;
}

int main()
{
    const int rows = 6, cols = 15;
    float **a = matrix(rows, cols), **b = matrix(rows, cols), **c = matrix(rows, cols);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) {
            a[i][j] = (i * 3 + j * j) % 17;
            b[i][j] = (i * j + 2) % 9;
        }

    combine<<<dim3((cols + 7) / 8, (rows + 3) / 4), dim3(8, 4)>>>(c, a, b, rows, cols);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;

    long long sum = 0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++)
            sum += (long long)c[i][j] * (i * cols + j + 1);
    printf("checksum %lld\n", sum);

    for (int i = 0; i < rows; i++)
        for (auto row : {a[i], b[i], c[i]})
            cudaFree(row);
    for (auto p : {a, b, c})
        cudaFree(p);
    return 0;
}
