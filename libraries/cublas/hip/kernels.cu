#include "kernels.hpp"

namespace lockstep::detail::cublas {
namespace {

__global__ void copy_elements(Matrix from, Matrix to, int64_t total) {
  const int words = size_of(to.type) / sizeof(int);
  for (int64_t item = first_item(); item < total; item += item_step()) {
    const int64_t i = item % to.rows, j = item / to.rows % to.columns, member = item / to.rows / to.columns;
    if (i < to.first_row(j) || i >= to.end_row(j)) continue;
    const int* source = static_cast<const int*>(from.member(member)) + from.index(i, j) * words;
    int* target = static_cast<int*>(to.member(member)) + to.index(i, j) * words;
    for (int word = 0; word < words; ++word) target[word] = source[word];
  }
}

__global__ void write_addresses(Array batch, void** list, int count) {
  for (int64_t member = first_item(); member < count; member += item_step()) list[member] = batch.member(member);
}

}  // namespace

void copy_members(cudaStream_t stream, const Matrix& from, const Matrix& to, int count) {
  const int64_t total = int64_t{to.rows} * to.columns * count;
  launch(copy_elements, stream, total, from, to, total);
}

void list_members(cudaStream_t stream, const Array& batch, void** list, int count) {
  launch(write_addresses, stream, count, batch, list, count);
}

}  // namespace lockstep::detail::cublas
