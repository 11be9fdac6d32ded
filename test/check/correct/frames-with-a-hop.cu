// Frames of a signal overlap by design, in a buffer that could hold them all side by side.
// RUN: flatten-rewrite --check %s

#define HOP 3

struct Framing {
  int length, overlap;
};

__device__ int at(int frame, int step, int k) { return frame * step + k; }

__global__ void stereo(const int *left, const int *right, int *out, int hop, int n) {
  if (blockIdx.x * hop + threadIdx.x < n)
    out[blockIdx.x * blockDim.x + threadIdx.x] =
        left[blockIdx.x * hop + threadIdx.x] + right[at(blockIdx.x, hop, threadIdx.x)];
}

__global__ void windows(const int *in, int *out, Framing framing) {
  int sum = 0;
  for (int k = 0; k < framing.length; k++) {
    sum += in[threadIdx.x + k];
    sum += in[threadIdx.x * 4 + k];
    sum += in[(threadIdx.x << 2) + k];
    sum += in[threadIdx.x * framing.length / 2 + k];
    sum += in[threadIdx.x * HOP + k];
    sum += in[threadIdx.x * (framing.length / 2) + k];
    sum += in[threadIdx.x * (framing.length - framing.overlap) + k];
  }
  out[threadIdx.x] = sum;
}

__global__ void decimate(const int *in, int *out, int hop, int length) {
  int sum = 0;
  for (int k = 0; k < length; k++)
    sum += in[blockIdx.x * hop + k];
  out[blockIdx.x * hop + threadIdx.x] = sum;
}

int main() {
  const int samples = 20, length = 8, hop = 4, frames = (samples - length) / hop + 1;
  int *left, *right, *out;
  cudaMalloc(&left, frames * length * sizeof(int));
  cudaMalloc(&right, frames * length * sizeof(int));
  cudaMalloc(&out, frames * length * sizeof(int));
  stereo<<<frames, length>>>(left, right, out, hop, frames * length);
  decimate<<<frames, hop>>>(left, out, hop, length);
  windows<<<1, frames>>>(left, out, {length, 2});
}
