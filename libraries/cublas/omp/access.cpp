#include "access.hpp"

#include <array>
#include <cstring>

#include "half_runs.hpp"
#include "libraries/common/blas_threads.hpp"

namespace lockstep::detail::cublas {
namespace {

void declare(Work& work, Use use, const char* name, const Rows& rows) {
  if (use != Use::writes) work.reads(name, rows);
  if (use != Use::reads) work.writes(name, rows);
}

template <class From, class To, class Conversion>
void convert_each(const Vector& from, const Vector& to, Conversion conversion, int64_t first = 0) {
  const auto* source = static_cast<const From*>(from.element(0));
  auto* target = static_cast<To*>(to.element(0));
  const int64_t size = from.size, source_step = from.increment, target_step = to.increment;
  for (int64_t i = first; i < size; ++i) target[i * target_step] = conversion(source[i * source_step]);
}

template <size_t size>
void copy_each(const Vector& from, const Vector& to) {
  using Bytes = std::array<char, size>;
  convert_each<Bytes, Bytes>(from, to, [](Bytes bytes) { return bytes; });
}

// Looking an 8-bit float up is several times faster than decoding it.
template <cudaDataType type>
void widen_bytes(const Vector& from, const Vector& to) {
  static const std::array<float, 256> values = [] {
    std::array<float, 256> all = {};
    for (int i = 0; i < 256; ++i) {
      const auto byte = static_cast<uint8_t>(i);
      all[i] = static_cast<float>(load(&byte, type, 0));
    }
    return all;
  }();
  convert_each<uint8_t, float>(from, to, [](uint8_t x) { return values[x]; });
}

Vector stored_column(const Matrix& a, int64_t column) {
  const int64_t first = a.first_row(column);
  return {{a.element(first, column), a.type}, static_cast<int>(std::max<int64_t>(a.end_row(column) - first, 0)), 1};
}

}  // namespace

Beneath* backend::open() { return nullptr; }
void backend::close(Beneath*) {}

Number read_number(const void* address, cudaDataType type) {
  return {load(address, real_of(type), 0), is_complex(type) ? load(address, real_of(type), 1) : 0};
}

void write_number(void* address, cudaDataType type, Number value) {
  store(address, real_of(type), 0, value.real());
  if (is_complex(type)) store(address, real_of(type), 1, value.imag());
}

Scalar::Scalar(const Context& context, const char* name, const Array& place) : name_(name), place_(place) {
  if (!context.has_device_scalars()) value_ = read_number(place.first, place.type);
}

Number Scalar::operator()(Work& work) const {
  if (value_) return *value_;
  return read_number(take(work, Use::reads, name_, Vector(place_, 1, 1)).first, place_.type);
}

Vector take(Work& work, Use use, const char* name, Vector x, int64_t member) {
  x = member_of(work, name, x, member);
  const size_t size = size_of(x.type), step = std::abs(int64_t{x.increment}), count = step == 0 ? 1 : x.size;
  declare(work, use, name, step <= 1 ? Rows{x.first, count * size} : Rows{x.first, size, count, step * size});
  return x;
}

Matrix take(Work& work, Use use, const char* name, Matrix a, int64_t member) {
  a = member_of(work, name, a, member);
  const size_t size = size_of(a.type);
  if (a.shape == Shape::general && a.storage == Storage::full) {
    declare(work, use, name, {a.first, a.rows * size, static_cast<size_t>(a.columns), a.ld * size});
  } else if (!work.is_checked() || a.first == nullptr) {
    declare(work, use, name, {a.first, size});
  } else {
    for (int64_t j = 0; j < a.columns; ++j) {
      int64_t first = a.first_row(j), end = a.end_row(j);
      if (a.diagonal == CUBLAS_DIAG_UNIT) a.fill == CUBLAS_FILL_MODE_UPPER ? --end : ++first;
      if (first < end) declare(work, use, name, {a.element(first, j), (end - first) * size});
    }
  }
  return a;
}

void convert(const Vector& from, const Vector& to) {
  if (from.first == to.first && from.increment == to.increment) return;
  const auto is = [&](cudaDataType source, cudaDataType target) { return from.type == source && to.type == target; };
  const size_t size = size_of(from.type);
  const bool has_no_gaps = from.increment == 1 && to.increment == 1;
  if (from.type == to.type) {
    if (has_no_gaps)
      std::memmove(to.first, from.first, from.size * size);
    else if (size == 4)
      copy_each<4>(from, to);
    else if (size == 8)
      copy_each<8>(from, to);
    else
      copy_each<16>(from, to);
  } else if (is(CUDA_R_16F, CUDA_R_32F)) {
    const int64_t done = has_no_gaps ? widen_halves(from.first, static_cast<float*>(to.first), from.size) : 0;
    convert_each<__half, float>(from, to, [](__half x) { return __half2float(x); }, done);
  } else if (is(CUDA_R_32F, CUDA_R_16F)) {
    const int64_t done = has_no_gaps ? narrow_to_halves(static_cast<float*>(from.first), to.first, from.size) : 0;
    convert_each<float, __half>(from, to, [](float x) { return __float2half(x); }, done);
  } else if (is(CUDA_R_32F, CUDA_R_16BF)) {
    convert_each<float, __nv_bfloat16>(from, to, [](float x) { return __float2bfloat16(x); });
  } else if (is(CUDA_R_8F_E4M3, CUDA_R_32F)) {
    widen_bytes<CUDA_R_8F_E4M3>(from, to);
  } else if (is(CUDA_R_8F_E5M2, CUDA_R_32F)) {
    widen_bytes<CUDA_R_8F_E5M2>(from, to);
  } else if (is(CUDA_R_16BF, CUDA_R_32F)) {
    convert_each<__nv_bfloat16, float>(from, to, [](__nv_bfloat16 x) { return __bfloat162float(x); });
  } else if (is(CUDA_R_8I, CUDA_R_64F)) {
    convert_each<int8_t, double>(from, to, [](int8_t x) { return static_cast<double>(x); });
  } else {
    const void* source = from.element(0);
    void* target = to.element(0);
    for (int64_t i = 0; i < from.size; ++i)
      store(target, to.type, i * to.increment, load(source, from.type, i * from.increment));
  }
}

void convert(const Matrix& from, const Matrix& to) {
  if (from.first == to.first) return;
  for (int64_t j = 0; j < to.columns; ++j) convert(stored_column(from, j), stored_column(to, j));
}

void set_zero(const Matrix& a) {
  for (int64_t j = 0; j < a.columns; ++j) std::memset(a.element(0, j), 0, size_t{1} * a.rows * size_of(a.type));
}

Matrix Buffer::matrix(cudaDataType type, int rows, int columns) {
  // At least one element is spare.
  const size_t needed = size_t{1} * rows * columns * size_of(type) / sizeof(Number) + 1;
  if (memory_.size() < needed) memory_.resize(needed);
  return {{memory_.data(), type}, rows, columns, std::max(rows, 1)};
}

Matrix Buffer::as(cudaDataType type, const Matrix& a) {
  if (a.type == type) return a;
  const Matrix copy = matrix(type, a.rows, a.columns);
  convert(a, copy);
  return copy;
}

Vector Buffer::as(cudaDataType type, const Vector& x) {
  if (x.type == type && x.increment == 1) return x;
  const Vector copy(matrix(type, x.size, 1), x.size, 1);
  convert(x, copy);
  return copy;
}

Matrix Buffer::with_room(const Matrix& a) {
  if (!is_complex(a.type)) return a;
  const Matrix copy = matrix(a.type, a.rows, a.columns);
  convert(a, copy);
  return copy;
}

Vector Buffer::with_room(const Vector& x) {
  if (!is_complex(x.type)) return x;
  const Vector copy(matrix(x.type, x.size, 1), x.size, 1);
  convert(x, copy);
  return copy;
}

void share(Work& work, int64_t units, double multiplications, const std::function<void(int64_t, int64_t)>& part) {
  // This one keeps OpenBLAS's setting from changing between the parts.
  const SerialBlas throughout;
  if (parts_for(work, multiplications) == 1) return part(0, units);
  work.share(units, [&](uint64_t first, uint64_t end) {
    const SerialBlas on_this_thread;
    part(static_cast<int64_t>(first), static_cast<int64_t>(end));
  });
}

Cut::Cut(int size, int64_t count) : total(size) {
  constexpr int64_t multiple = 16;
  count = std::max<int64_t>(count, 1);
  length = ((total + count - 1) / count + multiple - 1) / multiple * multiple;
  pieces = (total + length - 1) / length;
}

}  // namespace lockstep::detail::cublas
