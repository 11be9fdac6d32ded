// Sizes each row by the length of a string that the loop changes.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
__global__ void k(char **a) { a[blockIdx.x][0]++; }
int main() {
  int n = 4;
  char **a; cudaMallocManaged(&a, n * sizeof(char *));
  std::string s; char line[2000] = "";
  for (int i = 0; i < n; i++) { s += "abc"; cudaMallocManaged(&a[i], s.size() + 1); memcpy(a[i], s.c_str(), s.size() + 1); }
  char **b; cudaMallocManaged(&b, n * sizeof(char *));
  for (int i = 0; i < n; i++) { strcat(line, "abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz"); cudaMallocManaged(&b[i], strlen(line) + 1); strcpy(b[i], line); }
  k<<<n, 1>>>(a); cudaDeviceSynchronize(); printf("%zu\n", strlen(b[2]));
}
