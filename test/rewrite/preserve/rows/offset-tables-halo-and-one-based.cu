// Indexes one managed int** from -1 through a halo offset and another from 1 in Numerical Recipes style.
// RUN: %preserves %s
#include <stdio.h>

#define NR_END 1

static float **matrix(long nrl, long nrh, long ncl, long nch)
{
	long i, nrow = nrh - nrl + 1, ncol = nch - ncl + 1;
	float **m;
	cudaMallocManaged((void **)&m, (nrow + NR_END) * sizeof(float *));
	m += NR_END;
	m -= nrl;
	cudaMallocManaged((void **)&m[nrl], (nrow * ncol + NR_END) * sizeof(float));
	m[nrl] += NR_END;
	m[nrl] -= ncl;
	for (i = nrl + 1; i <= nrh; i++) m[i] = m[i - 1] + ncol;
	return m;
}

static void free_matrix(float **m, long nrl, long ncl)
{
	cudaFree(m[nrl] + ncl - NR_END);
	cudaFree(m + nrl - NR_END);
}

__global__ void hilbert_like(float **m)
{
	int i = blockIdx.x + 1, j = threadIdx.x + 1;
	m[i][j] = (float)(5040 / (i + j) + i * 3);
}

__global__ void cross(int **a, int *out)
{
	int i = blockIdx.x, j = threadIdx.x;
	out[i * blockDim.x + j] = a[i - 1][j] + 2 * a[i + 1][j] + 3 * a[i][j - 2] + 5 * a[i][j + 2];
}

int main(void)
{
	const int n = 17, m = 39, halo = 2;
	int i, j, **a, *out;
	long long sum = 0;

	cudaMallocManaged(&a, (n + 2) * sizeof(int *));
	for (i = 0; i < n + 2; i++) {
		cudaMallocManaged(&a[i], (m + 2 * halo) * sizeof(int));
		a[i] += halo;
	}
	a += 1;
	for (i = -1; i <= n; i++)
		for (j = -halo; j < m + halo; j++) a[i][j] = i * 53 + j * j + 60;
	cudaMallocManaged(&out, n * m * sizeof(int));
	cross<<<n, m>>>(a, out);
	cudaDeviceSynchronize();
	for (i = 0; i < n * m; i++) sum += (long long)out[i] * (i + 1);
	printf("halo %lld\n", sum);
	for (i = -1; i <= n; i++) cudaFree(a[i] - halo);
	cudaFree(a - 1);
	cudaFree(out);

	float **h = matrix(1, n, 1, m);
	hilbert_like<<<n, m>>>(h);
	cudaDeviceSynchronize();
	sum = 0;
	for (i = 1; i <= n; i++)
		for (j = 1; j <= m; j++) sum += (long long)h[i][j] * ((i - 1) * m + j);
	printf("one-based %lld\n", sum);
	free_matrix(h, 1, 1);
	return 0;
}

// OUTPUT: halo 2802407296
// OUTPUT-NEXT: one-based 49383665
