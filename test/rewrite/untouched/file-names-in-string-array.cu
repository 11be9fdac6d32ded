// Keeps three file names in an array of std::string, and sets one int on the GPU.
// RUN: %leaves %s
#include <cstdio>
#include <string>
__global__ void set(int *a) { *a = 1; }
int main() {
  std::string names[3];
  names[0] = "in.txt";
  int *a;
  cudaMallocManaged(&a, sizeof(int));
  set<<<1, 1>>>(a);
  cudaDeviceSynchronize();
  printf("%s %d\n", names[0].c_str(), *a);
}
