// Uploads the first row of one object, sized by the shape of another.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>
struct S { std::vector<std::vector<float>> v; };
int main() {
  S image, batch;
  image.v.assign(3, std::vector<float>(4));
  batch.v.assign(2, std::vector<float>(12, 1.f));
  batch.v[1][0] = 7;
  float *d, out[12];
  cudaMalloc(&d, sizeof out);
  cudaMemcpy(d, batch.v[0].data(), image.v.size() * image.v[0].size() * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(out, d, sizeof out, cudaMemcpyDeviceToHost);
  printf("%g %g\n", out[1], out[9]);
}
