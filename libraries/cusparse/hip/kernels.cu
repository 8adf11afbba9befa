#include "kernels.hpp"

#include <algorithm>

#include "libraries/common/calls.hpp"
#include "libraries/cusparse/elements.hpp"

namespace lockstep::detail::cusparse::backend {
namespace {

struct Factor {
  explicit Factor(const Scalar& scalar)
      : type(scalar.type), on_device(scalar.on_device), value(load_element(scalar.type, scalar.bytes, 0)) {}

  __device__ double2 get() const { return on_device != nullptr ? load_element(type, on_device, 0) : value; }

  cudaDataType type;
  const void* on_device;
  double2 value;
};

__device__ int64_t first_item() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ int64_t item_step() { return int64_t{gridDim.x} * blockDim.x; }

__device__ int64_t index_in(const Sparse& a, const void* array, int64_t at) {
  return (a.is_wide ? static_cast<const int64_t*>(array)[at] : static_cast<const int32_t*>(array)[at]) - a.base;
}

__device__ double2 element_of(const Dense& a, int64_t row, int64_t column) {
  const double2 value = load_element(a.type, a.first, row * a.row_step + column * a.column_step);
  return {value.x, a.is_conjugate ? -value.y : value.y};
}

// A real factor does not mix the parts, so that a copy keeps infinities.
__device__ double2 term(double2 factor, const Dense& a, int64_t row, int64_t column) {
  if (factor.x == 0 && factor.y == 0) return {0, 0};
  const double2 value = element_of(a, row, column);
  return factor.y == 0 ? double2{factor.x * value.x, factor.x * value.y} : cuCmul(factor, value);
}

__global__ void blend_elements(Factor alpha, Dense from, Factor beta, Dense to) {
  for (int64_t at = first_item(); at < to.rows * to.columns; at += item_step()) {
    const int64_t row = at % to.rows;
    const int64_t column = at / to.rows;
    store_element(to.type, to.first, row * to.row_step + column * to.column_step,
                  cuCadd(term(alpha.get(), from, row, column), term(beta.get(), to, row, column)));
  }
}

template <class Index>
__global__ void fill_indices(Index* indices, int64_t count, int value) {
  for (int64_t at = first_item(); at < count; at += item_step()) indices[at] = value;
}

// Calls `visit` with the row and the number of each entry on the diagonal. An item is an entry in COO, and a row in
// CSR.
template <class Visit>
__device__ void for_diagonal(const Sparse& a, Visit visit) {
  for (int64_t item = first_item(); item < (a.is_coordinates ? a.nnz : a.rows); item += item_step()) {
    const int64_t row = a.is_coordinates ? index_in(a, a.offsets, item) : item;
    const int64_t end = a.is_coordinates ? item + 1 : index_in(a, a.offsets, row + 1);
    for (int64_t entry = a.is_coordinates ? item : index_in(a, a.offsets, row); entry < end; ++entry) {
      if (index_in(a, a.indices, entry) == row) visit(row, entry);
    }
  }
}

__global__ void replace_diagonal(Dense diagonal, Sparse a) {
  for_diagonal(
      a, [&](int64_t row, int64_t entry) { store_element(a.type, a.values, entry, element_of(diagonal, row, 0)); });
}

__global__ void find_zeros(Sparse a, unsigned* first) {
  for_diagonal(a, [&](int64_t row, int64_t entry) {
    const double2 value = load_element(a.type, a.values, entry);
    if (value.x == 0 && value.y == 0) atomicMin(first, static_cast<unsigned>(row + a.base));
  });
}

__global__ void count_row_lengths(Sparse a, Sparse b, unsigned long long* total) {
  unsigned long long count = 0;
  for (int64_t entry = first_item(); entry < a.nnz; entry += item_step()) {
    const int64_t row = index_in(a, a.indices, entry);
    count += index_in(b, b.offsets, row + 1) - index_in(b, b.offsets, row);
  }
  if (count != 0) atomicAdd(total, count);
}

// It leaves alone the error that the program has yet to fetch.
template <class... Parameters>
void launch(cudaStream_t stream, int64_t items, void (*kernel)(Parameters...), Parameters... arguments) {
  constexpr int threads = 256;
  constexpr int64_t most_blocks = 4096;
  if (items == 0) return;
  void* addresses[] = {&arguments...};
  const dim3 blocks(std::min((items + threads - 1) / threads, most_blocks));
  libraries::check(
      cudaLaunchKernel(reinterpret_cast<const void*>(kernel), blocks, dim3(threads), addresses, 0, stream));
}

}  // namespace

Scalar constant(cudaDataType type, double value) {
  Scalar result{type, nullptr, {}};
  store_element(type, result.bytes, 0, {value, 0});
  return result;
}

bool is_known_zero(const Scalar& scalar) {
  const double2 value = Factor(scalar).value;
  return scalar.on_device == nullptr && value.x == 0 && value.y == 0;
}

void blend(cudaStream_t stream, const Scalar& alpha, const Dense& from, const Scalar& beta, const Dense& to) {
  const bool turns = to.is_row_major();
  launch(stream, to.rows * to.columns, blend_elements, Factor(alpha), turns ? from.transposed() : from, Factor(beta),
         turns ? to.transposed() : to);
}

void clear_offsets(cudaStream_t stream, const Sparse& a) {
  const int64_t count = a.rows + 1;
  if (a.is_wide) return launch(stream, count, fill_indices<int64_t>, static_cast<int64_t*>(a.offsets), count, a.base);
  launch(stream, count, fill_indices<int32_t>, static_cast<int32_t*>(a.offsets), count, a.base);
}

void set_diagonal(cudaStream_t stream, const Dense& diagonal, const Sparse& a) {
  launch(stream, a.is_coordinates ? a.nnz : a.rows, replace_diagonal, diagonal, a);
}

void find_zero_on_diagonal(cudaStream_t stream, const Sparse& a, unsigned* first) {
  launch(stream, a.rows, find_zeros, a, first);
}

void add_product_count(cudaStream_t stream, const Sparse& a, const Sparse& b, unsigned long long* total) {
  launch(stream, a.nnz, count_row_lengths, a, b, total);
}

}  // namespace lockstep::detail::cusparse::backend
