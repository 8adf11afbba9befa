// How work on the CPU reaches its operands: it names their bytes, reads scalars and converts elements.
#pragma once

#include <algorithm>
#include <complex>
#include <vector>

#include "libraries/common/work.hpp"
#include "libraries/cublas/backend.hpp"

namespace lockstep::detail::cublas {

// Holds a scalar of any type exactly.
using Number = std::complex<double>;

Number read_number(const void* address, cudaDataType type);
void write_number(void* address, cudaDataType type, Number value);

// A number in the type that a routine wants.
class Typed {
 public:
  Typed(Number value, cudaDataType type) { write_number(bytes_, type, value); }
  operator const void*() const { return bytes_; }

 private:
  alignas(Number) char bytes_[sizeof(Number)] = {};
};

// It is read at the call if it is in host memory, and otherwise when the work runs.
class Scalar {
 public:
  Scalar(const Context& context, const char* name, const Array& place);
  Number operator()(Work& work) const;

 private:
  const char* name_;
  Array place_;
  std::optional<Number> value_;
};

// `body` gets the work and the values of the scalars.
template <class Body>
void queue_scaled(const Context& context, const Array& alpha, Body body) {
  const Scalar first(context, "alpha", alpha);
  queue(context.stream, [=](Work& work) { body(work, first(work)); });
}

template <class Body>
void queue_scaled(const Context& context, const Array& alpha, const Array& beta, Body body) {
  const Scalar second(context, "beta", beta);
  queue_scaled(context, alpha, [=](Work& work, Number first) { body(work, first, second(work)); });
}

enum class Use { reads, writes, updates };

// What a sum's old value needs, when it is multiplied by `beta`.
inline Use scaled_by(Number beta) { return beta == 0.0 ? Use::writes : Use::updates; }

// One member of a batch, whose own bytes are still to be named.
template <class Operand>
Operand member_of(Work& work, const char* name, Operand operand, int64_t member) {
  if (operand.is_list) work.reads(name, elements(static_cast<void**>(operand.first) + member, 1));
  static_cast<Array&>(operand) = {operand.member(member), operand.type};
  return operand;
}

// These name the bytes of one member of a batch, and return it.
Vector take(Work& work, Use use, const char* name, Vector x, int64_t member = 0);
Matrix take(Work& work, Use use, const char* name, Matrix a, int64_t member = 0);
inline Factor take(Work& work, const char* name, const Factor& a, int64_t member = 0) {
  return {take(work, Use::reads, name, a, member), a.operation};
}

// Some rows and columns of a general matrix.
inline Matrix block(const Matrix& a, int64_t row, int64_t column, int rows, int columns) {
  return {{a.element(row, column), a.type}, rows, columns, a.ld};
}
inline Factor block(const Factor& a, int64_t row, int64_t column, int height, int width) {
  const Matrix& stored = a;
  return {a.is_transposed() ? block(stored, column, row, width, height) : block(stored, row, column, height, width),
          a.operation};
}
inline Vector stretch(const Vector& x, int64_t first, int size) {
  return {{x.element(x.increment < 0 ? first + size - 1 : first), x.type}, size, x.increment};
}

// The types may differ if both are real. The sizes and shapes are the same.
void convert(const Vector& from, const Vector& to);
void convert(const Matrix& from, const Matrix& to);
void set_zero(const Matrix& a);

// Memory for operands that a routine cannot use where they are. Each call replaces what it held.
class Buffer {
 public:
  Matrix matrix(cudaDataType type, int rows, int columns);
  // These return their argument if it has the type already, and no gaps between a vector's elements.
  Matrix as(cudaDataType type, const Matrix& a);
  Vector as(cudaDataType type, const Vector& x);
  // OpenBLAS 0.3.21's complex gemv and hemv load one element beyond a vector, where the next page may not exist. These
  // give a complex operand a copy with room behind it, and return a real one as it is.
  Matrix with_room(const Matrix& a);
  Vector with_room(const Vector& x);

 private:
  std::vector<Number> memory_;
};

// How many parts work of so many multiplications is worth, at most.
inline int64_t parts_for(const Work& work, double multiplications) {
  constexpr double least_part = 1 << 16;
  return static_cast<int64_t>(std::clamp<double>(multiplications / least_part, 1, work.threads()));
}

// Calls `part` for ranges that cover `units`, on several threads if their multiplications are worth it. A part may
// call the BLAS.
void share(Work& work, int64_t units, double multiplications, const std::function<void(int64_t, int64_t)>& part);

// Cuts `size` into about `count` pieces, whose length suits the BLAS's kernels.
struct Cut {
  Cut(int size, int64_t count);
  int64_t first(int64_t piece) const { return piece * length; }
  int size(int64_t piece) const { return static_cast<int>(std::min(length, total - first(piece))); }

  int64_t total;
  int64_t length;
  int64_t pieces;
};

// Calls `body` with a zero of one of the four standard types.
template <class Body>
void with_type(cudaDataType type, Body body) {
  if (type == CUDA_R_32F) return body(float{});
  if (type == CUDA_R_64F) return body(double{});
  if (type == CUDA_C_32F) return body(std::complex<float>{});
  body(Number{});
}

template <class T>
T as(Number value) {
  if constexpr (std::is_floating_point_v<T>)
    return static_cast<T>(value.real());
  else
    return static_cast<T>(value);
}

template <class T>
T conjugated(T value, bool wanted) {
  if constexpr (std::is_floating_point_v<T>)
    return value;
  else
    return wanted ? std::conj(value) : value;
}

}  // namespace lockstep::detail::cublas
