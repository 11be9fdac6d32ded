// Couples the components of a mixture, numbered from 1; each row's address is uploaded into its own slot of the device table.
// RUN: %flattens %s
#include <stdio.h>
#include <stdlib.h>

__global__ void couple(double **conc, int components, int cells)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= cells) return;
    for (int c = 2; c < components; c++)
        conc[c][x] += c * conc[c - 1][x];
}

int main(void)
{
    int components = 5, cells = 19;
    double **dev, **rows = (double **)malloc(components * sizeof(double *));
    double *line = (double *)malloc(cells * sizeof(double));

    cudaMalloc((void **)&dev, components * sizeof(double *));
    for (int c = 1; c < components; c++) {
        cudaMalloc((void **)&rows[c], cells * sizeof(double));
        cudaMemcpy(&dev[c], &rows[c], sizeof(double *), cudaMemcpyHostToDevice);
    }
    for (int c = 1; c < components; c++) {
        for (int x = 0; x < cells; x++) line[x] = (c * 9 + x * x) % 14;
        cudaMemcpy(rows[c], line, cells * sizeof(double), cudaMemcpyHostToDevice);
    }

    couple<<<(cells + 7) / 8, 8>>>(dev, components, cells);

    long long sum = 0;
    for (int c = 1; c < components; c++) {
        if (cudaMemcpy(line, rows[c], cells * sizeof(double), cudaMemcpyDeviceToHost) != cudaSuccess)
            return 1;
        for (int x = 0; x < cells; x++) sum += (long long)line[x] * (c * cells + x);
    }
    printf("checksum %lld\n", sum);

    for (int c = 1; c < components; c++) cudaFree(rows[c]);
    cudaFree(dev);
    free(rows);
    free(line);
    return 0;
}
