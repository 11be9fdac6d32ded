// A class makes its staging vector and its table in initializers, and frees them in its destructor.
// RUN: %flattens %s
// Two blocks, and the byte that each release frees to wait for the device.
// COUNTS: allocations=4
#include <cstdio>
#include <vector>

#define PASS(call) (call)

__global__ void number(float **cell) { cell[blockIdx.x][threadIdx.x] = blockIdx.x * 100 + threadIdx.x; }

class Field {
public:
  Field(int rows, int cols) : rows_(rows), cols_(cols), staged_(rows), table_(nullptr) {
    for (int i = 0; i < rows_; ++i) PASS(cudaMalloc(&staged_[i], cols_ * sizeof(float)));
    PASS(cudaMalloc(&table_, rows_ * sizeof(float *)));
    PASS(cudaMemcpy(table_, staged_.data(), rows_ * sizeof(float *), cudaMemcpyHostToDevice));
  }
  ~Field() {
    for (int i = 0; i < rows_; ++i)
      if (staged_[i]) cudaFree(staged_[i]);
    cudaFree(table_);
  }
  void fill() { number<<<rows_, cols_>>>(table_); }
  float at(int i, int j) const {
    float value;
    cudaMemcpy(&value, staged_[i] + j, sizeof value, cudaMemcpyDeviceToHost);
    return value;
  }

private:
  int rows_, cols_;
  std::vector<float *> staged_;
  float **table_;
};

int main() {
  Field wide(3, 70), tall(40, 5);
  wide.fill();
  tall.fill();
  printf("%g %g\n", wide.at(2, 69), tall.at(39, 4));
}
