// Runs an epilogue as a kernel.
#include "libraries/cublas/hip/kernels.hpp"
#include "libraries/cublasLt/epilogue.hpp"

namespace lockstep::detail::cublasLt {
namespace {

using cublas::first_item;
using cublas::item_step;

__global__ void compute_elements(Epilogue epilogue, int64_t total) {
  const Factor& d = epilogue.d;
  float largest = 0;
  for (int64_t item = first_item(); item < total; item += item_step()) {
    const int64_t i = item % d.rows, j = item / d.rows % d.columns, member = item / d.rows / d.columns;
    largest = fmaxf(largest, epilogue.compute(member, d.is_transposed() ? j : i, d.is_transposed() ? i : j));
  }
  // Floats without a sign are in the order of their bits.
  if (epilogue.largest != nullptr && largest > *epilogue.largest)
    atomicMax(reinterpret_cast<int*>(epilogue.largest), __float_as_int(largest));
}

__global__ void add_columns(Factor a, Array sums, int64_t total) {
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
  const int64_t total = int64_t{epilogue.d.rows} * epilogue.d.columns * epilogue.count;
  cublas::launch(compute_elements, stream, total, epilogue, total);
}

void sum_rows(cudaStream_t stream, const Factor& a, const Array& sums, int count) {
  const int64_t total = int64_t{a.height()} * count;
  cublas::launch(add_columns, stream, total, a, sums, total);
}

}  // namespace lockstep::detail::cublasLt
