// Uses one int** under an inactive #ifdef and another differently on each side of #ifdef __CUDA_ARCH__.
// Build with -DFLIP_ROWS to enable the inactive code; the output must be preserved with and without it.
// RUN: %preserves %s --also-with=-DFLIP_ROWS
#include <cstdio>

#define ROWS 17
#define COLS 45

__global__ void fill(int **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 67 + threadIdx.x * 2; }

#ifdef FLIP_ROWS
__global__ void flip(int **a)
{
    int i = threadIdx.x;
    int *t = a[i];
    a[i] = a[ROWS - 1 - i];
    a[ROWS - 1 - i] = t;
}
#endif

__host__ __device__ void promote(int **b, int row)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    int *t = b[0];  // the device moves the row pointers
    b[0] = b[row];
    b[row] = t;
    b[0][row] += 500;
#else
    for (int j = 0; j < COLS; j++) b[0][j] += b[row][j];
#endif
}

__global__ void promoteOnDevice(int **b, int row) { promote(b, row); }

int main()
{
    int **a, **b;
    cudaMallocManaged(&a, ROWS * sizeof(int *));
    for (int i = 0; i < ROWS; i++) cudaMallocManaged(&a[i], COLS * sizeof(int));
    cudaMallocManaged(&b, ROWS * sizeof(int *));
    for (int i = 0; i < ROWS; i++) cudaMallocManaged(&b[i], COLS * sizeof(int));
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++) b[i][j] = i * i + j * 9;
    promote(b, 4);

    fill<<<ROWS, COLS>>>(a);
#ifdef FLIP_ROWS
    flip<<<1, ROWS / 2>>>(a);
#endif
    promoteOnDevice<<<1, 1>>>(b, 11);
    cudaDeviceSynchronize();

    long long sa = 0, sb = 0;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++) {
            sa += (long long)a[i][j] * (i * COLS + j + 1);
            sb += (long long)b[i][j] * (i * COLS + j + 1);
        }
    printf("a %lld\nb %lld\n", sa, sb);

    for (int i = 0; i < ROWS; i++) cudaFree(a[i]);
    for (int i = 0; i < ROWS; i++) cudaFree(b[i]);
    cudaFree(a);
    cudaFree(b);
    return 0;
}

// OUTPUT: a 225550560
// OUTPUT-NEXT: b 100544415
