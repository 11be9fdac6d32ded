// Stops one int** allocation loop early at a memory budget and runs another with zero rows and with zero columns.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>

__global__ void fillFrames(int **f) { f[blockIdx.x][threadIdx.x] = blockIdx.x * 71 + threadIdx.x * 3; }

__global__ void fillBatch(int **b, int rows, int cols)
{
    for (int i = 0; i < rows; i++)
        for (int j = threadIdx.x; j < cols; j += blockDim.x) b[i][j] = i * 13 + j + 1;
}

static void budgeted(long wanted, int cols, size_t budget)
{
    int *stage[40] = {}, **frames, line[64];
    long got;
    for (got = 0; got < wanted; got++) {
        if (budget < cols * sizeof(int)) break;
        cudaMalloc(&stage[got], cols * sizeof(int));
        budget -= cols * sizeof(int);
    }
    cudaMalloc(&frames, got * sizeof(int *));
    cudaMemcpy(frames, stage, got * sizeof(int *), cudaMemcpyHostToDevice);
    fillFrames<<<got, cols>>>(frames);

    long long sum = 0;
    for (int i = 0; stage[i]; i++) {
        cudaMemcpy(line, stage[i], cols * sizeof(int), cudaMemcpyDeviceToHost);
        for (int j = 0; j < cols; j++) sum += (long long)line[j] * (i * cols + j + 1);
    }
    printf("got %ld rows, sum %lld\n", got, sum);
    for (int i = 0; i < got; i++) cudaFree(stage[i]);
    cudaFree(frames);
}

static void batch(int rows, int cols)
{
    int **host = new int *[rows], **stage = new int *[rows](), **dev = nullptr;
    for (int i = 0; i < rows; i++) host[i] = new int[cols];
    for (int i = 0; i < rows; i++) cudaMalloc(&stage[i], cols * sizeof(int));
    cudaMalloc(&dev, rows * sizeof(int *));
    if (rows > 0) cudaMemcpy(dev, stage, rows * sizeof(int *), cudaMemcpyHostToDevice);
    fillBatch<<<1, 32>>>(dev, rows, cols);
    if (cols > 0)
        for (int i = 0; i < rows; i++) cudaMemcpy(host[i], stage[i], cols * sizeof(int), cudaMemcpyDeviceToHost);
    cudaDeviceSynchronize();

    long long sum = 0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) sum += (long long)host[i][j] * (i * cols + j + 1);
    for (int i = 0; i < rows; i++) { cudaFree(stage[i]); delete[] host[i]; }
    cudaFree(dev);
    delete[] stage;
    delete[] host;
    printf("batch %d x %d: %lld, error %d\n", rows, cols, sum, (int)cudaGetLastError());
}

int main()
{
    budgeted(3000000000L, 45, 5000);  // "as many as fit"
    batch(0, 37);
    batch(9, 0);
    batch(11, 37);
    return 0;
}

// OUTPUT: got 27 rows, sum 966712320
// OUTPUT-NEXT: batch 0 x 37: 0, error 0
// OUTPUT-NEXT: batch 9 x 0: 0, error 0
// OUTPUT-NEXT: batch 11 x 37: 8978420, error 0
