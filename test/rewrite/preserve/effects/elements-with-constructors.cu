// Keeps a Cell** whose elements have a numbering constructor, an order-recording destructor and a managed operator new[].
// RUN: %preserves %s
#include <cstddef>
#include <cstdio>

struct Cell {
    static int created, alive, allocations;
    static unsigned long long obituary;

    int id;
    int value;

    Cell() : id(created++), value(5) { ++alive; }
    ~Cell() {
        --alive;
        obituary = obituary * 31 + id + value;
    }
    Cell(const Cell&) = delete;

    static void* operator new[](std::size_t bytes) {
        void* p = nullptr;
        cudaMallocManaged(&p, bytes);
        ++allocations;
        return p;
    }
    static void operator delete[](void* p) { cudaFree(p); }
};
int Cell::created = 0, Cell::alive = 0, Cell::allocations = 0;
unsigned long long Cell::obituary = 0;

__global__ void evolve(Cell** grid) {
    Cell& c = grid[blockIdx.x][threadIdx.x];
    c.value += c.id % 13 * (blockIdx.x + 1) + threadIdx.x;
}

int main() {
    const int rows = 12, cols = 35;
    Cell** grid;
    cudaMallocManaged(&grid, rows * sizeof(Cell*));
    for (int i = rows - 1; i >= 0; --i) grid[i] = new Cell[cols];
    std::printf("alive %d in %d allocations\n", Cell::alive, Cell::allocations);

    evolve<<<rows, cols>>>(grid);
    cudaDeviceSynchronize();

    long long sum = 0;
    for (int i = 0; i < rows; ++i)
        for (int j = 0; j < cols; ++j) sum += 1LL * grid[i][j].value * (i * cols + j + 1);
    std::printf("sum %lld\n", sum);

    for (int i = 0; i < rows; ++i) delete[] grid[i];
    cudaFree(grid);
    std::printf("alive %d, destruction order %llu\n", Cell::alive, Cell::obituary);
    return 0;
}

// OUTPUT: alive 420 in 12 allocations
// OUTPUT-NEXT: sum 6413554
// OUTPUT-NEXT: alive 0, destruction order 9577939096201092676
