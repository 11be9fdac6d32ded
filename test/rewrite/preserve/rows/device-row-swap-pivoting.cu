// Runs Gaussian elimination modulo a prime on an int** matrix whose row pointers are swapped on the device.
// RUN: %preserves %s
#include <cstdio>

const int N = 19, M = 27, P = 10007;

template <class T> __device__ void exchange(T &x, T &y) { T t = x; x = y; y = t; }

__global__ void pivot(int **a, int k) {
    int best = k;
    for (int i = k + 1; i < N; i++)
        if (a[i][k] > a[best][k]) best = i;
    exchange(a[k], a[best]);
}

__global__ void eliminate(int **a, int k) {
    int i = threadIdx.x;
    if (i <= k || i >= N) return;
    int f = a[i][k];
    for (int j = k; j < M; j++) a[i][j] = (a[i][j] * a[k][k] + (P - f) * a[k][j]) % P;
}

int main() {
    static int h[N][M];
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++) h[i][j] = ((i * M + j + 1) * 2654435761u >> (i + j) % 11) % P;

    int *rows[N], **a;
    for (int i = 0; i < N; i++) {
        cudaMalloc(&rows[i], M * sizeof(int));
        cudaMemcpy(rows[i], h[i], M * sizeof(int), cudaMemcpyHostToDevice);
    }
    cudaMalloc(&a, sizeof rows);
    cudaMemcpy(a, rows, sizeof rows, cudaMemcpyHostToDevice);

    for (int k = 0; k < N; k++) {
        pivot<<<1, 1>>>(a, k);
        eliminate<<<1, 32>>>(a, k);
    }

    // the host table still has the original order, the device table has the pivoted one
    int *permuted[N];
    cudaMemcpy(permuted, a, sizeof permuted, cudaMemcpyDeviceToHost);
    long long original = 0, pivoted = 0;
    for (int i = 0; i < N; i++) {
        cudaMemcpy(h[i], rows[i], M * sizeof(int), cudaMemcpyDeviceToHost);
        for (int j = 0; j < M; j++) original += (long long)h[i][j] * (i * M + j + 1);
    }
    for (int i = 0; i < N; i++) {
        cudaMemcpy(h[i], permuted[i], M * sizeof(int), cudaMemcpyDeviceToHost);
        for (int j = 0; j < M; j++) pivoted += (long long)h[i][j] * (i * M + j + 1);
    }
    printf("original order %lld\npivoted order %lld\n", original, pivoted);

    for (int i = 0; i < N; i++) cudaFree(permuted[i]);
    cudaFree(a);
    return 0;
}

// OUTPUT: original order 466994367
// OUTPUT-NEXT: pivoted order 397182330
