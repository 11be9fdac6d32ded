// Bit-fields share their bytes.
// RUN: flatten-rewrite --check %s

struct Shape {
  unsigned rows : 8, cols : 8;
};

__global__ void fill(int *x) { x[threadIdx.x] = 0; }

int main() {
  Shape shape;
  shape.cols = 20;
  shape.rows = 2;
  int *x;
  cudaMalloc(&x, shape.cols * sizeof(int));
  fill<<<1, 20>>>(x);
}
