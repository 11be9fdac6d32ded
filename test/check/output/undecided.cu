// The summary says what was checked, and each undecided place can be listed with its cause.
// RUN: flatten-rewrite --check --undecided %s 2>&1 | FileCheck %s
// RUN: flatten-rewrite --check %s -DLEAVE 2>&1 | FileCheck %s --check-prefix=NOTHING

__global__ void gather(const int *from, const float *in, float *out) {
  // CHECK: :[[@LINE+2]]:22: remark: not decided: its index, its length or a guard depends on values
  // CHECK: note: if they come from a file
  out[threadIdx.x] = in[from[threadIdx.x]];
}

// CHECK: :[[@LINE+1]]:17: remark: not decided: no run got to this kernel
__global__ void unused(float *x) { x[0] = 0; }

int main() {
#ifdef LEAVE
  if (sizeof(int) == 4)
    // NOTHING: :[[@LINE+1]]:5: remark: the program ends here before any launch
    return 1;
#endif
  int *from;
  float *in, *out;
  cudaMalloc(&from, 8 * sizeof(int));
  cudaMalloc(&in, 8 * sizeof(float));
  cudaMalloc(&out, 8 * sizeof(float));
  cudaMemset(in, 0, 8 * sizeof(float));
  gather<<<1, 8>>>(from, in, out);
}
// CHECK: no fault found; reached 1 of 2 kernels, decided 2 of 4 accesses and 1 of 1 copy
// NOTHING: nothing was checked; reached 0 of 2 kernels, decided 0 of 4 accesses
