// Fills a managed jagged int** with data-dependent row lengths and a triangular long** packed into one block.
// RUN: %preserves %s
#include <cstdio>
#include <vector>

__global__ void neighbours(int** adj, const int* degree) {
    int v = blockIdx.x, e = threadIdx.x;
    if (e < degree[v]) adj[v][e] = adj[v][e] * 3 + degree[v];
}

__global__ void pascalRow(long** t, int i) {
    int j = threadIdx.x;
    t[i][j] = (j == 0 || j == i) ? i + 1 : t[i - 1][j - 1] + 2 * t[i - 1][j];
}

static void jagged() {
    const int n = 35;
    int *degree, **adj;
    cudaMallocManaged(&degree, n * sizeof(int));
    cudaMallocManaged(&adj, n * sizeof(int*));
    for (int v = 0; v < n; v++) degree[v] = 1 + v * v * 7 % 190;
    const int* next = degree;
    for (int v = 0; v < n; v++, next++) cudaMallocManaged(&adj[v], *next * sizeof(int));
    for (int v = 0; v < n; v++)
        for (int e = 0; e < degree[v]; e++) adj[v][e] = (v * 5 + e * 11) % n;

    neighbours<<<n, 192>>>(adj, degree);
    cudaDeviceSynchronize();

    long long sum = 0, position = 0;
    for (int v = 0; v < n; v++)
        for (int e = 0; e < degree[v]; e++) sum += ++position * adj[v][e];
    printf("jagged %lld over %lld\n", sum, position);
    for (int v = 0; v < n; v++) cudaFree(adj[v]);
    cudaFree(adj);
    cudaFree(degree);
}

static void triangular() {
    const int n = 21, total = n * (n + 1) / 2;
    long *block, **t, *rows[n];
    cudaMalloc(&block, total * sizeof(long));
    for (int i = 0; i < n; i++) rows[i] = block + i * (i + 1) / 2;
    cudaMalloc(&t, n * sizeof(long*));
    cudaMemcpy(t, rows, n * sizeof(long*), cudaMemcpyHostToDevice);
    for (int i = 0; i < n; i++) pascalRow<<<1, i + 1>>>(t, i);

    std::vector<long> packed(total);
    cudaMemcpy(packed.data(), block, total * sizeof(long), cudaMemcpyDeviceToHost);
    long sum = 0;
    for (int k = 0; k < total; k++) sum += packed[k] * (k + 1);
    printf("triangular %ld\n", sum);
    cudaFree(t);
    cudaFree(block);
}

int main() {
    jagged();
    triangular();
    return 0;
}

// OUTPUT: jagged 1006580054 over 3300
// OUTPUT-NEXT: triangular 1362134129936
