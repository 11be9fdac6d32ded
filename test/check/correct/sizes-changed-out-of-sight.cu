// Library code, a callback and a destructor each change a size before it is used.
// RUN: flatten-rewrite --check %s

#include <algorithm>
#include <cstdio>
#include <functional>
#include <numeric>
#include <tuple>
#include <vector>

__global__ void fill(int *x, int n) {
  if (threadIdx.x < n)
    x[threadIdx.x] = 0;
}

struct Setter {
  int &target;
  ~Setter() { target = 64; }
};
struct Delegator {
  int *target;
  void set() const { *target = 64; }
  ~Delegator() { set(); }
};
void run(int count) {
  int *x;
  cudaMalloc(&x, count * sizeof(int));
  fill<<<1, 64>>>(x, 64);
}

int main() {
  int a = 1, b = 1, c = 1, d = 1, e = 1;
  sscanf("64", "%d", &a);
  run(a);
  std::function<void()> set = [&] { b = 64; };
  set();
  run(b);
  std::tie(c, std::ignore) = std::make_pair(64, 0);
  run(c);
  std::vector<int> sizes(2, 1);
  sizes[1] = 1;
  std::iota(sizes.begin(), sizes.end(), 63);
  run(sizes[1]);
  { Setter setter{d}; }
  run(d);
  auto later = std::ref(e);
  e = 2;
  later.get() = 64;
  run(e);
  int f = 1, g = 1;
  { Delegator delegator{&f}; }
  run(f);
  size_t address = (size_t)&g;
  g = 2;
  *(int *)address = 64;
  run(g);
}
