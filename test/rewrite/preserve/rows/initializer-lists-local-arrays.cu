// Prints a managed table of doses, and through the same helper a host table whose initializer lists two named arrays.
// RUN: %preserves %s
// OUTPUT: prescribed 0: 20 40 60
// OUTPUT-NEXT: prescribed 1: 80 100 120
// OUTPUT-NEXT: given 0: 10 20 30
// OUTPUT-NEXT: given 1: 40 50 60
#include <cstdio>

__global__ void halve(int **dose)
{
    dose[blockIdx.x][threadIdx.x] /= 2;
}

static void show(const char *title, int **dose)
{
    for (int d = 0; d < 2; d++)
        printf("%s %d: %d %d %d\n", title, d, dose[d][0], dose[d][1], dose[d][2]);
}

int main()
{
    int monday[3] = {20, 40, 60}, tuesday[3] = {80, 100, 120};
    int *prescribed[2] = {monday, tuesday};

    int **given;
    cudaMallocManaged(&given, 2 * sizeof(int *));
    for (int d = 0; d < 2; d++)
        cudaMallocManaged(&given[d], 3 * sizeof(int));
    for (int d = 0; d < 2; d++)
        for (int t = 0; t < 3; t++)
            given[d][t] = prescribed[d][t];

    halve<<<2, 3>>>(given);
    cudaDeviceSynchronize();
    show("prescribed", prescribed);
    show("given", given);

    for (int d = 0; d < 2; d++)
        cudaFree(given[d]);
    cudaFree(given);
    return 0;
}
