// The library's operations for C, and for the languages that call C. Link with -llockstep_c.
//
// A call is the C++ call of the same name, with the same bits and rules; docs/library.md has those. Its name ends in
// the element type, as in lks_axpy_f32. Arrays are in device memory unless a comment says otherwise. A matrix is
// stored row by row, and its stride is the number of elements from one row to the next.
//
// Names start with lks_, because the compiler and the runtime keep the symbols that start with lockstep_.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The values are the same on every backend. Fortran and Python take them as an int.
typedef enum {
  LKS_SUCCESS = 0,
  LKS_INVALID_ARGUMENT = 1,  // Nothing was written.
  LKS_OUT_OF_MEMORY = 2,
  LKS_NO_DEVICE = 3,
  LKS_FAILURE = 4  // Any other, such as a fault in a kernel that was queued earlier.
} lks_status;

// A cudaStream_t, or on hip a hipStream_t, which may be cast either way. NULL is the default stream.
typedef struct lks_stream_handle* lks_stream;

// Why this thread's latest failed call failed, or "" if none has. The thread's next failure overwrites the text.
const char* lks_last_error(void);

// "cuda", "hip" or "omp".
const char* lks_backend(void);

// The count is zero on a machine with no device. Each thread has its own current device, at first device 0.
lks_status lks_device_count(int* count);
lks_status lks_current_device(int* device);
lks_status lks_set_device(int device);
// Writes at most `capacity` bytes, of which the last is a null.
lks_status lks_device_name(int device, char* name, size_t capacity);
lks_status lks_synchronize(void);

// Zero bytes and a failure both give NULL, which lks_free ignores.
lks_status lks_malloc(void** pointer, size_t bytes);
lks_status lks_free(void* pointer);
// Both copy between any two of host and device memory. The first is in the default stream, and waits.
lks_status lks_memcpy(void* destination, const void* source, size_t bytes);
lks_status lks_memcpy_async(void* destination, const void* source, size_t bytes, lks_stream stream);

// A stream is ordered with the default stream. Its queued work outlives it, and destroying NULL does nothing.
lks_status lks_stream_create(lks_stream* stream);
lks_status lks_stream_destroy(lks_stream stream);
lks_status lks_stream_synchronize(lks_stream stream);

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.

// Each list below is expanded with S as the end of the name and T as the type.
#define LKS_FOR_REALS(LIST) LIST(f32, float) LIST(f64, double)
#define LKS_FOR_INTEGERS(LIST) LIST(i32, int32_t) LIST(u32, uint32_t) LIST(i64, int64_t) LIST(u64, uint64_t)
#define LKS_FOR_NUMBERS(LIST) LKS_FOR_REALS(LIST) LKS_FOR_INTEGERS(LIST)

// The output is exactly an input, or apart from it.
#define LKS_ELEMENTWISE(S, T)                                                               \
  lks_status lks_fill_##S(size_t n, T* y, T value, lks_stream stream);                      \
  lks_status lks_copy_##S(size_t n, const T* x, T* y, lks_stream stream);                   \
  lks_status lks_scale_##S(size_t n, T a, const T* x, T* y, lks_stream stream);             \
  lks_status lks_add_##S(size_t n, const T* x, const T* y, T* z, lks_stream stream);        \
  lks_status lks_axpy_##S(size_t n, T a, const T* x, T* y, lks_stream stream);              \
  lks_status lks_triad_##S(size_t n, T a, const T* x, const T* y, T* z, lks_stream stream); \
  lks_status lks_inclusive_scan_##S(size_t n, const T* x, T* y, lks_stream stream);         \
  lks_status lks_exclusive_scan_##S(size_t n, const T* x, T* y, lks_stream stream);
LKS_FOR_NUMBERS(LKS_ELEMENTWISE)

// A reduction waits for its stream, and `result` is in host memory. Its twin does not wait, and `result` is in device
// memory.
#define LKS_REDUCTION(name, S, ...)                            \
  lks_status lks_##name##_##S(__VA_ARGS__, lks_stream stream); \
  lks_status lks_##name##_async_##S(__VA_ARGS__, lks_stream stream);
