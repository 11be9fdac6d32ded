// Gives cudaMemcpy2D the first entry of a list, where each entry is a whole image.
// RUN: %preserves %s
// OUTPUT: 1 2
#include <cstdio>
#include <vector>

int main() {
  const int frames = 4, height = 4, width = 9;
  std::vector<std::vector<int>> film(frames, std::vector<int>(height * width, 1));
  int *stills[frames];
  for (int f = 0; f < frames; f++)
    stills[f] = new int[height * width];
  for (int at = 0; at < height * width; at++)
    stills[0][at] = 2;

  char *d_image;
  size_t pitch;
  cudaMallocPitch(&d_image, &pitch, width * sizeof(int), height);
  const size_t row = width * sizeof(int);
  int first, second;
  cudaMemcpy2D(d_image, pitch, film[0].data(), row, row, height, cudaMemcpyHostToDevice);
  cudaMemcpy(&first, d_image + 3 * pitch, sizeof first, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(d_image, pitch, stills[0], row, row, height, cudaMemcpyHostToDevice);
  cudaMemcpy(&second, d_image + 3 * pitch, sizeof second, cudaMemcpyDeviceToHost);
  printf("%d %d\n", first, second);
}
