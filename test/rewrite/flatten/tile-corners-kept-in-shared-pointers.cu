// Sums mirrored tiles of a score table; each block keeps the address of each tile row in a __shared__ array of pointers.
// RUN: %flattens %s
#include <cstdio>

#define TILE 4
#define ROWS 8
#define COLS 20

__global__ void mirrorTiles(int **score, int *out)
{
    __shared__ int *line[TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    if (threadIdx.x == 0)
        line[threadIdx.y] = &score[top + threadIdx.y][left];
    __syncthreads();
    out[(top + threadIdx.y) * COLS + left + threadIdx.x] =
        line[threadIdx.y][threadIdx.x] + 5 * line[TILE - 1 - threadIdx.y][TILE - 1 - threadIdx.x];
}

int main()
{
    static int host[ROWS][COLS], result[ROWS * COLS];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++)
            host[i][j] = (i * 17 + j * j) % 29;

    int *store, *starts[ROWS], **score, *out;
    cudaMalloc(&store, sizeof host);
    cudaMemcpy(store, host, sizeof host, cudaMemcpyHostToDevice);
    for (int i = 0; i < ROWS; i++)
        starts[i] = store + i * COLS;
    cudaMalloc(&score, sizeof starts);
    cudaMemcpy(score, starts, sizeof starts, cudaMemcpyHostToDevice);
    cudaMalloc(&out, sizeof result);

    mirrorTiles<<<dim3(COLS / TILE, ROWS / TILE), dim3(TILE, TILE)>>>(score, out);
    if (cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;

    long long sum = 0;
    for (int k = 0; k < ROWS * COLS; k++)
        sum += (long long)result[k] * (k + 1);
    printf("checksum %lld\n", sum);
    cudaFree(out);
    cudaFree(score);
    cudaFree(store);
    return 0;
}
