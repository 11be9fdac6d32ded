// A graph is captured once; before each replay its row table is pointed at another batch.
// RUN: %preserves %s
// OUTPUT: 24 24
#include <cstdio>
#include <cstdlib>
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
int main() {
  const int n = 4, m = 6;
  int *first[n], *second[n], **d;
  for (int i = 0; i < n; i++) cudaMallocManaged(&first[i], m * sizeof(int));
  for (int i = 0; i < n; i++) cudaMallocManaged(&second[i], m * sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) first[i][j] = i * 10 + j;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) second[i][j] = i * 10 + j;
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, first, n * sizeof(int *), cudaMemcpyHostToDevice);
  cudaStream_t s;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamCreate(&s);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  twice<<<n, m, 0, s>>>(d);
  cudaStreamEndCapture(s, &graph);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, s);
  cudaStreamSynchronize(s);
  cudaMemcpy(d, second, n * sizeof(int *), cudaMemcpyHostToDevice);
  cudaGraphLaunch(exec, s);
  cudaStreamSynchronize(s);
  printf("%d %d\n", first[1][2], second[1][2]);
}
