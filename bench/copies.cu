// Times the runtime's copies beside what a programmer would write by hand.
//
//   nvcc -O3 -std=c++17 -Ibuild/include bench/copies.cu -Lbuild/lib -lflatten -o build/copies
//   build/copies [ROWS COLUMNS]...
//
// Prints a Markdown table of "up / down" medians in milliseconds, for matrices of floats.
#include <flatten/flatten.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

namespace {

namespace rt = flatten_rt;

constexpr cudaMemcpyKind up = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind down = cudaMemcpyDeviceToHost;

void check(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  std::fprintf(stderr, "copies: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

struct Shape {
  std::size_t rows;
  std::size_t columns;

  std::size_t width() const { return columns * sizeof(float); }
  std::size_t bytes() const { return rows * width(); }
};

using Copy = std::function<cudaError_t(cudaMemcpyKind)>;

/// Repeats for a tenth of a second and at least three times, so that the median is not the first
/// call, which may set something up.
double median_ms(const Copy &copy, cudaMemcpyKind kind) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times;
  for (double total = 0; times.size() < 3 || total < 100; total += times.back()) {
    const Clock::time_point start = Clock::now();
    check(copy(kind));
    check(cudaDeviceSynchronize());
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

void print_cell(const Copy &copy) {
  const double up_ms = median_ms(copy, up);
  std::printf(" %.4g / %.4g |", up_ms, median_ms(copy, down));
}

Copy flat_copy(void *device, void *host, Shape shape) {
  return [=](cudaMemcpyKind kind) {
    return kind == up ? cudaMemcpy(device, host, shape.bytes(), kind)
                      : cudaMemcpy(host, device, shape.bytes(), kind);
  };
}

template <class Device, class Host> Copy runtime_copy(Device device, Host host, Shape shape) {
  return [=](cudaMemcpyKind kind) {
    return kind == up ? rt::copy(device, host, shape.rows, shape.width(), kind)
                      : rt::copy(host, device, shape.rows, shape.width(), kind);
  };
}

Copy literal_copy(rt::Pitched<float, 2> device, float *host, Shape shape) {
  return [=](cudaMemcpyKind kind) {
    return kind == up ? cudaMemcpy2D(device.data, device.pitch_bytes(), rt::pinned(host),
                                     rt::host_pitch(host), shape.width(), shape.rows, kind)
                      : cudaMemcpy2D(rt::pinned(host), rt::host_pitch(host), device.data,
                                     device.pitch_bytes(), shape.width(), shape.rows, kind);
  };
}

Copy packed_by_hand(void *device, float *buffer, float **rows, Shape shape) {
  return [=, flat = flat_copy(device, buffer, shape)](cudaMemcpyKind kind) {
    for (std::size_t row = 0; kind == up && row < shape.rows; ++row)
      std::memcpy(buffer + row * shape.columns, rows[row], shape.width());
    const cudaError_t error = flat(kind);
    for (std::size_t row = 0; kind == down && row < shape.rows; ++row)
      std::memcpy(rows[row], buffer + row * shape.columns, shape.width());
    return error;
  };
}

void print_batch_cell([[maybe_unused]] rt::Pitched<float, 2> device, [[maybe_unused]] float **rows,
                      Shape shape) {
  constexpr std::size_t most_rows = 20'000; // Beyond this, one call takes too long to repeat.
  if (CUDART_VERSION < 13000 || shape.rows > most_rows) {
    std::printf(" - |");
    return;
  }
#if CUDART_VERSION >= 13000
  const std::vector<void *> on_host(rows, rows + shape.rows);
  const std::vector<std::size_t> sizes(shape.rows, shape.width());
  std::vector<void *> on_device;
  for (std::size_t row = 0; row < shape.rows; ++row)
    on_device.push_back(device[row]);
  cudaMemcpyAttributes attributes{};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  std::size_t first = 0;
  print_cell([&](cudaMemcpyKind kind) {
    return cudaMemcpyBatchAsync((kind == up ? on_device : on_host).data(),
                                (kind == up ? on_host : on_device).data(), sizes.data(), shape.rows,
                                &attributes, &first, 1, cudaStreamPerThread);
  });
#endif
}

void print_line(Shape shape) {
  std::printf("| %zu x %zu | %.3g |", shape.rows, shape.columns, shape.bytes() / 1048576.0);
  rt::Pitched<float, 2> device;
  rt::Transposed<float, 2, 0> transposed;
  check(rt::device_alloc(&device, shape.rows, shape.columns));
  check(rt::device_alloc(&transposed, shape.rows, shape.columns));

  std::vector<float> pageable(shape.rows * shape.columns);
  void *pinned = nullptr;
  check(cudaMallocHost(&pinned, shape.bytes()));
  print_cell(flat_copy(device.data, pageable.data(), shape));
  print_cell(flat_copy(device.data, pinned, shape));
  check(cudaFreeHost(pinned));

  std::vector<float *> rows(shape.rows);
  rt::host_alloc<rt::throwing>(rows.data(), shape.rows, shape.columns);
  std::memset(rows[0], 0, shape.bytes());
  print_cell(literal_copy(device, rows[0], shape));
  const auto block = rt::strided(rows[0], rt::host_pitch(rows[0]));
  print_cell(runtime_copy(device, block, shape));
  print_cell(runtime_copy(transposed, block, shape));
  print_cell(runtime_copy(device, rows.data(), shape));
  rt::host_free(rows.data(), shape.rows);

  std::vector<std::vector<float>> scattered(shape.rows, std::vector<float>(shape.columns));
  std::transform(scattered.begin(), scattered.end(), rows.begin(),
                 [](std::vector<float> &row) { return row.data(); });
  print_cell(packed_by_hand(device.data, pageable.data(), rows.data(), shape));
  print_batch_cell(device, rows.data(), shape);
  print_cell(runtime_copy(device, rows.data(), shape));

  check(rt::device_free(device));
  check(rt::device_free(transposed));
  std::printf("\n");
  std::fflush(stdout);
}

} // namespace

int main(int argc, char **argv) {
  std::vector<Shape> shapes;
  for (int word = 1; word + 1 < argc; word += 2)
    shapes.push_back(
        {std::strtoul(argv[word], nullptr, 10), std::strtoul(argv[word + 1], nullptr, 10)});
  if (shapes.empty())
    shapes = {{50, 51},      {100, 101},     {300, 301},     {1000, 1001},     {4100, 4101},
              {65'536, 257}, {6'000'000, 3}, {3, 6'000'001}, {16'000, 16'001}};

  std::printf("| floats | MiB | pageable `cudaMemcpy` | pinned `cudaMemcpy` "
              "| block, `cudaMemcpy2D` | block, `copy` | block, `copy`, transposed "
              "| block's table, `copy` | rows, packed by hand | rows, `cudaMemcpyBatchAsync` "
              "| rows, `copy` |\n|---|---|---|---|---|---|---|---|---|---|---|\n");
  for (const Shape shape : shapes)
    print_line(shape);
}
