/* Host arrays in one block, for C. Needs no CUDA header. */
#pragma once

#include <stddef.h> /* NOLINT(modernize-deprecated-headers) */

#ifdef __cplusplus
extern "C" {
#endif

/* The options of an allocation, as in C++; combine them with `|`. */
enum { /* NOLINT(performance-enum-size) */
       FLATTEN_ALIGNED = 1 << 1,
       FLATTEN_ZEROED = 1 << 2,
       FLATTEN_NEVER_PIN = 1 << 4
};

/* Fills the table with `rows` rows of one block. Returns null only on failure. */
void *flatten_host_alloc(void *table, ptrdiff_t rows, size_t row_bytes, size_t element_size,
                         unsigned options);

/* A flat block that counts as one row. */
void *flatten_host_block(size_t bytes, unsigned options);

/* Releases the rows that the table points to. The table stays the program's to free. */
void flatten_host_free(const void *table, ptrdiff_t rows);

/* Releases the row that holds `address`. Memory that is in no block goes to `free`. */
void flatten_host_free_row(const volatile void *address);

/* As their namesakes in the C library, but in managed memory. flatten_host_free_row releases it. */
void *flatten_managed_malloc(size_t bytes);
void *flatten_managed_calloc(size_t count, size_t size);
char *flatten_managed_strdup(const char *text);

#ifdef __cplusplus
}
#endif
