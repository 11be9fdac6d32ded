#ifdef __cplusplus
extern "C" {
#endif
typedef struct { int rows, cols; double **cell; } Grid;
void double_on_gpu(Grid *grid);
void double_flat(float *dev, int count);
void add_lengths(int **dev, const int *lengths, int count);
#ifdef __cplusplus
}
#endif
