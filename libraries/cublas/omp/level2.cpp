// Operations on a matrix and vectors.
#include "access.hpp"
#include "fortran.hpp"

namespace lockstep::detail::cublas {
namespace {

// A factor of zero also clears a NaN.
void scale(const Vector& y, Number beta) {
  if (beta == 1.0) return;
  with_type(y.type, [&](auto zero) {
    using T = decltype(zero);
    const T factor = as<T>(beta);
    T* values = static_cast<T*>(y.element(0));
    for (int64_t i = 0; i < y.size; ++i)
      values[i * y.increment] = factor == zero ? zero : factor * values[i * y.increment];
  });
}

void add_product(Number factor, const Factor& a, const Vector& x, const Vector& y) {
  const Typed alpha(factor, a.type), one(1, a.type);
  const auto call = [&](Routine* called, const auto&... leading) {
    fortran(called, leading..., x.first, x.increment, one, y.first, y.increment);
  };
  if (a.shape == Shape::general) {
    if (a.storage == Storage::full)
      return call(routine::gemv(a.type), a.operation, a.rows, a.columns, alpha, a.first, a.ld);
    return call(routine::gbmv(a.type), a.operation, a.rows, a.columns, a.below, a.above, alpha, a.first, a.ld);
  }
  if (a.storage == Storage::packed) return call(routine::hpmv(a.type), a.fill, a.rows, alpha, a.first);
  if (a.storage == Storage::banded)
    return call(routine::hbmv(a.type), a.fill, a.rows, a.below + a.above, alpha, a.first, a.ld);
  call(a.shape == Shape::hermitian ? routine::hemv(a.type) : routine::symv(a.type), a.fill, a.rows, alpha, a.first,
       a.ld);
}

// Adds `factor` times the rows of `x` that the matrix stores to one of its columns.
void add_to_column(const Matrix& a, int64_t column, Number factor, const Vector& x) {
  const int64_t first = a.first_row(column);
  const auto count = static_cast<int>(a.end_row(column) - first);
  fortran(routine::axpy(a.type), count, Typed(factor, a.type), x.at(first), 1, a.element(first, column), 1);
}

}  // namespace

void backend::multiply_vector(const Context& context, const Array& alpha, const Factor& a, const Vector& x,
                              const Array& beta, const Vector& y, int count) {
  queue_scaled(context, alpha, beta, [=](Work& work, Number factor, Number kept) {
    const double cost = 1.0 * a.rows * a.columns;
    const bool is_divisible = a.shape == Shape::general && a.storage == Storage::full;
    const Cut cut(y.size, is_divisible ? parts_for(work, cost) / count : 1);
    share(work, count * cut.pieces, cost * count, [&](int64_t first, int64_t end) {
      Buffer x_buffer, y_buffer;
      for (int64_t unit = first; unit < end; ++unit) {
        const int64_t member = unit / cut.pieces, row = cut.first(unit % cut.pieces);
        const int rows = cut.size(unit % cut.pieces);
        const Vector sum = take(work, scaled_by(kept), "y", stretch(member_of(work, "y", y, member), row, rows));
        scale(sum, kept);
        if (factor == 0.0) continue;
        const Vector total = y_buffer.with_room(sum);
        const Factor matrix = member_of(work, "a", a, member);
        add_product(factor, take(work, "a", is_divisible ? block(matrix, row, 0, rows, x.size) : matrix),
                    x_buffer.with_room(take(work, Use::reads, "x", x, member)), total);
        convert(total, sum);
      }
    });
  });
}

void backend::apply_triangle(const Context& context, Solve solve, const Factor& a, const Vector& x) {
  queue(context.stream, [=](Work& work) {
    take(work, "a", a);
    Buffer buffer;
    const Vector operand = buffer.with_room(take(work, Use::updates, "x", x));
    const SerialBlas serial;
    const auto call = [&](auto multiplies, auto solves, const auto&... matrix) {
      fortran((solve == Solve::yes ? solves : multiplies)(a.type), a.fill, a.operation, a.diagonal, a.rows, matrix...,
              operand.first, operand.increment);
      convert(operand, x);
    };
    if (a.storage == Storage::full) return call(routine::trmv, routine::trsv, a.first, a.ld);
    if (a.storage == Storage::packed) return call(routine::tpmv, routine::tpsv, a.first);
    call(routine::tbmv, routine::tbsv, a.below + a.above, a.first, a.ld);
  });
}

void backend::update(const Context& context, Conjugate conjugate, const Array& alpha, const Vector& x,
                     const std::optional<Vector>& y, const Matrix& a) {
  queue_scaled(context, alpha, [=](Work& work, Number factor) {
    if (factor == 0.0) return;
    Buffer x_buffer, y_buffer;
    const Vector u = x_buffer.as(a.type, take(work, Use::reads, "x", x));
    const Vector v = y ? y_buffer.as(a.type, take(work, Use::reads, "y", *y)) : u;
    take(work, Use::updates, "a", a);
    const auto mirrored = [&](Number value) { return conjugated(value, conjugate == Conjugate::yes); };
    share(work, a.columns, 1.0 * a.rows * a.columns, [&](int64_t first, int64_t end) {
      for (int64_t j = first; j < end; ++j) {
        add_to_column(a, j, factor * mirrored(read_number(v.at(j), a.type)), u);
        if (y && a.shape != Shape::general) add_to_column(a, j, mirrored(factor * read_number(u.at(j), a.type)), v);
        if (a.shape == Shape::hermitian)
          write_number(a.element(j, j), a.type, read_number(a.element(j, j), a.type).real());
      }
    });
  });
}

}  // namespace lockstep::detail::cublas
