// Runs an epilogue as a kernel.
#include "libraries/cublas/hip/kernels.hpp"
#include "libraries/cublasLt/epilogue.hpp"

namespace lockstep::detail::cublasLt {
namespace {

using cublas::first_item;
using cublas::item_step;

// A thread takes `length` elements of a column at a time, and a column has so many `stretches`.
__global__ void compute_elements(Epilogue epilogue, int64_t length, int64_t stretches, int64_t total) {
  const Factor& d = epilogue.d;
  float largest = 0;
  for (int64_t item = first_item(); item < total; item += item_step()) {
    const int64_t first = item % stretches * length, line = item / stretches;
    const int64_t end = first + length < d.rows ? first + length : d.rows;
    largest = fmaxf(largest, epilogue.compute(line / d.columns, line % d.columns, first, end));
  }
  // Floats without a sign are in the order of their bits.
  if (epilogue.largest != nullptr && largest > *epilogue.largest)
    atomicMax(reinterpret_cast<int*>(epilogue.largest), __float_as_int(largest));
}

__global__ void add_columns(Ordered a, Array sums, int64_t total) {
  for (int64_t item = first_item(); item < total; item += item_step()) {
    const int64_t i = item % a.height(), member = item / a.height();
    double sum = 0;
    for (int64_t j = 0; j < a.width(); ++j) sum += element(a, member, i, j);
    store(sums.member(member), sums.type, i, sum);
  }
}

}  // namespace

void run(cudaStream_t stream, const Epilogue& epilogue) {
  if (epilogue.largest != nullptr) libraries::check(cudaMemsetAsync(epilogue.largest, 0, sizeof(float), stream));
  const int64_t length = epilogue.saves_mask() ? 8 : 1, stretches = (epilogue.d.rows + length - 1) / length;
  const int64_t total = stretches * epilogue.d.columns * epilogue.count;
  cublas::launch(compute_elements, stream, total, epilogue, length, stretches, total);
}

void sum_rows(cudaStream_t stream, const Ordered& a, const Array& sums, int count) {
  const int64_t total = int64_t{a.height()} * count;
  cublas::launch(add_columns, stream, total, a, sums, total);
}

}  // namespace lockstep::detail::cublasLt
