// Tunes a regular int** table of notes in a program that already owns the names flatten, pitch, a_pitch and similar.
// RUN: %preserves %s
#include <cstdio>

#define PITCH 440
#define stride 2
#define width 47

static int a_flat = 3;
struct Pitched { int pitch, base; };

static int flatten(int row, int col) { return row * width + col; }

__global__ void tune(int **a, int pitch, int a_pitch, Pitched view) {
    const int a_base = blockIdx.x, a_row = threadIdx.x;
    a[a_base][a_row] += pitch * a_base + a_pitch;
    {
        int a_pitch = a_row % 5, pitch = view.pitch;
        a[a_base][a_row] += a_pitch * pitch + view.base * stride;
    }
}

int main() {
    const int height = 19;
    int pitch = PITCH, a_pitch = 12, d_a_pitch = 7, h_a_block = 2;
    int **h_a = new int *[height], **rows = new int *[height], **d_a;
    for (int i = 0; i < height; i++) h_a[i] = new int[width];
    for (int i = 0; i < height; i++)
        for (int j = 0; j < width; j++) h_a[i][j] = flatten(i, j) * a_flat % 128;

    for (int i = 0; i < height; i++) cudaMalloc(&rows[i], width * sizeof(int));
    for (int i = 0; i < height; i++) cudaMemcpy(rows[i], h_a[i], width * sizeof(int), cudaMemcpyHostToDevice);
    cudaMalloc(&d_a, height * sizeof(int *));
    cudaMemcpy(d_a, rows, height * sizeof(int *), cudaMemcpyHostToDevice);

    Pitched rows_pitch = {d_a_pitch, h_a_block};
    tune<<<height, width>>>(d_a, pitch, a_pitch, rows_pitch);

    for (int i = 0; i < height; i++) cudaMemcpy(h_a[i], rows[i], width * sizeof(int), cudaMemcpyDeviceToHost);
    long long sum = 0;
    for (int i = 0; i < height; i++)
        for (int j = 0; j < width; j++) sum += (long long)h_a[i][j] * (flatten(i, j) + 1);
    printf("sum %lld\npitch %d %d %d\n", sum, pitch, a_pitch, d_a_pitch);

    for (int i = 0; i < height; i++) {
        cudaFree(rows[i]);
        delete[] h_a[i];
    }
    cudaFree(d_a);
    delete[] rows;
    delete[] h_a;
    return 0;
}

// OUTPUT: sum 2172138652
// OUTPUT-NEXT: pitch 440 12 7
