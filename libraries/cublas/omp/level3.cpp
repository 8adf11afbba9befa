// Products with a symmetric or triangular matrix, and the operations that go element by element.
#include "access.hpp"
#include "fortran.hpp"

namespace lockstep::detail::cublas {
namespace {

// Some columns of a matrix that a square one multiplies from the left, or some rows if it does from the right. Strips
// are independent of each other.
struct Strip {
  Matrix of(Work& work, Use use, const char* name, const Matrix& batch) const {
    const Matrix a = member_of(work, name, batch, member);
    return take(work, use, name,
                side == CUBLAS_SIDE_LEFT ? block(a, 0, first, a.rows, size) : block(a, first, 0, size, a.columns));
  }

  Side side;
  int64_t member;
  int64_t first;
  int size;
};

void for_strips(Work& work, Side side, const Matrix& c, int count, const std::function<void(const Strip&)>& body) {
  const bool is_left = side == CUBLAS_SIDE_LEFT;
  const double cost = 0.5 * c.rows * c.columns * (is_left ? c.rows : c.columns);
  const Cut cut(is_left ? c.columns : c.rows, parts_for(work, cost) / count);
  share(work, count * cut.pieces, cost * count, [&](int64_t first, int64_t end) {
    for (int64_t unit = first; unit < end; ++unit)
      body({side, unit / cut.pieces, cut.first(unit % cut.pieces), cut.size(unit % cut.pieces)});
  });
}

void apply(Routine* called, Side side, Number alpha, const Factor& a, const Matrix& b) {
  fortran(called, side, a.fill, a.operation, a.diagonal, b.rows, b.columns, Typed(alpha, b.type), a.first, a.ld,
          b.first, b.ld);
}

// A term of geam's sum. With a factor of zero its matrix is not read.
template <class T>
struct Term {
  Term(Number scale, const Factor& a)
      : factor(as<T>(scale)),
        first(static_cast<const T*>(a.first)),
        down(a.is_transposed() ? a.ld : 1),
        across(a.is_transposed() ? 1 : a.ld),
        is_conjugated(a.operation == CUBLAS_OP_C) {}

  T operator()(int64_t i, int64_t j) const { return factor * conjugated(first[i * down + j * across], is_conjugated); }

  T factor;
  const T* first;
  int64_t down;
  int64_t across;
  bool is_conjugated;
};

// Sets each element to `value(row, column)`, by tiles that keep a transposed operand in the cache.
template <class T, class Value>
void fill(Work& work, const Matrix& c, Value value) {
  constexpr int64_t height = 256, width = 16;
  const int64_t down = (c.rows + height - 1) / height, across = (c.columns + width - 1) / width;
  share(work, down * across, 1.0 * c.rows * c.columns, [&](int64_t first, int64_t end) {
    for (int64_t unit = first; unit < end; ++unit) {
      const int64_t row = unit % down * height, end_row = std::min<int64_t>(row + height, c.rows),
                    column = unit / down * width;
      for (int64_t j = column; j < std::min<int64_t>(column + width, c.columns); ++j) {
        T* target = static_cast<T*>(c.first) + j * c.ld;
        for (int64_t i = row; i < end_row; ++i) target[i] = value(i, j);
      }
    }
  });
}

}  // namespace

void backend::symm(const Context& context, Side side, const Array& alpha, const Matrix& a, const Matrix& b,
                   const Array& beta, const Matrix& c) {
  queue_scaled(context, alpha, beta, [=](Work& work, Number factor, Number kept) {
    if (factor != 0.0) {
      take(work, Use::reads, "a", a);
      take(work, Use::reads, "b", b);
    }
    Routine* const called = a.shape == Shape::hermitian ? routine::hemm(c.type) : routine::symm(c.type);
    for_strips(work, side, c, 1, [&](const Strip& strip) {
      const Matrix sum = strip.of(work, scaled_by(kept), "c", c);
      const void* other = side == CUBLAS_SIDE_LEFT ? b.element(0, strip.first) : b.element(strip.first, 0);
      fortran(called, side, a.fill, sum.rows, sum.columns, Typed(factor, c.type), a.first, a.ld, other, b.ld,
              Typed(kept, c.type), sum.first, c.ld);
    });
  });
}

void backend::trmm(const Context& context, Side side, const Array& alpha, const Factor& a, const Matrix& b,
                   const Matrix& c) {
  queue_scaled(context, alpha, [=](Work& work, Number factor) {
    for_strips(work, side, c, 1, [&](const Strip& strip) {
      if (factor == 0.0) return set_zero(strip.of(work, Use::writes, "c", c));
      const Matrix from = strip.of(work, Use::reads, "b", b), to = strip.of(work, Use::writes, "c", c);
      convert(from, to);
      apply(routine::trmm(c.type), side, factor, take(work, "a", a), to);
    });
  });
}

void backend::trsm(const Context& context, Side side, const Array& alpha, const Factor& a, const Matrix& b, int count) {
  queue_scaled(context, alpha, [=](Work& work, Number factor) {
    for_strips(work, side, b, count, [&](const Strip& strip) {
      const Matrix unknown = strip.of(work, scaled_by(factor), "b", b);
      if (factor == 0.0) return set_zero(unknown);
      apply(routine::trsm(b.type), side, factor, take(work, "a", a, strip.member), unknown);
    });
  });
}

void backend::geam(const Context& context, const Array& alpha, const Factor& a, const Array& beta, const Factor& b,
                   const Matrix& c) {
  queue_scaled(context, alpha, beta, [=](Work& work, Number of_a, Number of_b) {
    if (of_a != 0.0) take(work, "a", a);
    if (of_b != 0.0) take(work, "b", b);
    take(work, Use::writes, "c", c);
    if (of_a == 0.0 && of_b == 0.0) return set_zero(c);
    with_type(c.type, [&](auto zero) {
      using T = decltype(zero);
      const Term<T> left(of_a, a), right(of_b, b);
      if (of_a == 0.0 || of_b == 0.0) return fill<T>(work, c, of_a == 0.0 ? right : left);
      fill<T>(work, c, [=](int64_t i, int64_t j) { return left(i, j) + right(i, j); });
    });
  });
}

void backend::dgmm(const Context& context, Side side, const Matrix& a, const Vector& x, const Matrix& c) {
  queue(context.stream, [=](Work& work) {
    Buffer buffer;
    const Vector diagonal = buffer.as(x.type, take(work, Use::reads, "x", x));
    take(work, Use::reads, "a", a);
    take(work, Use::writes, "c", c);
    with_type(c.type, [&](auto zero) {
      using T = decltype(zero);
      const T *from = static_cast<const T*>(a.first), *scales = static_cast<const T*>(diagonal.first);
      fill<T>(work, c,
              [&](int64_t i, int64_t j) { return from[i + j * a.ld] * scales[side == CUBLAS_SIDE_LEFT ? i : j]; });
    });
  });
}

void backend::copy(const Context& context, const Matrix& from, const Matrix& to) {
  const auto name = [](const Matrix& a) { return a.storage == Storage::packed ? "packed" : "a"; };
  queue(context.stream, [=](Work& work) {
    take(work, Use::reads, name(from), from);
    convert(from, take(work, Use::writes, name(to), to));
  });
}

}  // namespace lockstep::detail::cublas