#define LKS_REDUCTIONS(S, T)                                         \
  LKS_REDUCTION(sum, S, size_t n, const T* x, T* result)             \
  LKS_REDUCTION(dot, S, size_t n, const T* x, const T* y, T* result) \
  LKS_REDUCTION(min, S, size_t n, const T* x, T* result)             \
  LKS_REDUCTION(max, S, size_t n, const T* x, T* result)             \
  LKS_REDUCTION(argmin, S, size_t n, const T* x, size_t* result)     \
  LKS_REDUCTION(argmax, S, size_t n, const T* x, size_t* result)
LKS_FOR_NUMBERS(LKS_REDUCTIONS)

#define LKS_NORM(S, T) LKS_REDUCTION(norm, S, size_t n, const T* x, T* result)
LKS_FOR_REALS(LKS_NORM)

// The name has the type of x and then that of the counts, as in lks_histogram_f32_u64. Bytes have 256 bins.
#define LKS_HISTOGRAMS(S, T)                                                                                      \
  lks_status lks_histogram_u8_##S(size_t n, const uint8_t* x, T* counts, lks_stream stream);                      \
  lks_status lks_histogram_f32_##S(size_t n, const float* x, float lower, float upper, size_t bins, T* counts,    \
                                   lks_stream stream);                                                            \
  lks_status lks_histogram_f64_##S(size_t n, const double* x, double lower, double upper, size_t bins, T* counts, \
                                   lks_stream stream);
LKS_FOR_INTEGERS(LKS_HISTOGRAMS)

// `rows` and `columns` are a's.
#define LKS_TRANSPOSE(S, T)                                                                                     \
  lks_status lks_transpose_##S(size_t rows, size_t columns, const T* a, size_t a_stride, T* b, size_t b_stride, \
                               lks_stream stream);
LKS_FOR_NUMBERS(LKS_TRANSPOSE)

// A factor is read transposed if its flag is not zero. As in BLAS, gemv's `rows` and `columns` are those of a as it is
// stored, and gemm multiplies m x k by k x n after transposing.
#define LKS_PRODUCTS(S, T)                                                                                     \
  lks_status lks_gemv_##S(int transpose_a, size_t rows, size_t columns, T alpha, const T* a, size_t a_stride,  \
                          const T* x, T beta, T* y, lks_stream stream);                                        \
  lks_status lks_gemm_##S(int transpose_a, int transpose_b, size_t m, size_t n, size_t k, T alpha, const T* a, \
                          size_t a_stride, const T* b, size_t b_stride, T beta, T* c, size_t c_stride,         \
                          lks_stream stream);
LKS_FOR_REALS(LKS_PRODUCTS)

// A stencil's weights are in host memory: center, left, right, up and down, and in a volume also front and back. The
// planes of a volume follow each other with no gap but a row's.
#define LKS_FILTERS(S, T)                                                                                           \
  lks_status lks_convolve_##S(size_t n, const T* x, size_t tap_count, const T* taps, T* y, lks_stream stream);      \
  lks_status lks_convolve_2d_##S(size_t rows, size_t columns, const T* x, size_t x_stride, size_t tap_rows,         \
                                 size_t tap_columns, const T* taps, size_t taps_stride, T* y, size_t y_stride,      \
                                 lks_stream stream);                                                                \
  lks_status lks_stencil_2d_##S(size_t rows, size_t columns, const T* x, size_t x_stride, const T weights[5], T* y, \
                                size_t y_stride, lks_stream stream);                                                \
  lks_status lks_stencil_3d_##S(size_t planes, size_t rows, size_t columns, const T* x, size_t x_stride,            \
                                const T weights[7], T* y, size_t y_stride, lks_stream stream);
LKS_FOR_REALS(LKS_FILTERS)

// NOLINTEND(bugprone-macro-parentheses)

#ifdef __cplusplus
}
#endif
