// Walks a[0][k] across the row ends of one single-block int** and measures pointer differences between the rows of another.
// RUN: %preserves %s
#include <cstdio>

__global__ void fillLinear(int **a, int total) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < total) a[0][k] = k * k % 811;
}

__global__ void carryOver(int **a, int *out, int cols) {
    int i = threadIdx.x + 1;
    // a[i][-1] is the last cell of the row above, a[i - 1][cols + 2] the third cell of this row
    out[i - 1] = a[i][-1] + 2 * a[i - 1][cols + 2] + 3 * a[i][i];
}

__global__ void stampOffsets(short **b) {
    int i = blockIdx.x, j = threadIdx.x;
    b[i][j] = (short)((&b[i][j] - b[0]) + 3 * (b[1] - b[0]) + (b[i] > b[5]));
}

static void walk(int rows, int cols) {
    int **a, *out;
    cudaMallocManaged(&a, rows * sizeof(int *));
    cudaMallocManaged(&a[0], rows * cols * sizeof(int));
    for (int i = 1; i < rows; i++) a[i] = a[0] + i * cols;
    cudaMallocManaged(&out, rows * sizeof(int));

    fillLinear<<<(rows * cols + 63) / 64, 64>>>(a, rows * cols);
    carryOver<<<1, rows - 1>>>(a, out, cols);
    cudaDeviceSynchronize();

    long long cells = 0, carried = 0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) cells += (long long)a[i][j] * (i * cols + j + 1);
    for (int i = 0; i < rows - 1; i++) carried += (long long)out[i] * (i + 1);
    printf("walk %lld %lld\n", cells, carried);
    cudaFree(a[0]);
    cudaFree(a);
    cudaFree(out);
}

static void differences() {
    const int rows = 13, cols = 51;
    short *block, *stage[rows], **b, host[rows][cols];
    cudaMalloc(&block, sizeof host);
    for (int i = 0; i < rows; i++) stage[i] = block + i * cols;
    cudaMalloc(&b, sizeof stage);
    cudaMemcpy(b, stage, sizeof stage, cudaMemcpyHostToDevice);
    stampOffsets<<<rows, cols>>>(b);
    cudaMemcpy(host, block, sizeof host, cudaMemcpyDeviceToHost);

    long long sum = 0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) sum += (long long)host[i][j] * (i * cols + j + 1);
    printf("offsets %lld, span %d\n", sum, (int)((char *)stage[rows - 1] - (char *)block));
    cudaFree(b);
    cudaFree(block);
}

int main() {
    walk(22, 47);
    differences();
    return 0;
}

// OUTPUT: walk 212288978 411434
// OUTPUT-NEXT: offsets 130995421, span 1224
