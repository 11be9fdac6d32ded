// Blocks of a cooperative launch meet, graphs replay, and host functions may not call CUDA.
// REQUIRES: standin
// RUN: not cuda-run %s 2>%t | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=FAULT --input-file=%t
#include <cooperative_groups.h>

#include <cstdio>

__managed__ int cells[3];

__global__ void rotate() {
  const int next = cells[(blockIdx.x + 1) % gridDim.x];
  cooperative_groups::this_grid().sync();
  cells[blockIdx.x] = next;
}

__global__ void add(int which) { cells[which] += 10; }

void show(void *) { printf("%d %d %d\n", cells[0], cells[1], cells[2]); }

int main() {
  for (int which = 0; which < 3; ++which)
    cells[which] = which;
  cudaLaunchCooperativeKernel(reinterpret_cast<void *>(rotate), 3, 40, nullptr);
  // CHECK: 1 2 0
  cudaLaunchHostFunc(nullptr, show, nullptr);

  cudaStream_t main, side;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamCreate(&main);
  cudaStreamCreate(&side);
  cudaEventCreate(&event);
  cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal);
  add<<<1, 1, 0, main>>>(0);
  cudaEventRecord(event, main);
  cudaStreamWaitEvent(side, event);
  add<<<1, 1, 0, side>>>(1);
  cudaEventRecord(event, side);
  cudaStreamWaitEvent(main, event);
  cudaStreamEndCapture(main, &graph);
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, main);
  cudaGraphLaunch(runnable, main);
  cudaStreamSynchronize(main);
  // CHECK-NEXT: 21 22 0
  show(nullptr);

  cudaStreamBeginCapture(main, cudaStreamCaptureModeRelaxed);
  cudaDeviceSynchronize();
  // CHECK-NEXT: invalidated 1
  printf("invalidated %d\n",
         cudaStreamEndCapture(main, &graph) == cudaErrorStreamCaptureInvalidated);

  // FAULT: a host function calls CUDA
  cudaLaunchHostFunc(main, [](void *) { cudaFree(nullptr); }, nullptr);
  cudaDeviceSynchronize();
}
