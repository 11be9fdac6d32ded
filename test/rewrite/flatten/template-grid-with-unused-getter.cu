// Scales a managed grid held by a class template. Nothing calls its getter, and an unrelated template has a member of the same name.
// RUN: %flattens %s
#include <cstdio>

template <class E>
struct Stack {
    E *cells;
    int used;
    explicit Stack(int room) : cells(new E[room]), used(0) {}
    ~Stack() { delete[] cells; }
    void push(E e) { cells[used++] = e; }
};

template <class E>
struct Grid {
    E **cells;
    int rows, cols;

    Grid(int r, int c) : rows(r), cols(c)
    {
        cudaMallocManaged(&cells, rows * sizeof(E *));
        for (int i = 0; i < rows; i++)
            cudaMallocManaged(&cells[i], cols * sizeof(E));
    }
    void release()
    {
        for (int i = 0; i < rows; i++)
            cudaFree(cells[i]);
        cudaFree(cells);
    }
    E **raw() { return cells; }
};

__global__ void scale(Grid<int> g)
{
    int i = blockIdx.x, j = threadIdx.x;
    g.cells[i][j] = g.cells[i][j] * (i + 2) - j;
}

int main()
{
    Grid<int> g(6, 11);
    for (int i = 0; i < g.rows; i++)
        for (int j = 0; j < g.cols; j++)
            g.cells[i][j] = (i * 5 + j * j) % 13;

    scale<<<g.rows, g.cols>>>(g);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;

    long long sum = 0;
    for (int i = 0; i < g.rows; i++)
        for (int j = 0; j < g.cols; j++)
            sum += (long long)g.cells[i][j] * (i * g.cols + j + 1);
    printf("checksum %lld\n", sum);
    g.release();
    return 0;
}
