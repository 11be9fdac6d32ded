// nvcc loads through the read-only cache only where it knows that nothing aliases.
// RUN: nvcc -I%build/include -ptx %s -o - | FileCheck %s
#include <flatten/pitched.h>

using Rows = flatten_rt::Pitched<float, 2>;
using Columns = flatten_rt::Transposed<float, 2, 0>;

// CHECK-LABEL: .entry unpromised
// CHECK-NOT: ld.global.nc
extern "C" __global__ void unpromised(Rows to, Rows from, int i) { to[i][0] = from[i][1]; }

// CHECK-LABEL: .entry subscripts
// CHECK-COUNT-2: ld.global.nc
extern "C" __global__ void subscripts(Rows to, const Rows a, Columns b, int i) {
  FLATTEN_RESTRICT(to);
  FLATTEN_RESTRICT(a);
  FLATTEN_RESTRICT(b);
  to[i][0] = a[i][1] + b[i][2];
}

// CHECK-LABEL: .entry expressions
// CHECK-COUNT-2: ld.global.nc
extern "C" __global__ void expressions(Columns to, Rows a, Columns b, int i) {
  FLATTEN_RESTRICT(to);
  FLATTEN_RESTRICT(a);
  FLATTEN_RESTRICT(b);
  to.data[i * to.pitch] = a.data[i * a.pitch + 1] + b.data[i * b.pitch + 2];
}

// CHECK-LABEL: .entry checked
// CHECK-COUNT-2: ld.global.nc
extern "C" __global__ void checked(Rows to, Rows a, Columns b, int i) {
  FLATTEN_RESTRICT(to, const a, const b);
  to[i][0] = a[i][1] + b[i][2];
}
