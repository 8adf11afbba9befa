// gemm and the rank-k updates. The result is cut into tiles, and one thread's BLAS computes each.
#include "access.hpp"
#include "fortran.hpp"
#include "small_product.hpp"

namespace lockstep::detail::cublas {
namespace {

SmallFactor small(const Factor& a, int64_t member) {
  return a.is_transposed() ? SmallFactor{a.member(member), a.ld, 1} : SmallFactor{a.member(member), 1, a.ld};
}

bool is_small(const Factor& a, const Matrix& c) {
  return !is_complex(c.type) && std::max({c.rows, c.columns, a.width()}) <= small_order;
}

// Some members of a batch of small products.
template <class T>
void multiply_range(T alpha, const Factor& a, const Factor& b, T beta, const Matrix& c, int64_t first, int64_t end) {
  for (int64_t i = first; i < end; ++i) {
    multiply_small(c.rows, c.columns, a.width(), alpha, small(a, i), small(b, i), beta, static_cast<T*>(c.member(i)),
                   c.ld);
  }
}

void multiply_range(Number alpha, const Factor& a, const Factor& b, Number beta, const Matrix& c, int64_t first,
                    int64_t end) {
  if (c.type == CUDA_R_32F) return multiply_range<float>(as<float>(alpha), a, b, as<float>(beta), c, first, end);
  multiply_range<double>(alpha.real(), a, b, beta.real(), c, first, end);
}

// Naming a small matrix takes as long as multiplying it. So without --check, only a range's first member is named, and
// any that is null.
void multiply_members(Work& work, Number alpha, const Factor& a, const Factor& b, Number beta, const Matrix& c,
                      int count) {
  share(work, count, 0.25 * c.rows * c.columns * a.width() * count, [&](int64_t first, int64_t end) {
    const bool is_checked = work.is_checked();
    for (int64_t i = first; i < (is_checked || c.is_list ? end : first + 1); ++i) {
      if (i > first && !is_checked && a.member(i) != nullptr && b.member(i) != nullptr && c.member(i) != nullptr)
        continue;
      take(work, "a", a, i);
      take(work, "b", b, i);
      take(work, scaled_by(beta), "c", c, i);
    }
    multiply_range(alpha, a, b, beta, c, first, end);
  });
}

// All three have the same standard type.
void multiply(Number alpha, const Factor& a, const Factor& b, Number beta, const Matrix& c) {
  if (is_small(a, c)) return multiply_range(alpha, a, b, beta, c, 0, 1);
  fortran(routine::gemm(c.type), a.operation, b.operation, c.rows, c.columns, a.width(), Typed(alpha, c.type), a.first,
          a.ld, b.first, b.ld, Typed(beta, c.type), c.first, c.ld);
}

// Multiplies types that the BLAS lacks, through copies in one that it has. Doubles hold sums of bytes exactly.
class Widened {
 public:
  static constexpr int longest_side = 1024;

  void multiply(Number alpha, const Factor& a, const Factor& b, Number beta, const Matrix& c) {
    constexpr int64_t step = 512;
    const cudaDataType type = c.type == CUDA_R_32I ? CUDA_R_64F : CUDA_R_32F;
    const Matrix sum = beta == 0.0 && c.type != type ? c_.matrix(type, c.rows, c.columns) : c_.as(type, c);
    for (int64_t l = 0; l == 0 || l < a.width(); l += step) {
      const auto depth = static_cast<int>(std::min(step, a.width() - l));
      const Factor left(a_.as(type, block(a, 0, l, c.rows, depth)), a.operation);
      const Factor right(b_.as(type, block(b, l, 0, depth, c.columns)), b.operation);
      cublas::multiply(alpha, left, right, l == 0 ? beta : 1, sum);
    }
    convert(sum, c);
  }

 private:
  Buffer a_, b_, c_;
};

struct Tiling {
  Cut rows;
  Cut columns;
};

// At most `parts` tiles, of the shape that finishes first. The BLAS copies each tile's rows of a and columns of b, so
// a tile costs its edges as well as its area.
Tiling tile(const Matrix& c, int64_t parts) {
  constexpr int64_t cost_of_edge = 32;
  const auto cost = [](const Tiling& tiling) {
    const int64_t height = tiling.rows.size(0), width = tiling.columns.size(0);
    return height * width + cost_of_edge * (height + width);
  };
  Tiling best = {{c.rows, 1}, {c.columns, parts}};
  for (int64_t down = 2; down <= parts; ++down) {
    const Tiling other = {{c.rows, down}, {c.columns, parts / down}};
    if (cost(other) < cost(best)) best = other;
  }
  return best;
}

// Divides each piece until it is no longer than `longest`.
Cut refined(const Cut& cut, int64_t longest) {
  return {static_cast<int>(cut.total), cut.pieces * ((cut.length + longest - 1) / longest)};
}

// A factor with no columns, or no rows, for a product that must not read the real one.
Factor nothing(const Matrix& c, cudaDataType type, int height, int width) {
  return {{{c.first, type}, height, width, std::max(height, 1)}, CUBLAS_OP_N};
}

// The same matrix as the second factor of a rank-k update.
Factor mirrored(const Factor& a, Shape shape) {
  if (a.is_transposed()) return {a, CUBLAS_OP_N};
  return {a, shape == Shape::hermitian ? CUBLAS_OP_C : CUBLAS_OP_T};
}

Matrix with_triangle_of(const Matrix& c, Matrix square) {
  (c.fill == CUBLAS_FILL_MODE_UPPER ? square.below : square.above) = 0;
  return square;
}

}  // namespace

void backend::gemm(const Context& context, const Array& alpha, const Factor& a, const Factor& b, const Array& beta,
                   const Matrix& c, int count) {
  queue_scaled(context, alpha, beta, [=](Work& work, Number factor, Number kept) {
    const int k = factor == 0.0 ? 0 : a.width();
    if (k == 0 && kept == 1.0) return;
    if (k > 0 && is_standard(a.type) && is_small(a, c)) return multiply_members(work, factor, a, b, kept, c, count);
    const double cost = 1.0 * c.rows * c.columns * (k + 1);
    // Members are cut too, until there are enough tiles to load the threads evenly.
    const int64_t threads = parts_for(work, cost / 4);
    Tiling tiling = tile(c, count == 1 ? threads : std::min(threads, (4 * threads + count - 1) / count));
    const bool is_plain = is_standard(a.type);
    if (!is_plain)
      tiling = {refined(tiling.rows, Widened::longest_side), refined(tiling.columns, Widened::longest_side)};
    const int64_t down = tiling.rows.pieces, tiles = down * tiling.columns.pieces;
    share(work, count * tiles, cost * count, [&](int64_t first, int64_t end) {
      Widened widened;
      const auto compute = [&](const Factor& left, const Factor& right, const Matrix& sum) {
        if (is_plain) return multiply(k == 0 ? 0 : factor, left, right, kept, sum);
        widened.multiply(k == 0 ? 0 : factor, left, right, kept, sum);
      };
      for (int64_t unit = first; unit < end; ++unit) {
        const int64_t member = unit / tiles, i = unit % down, j = unit % tiles / down;
        const int64_t row = tiling.rows.first(i), column = tiling.columns.first(j);
        const int m = tiling.rows.size(i), n = tiling.columns.size(j);
        const Matrix sum = take(work, scaled_by(kept), "c", block(member_of(work, "c", c, member), row, column, m, n));
        if (k == 0)
          compute(nothing(sum, a.type, m, 0), nothing(sum, a.type, 0, n), sum);
        else
          compute(take(work, "a", block(member_of(work, "a", a, member), row, 0, m, k)),
                  take(work, "b", block(member_of(work, "b", b, member), 0, column, k, n)), sum);
      }
    });
  });
}

void backend::update(const Context& context, Terms terms, const Array& alpha, const Factor& a, const Factor& b,
                     const Array& beta, const Matrix& c) {
  queue_scaled(context, alpha, beta, [=](Work& work, Number factor, Number kept) {
    const int n = c.rows, k = factor == 0.0 ? 0 : a.width();
    if (k == 0 && kept == 1.0) return;
    if (k > 0) take(work, "a", a);
    if (k > 0 && terms != Terms::square) take(work, "b", b);
    take(work, scaled_by(kept), "c", c);
    const bool is_hermitian = c.shape == Shape::hermitian;
    const auto compute = [&](int64_t row, int64_t column, const Matrix& sum) {
      const auto add = [&](Number scale, const Factor& left, const Factor& right, Number old) {
        multiply(scale, block(left, row, 0, sum.rows, k), mirrored(block(right, column, 0, sum.columns, k), c.shape),
                 old, sum);
      };
      add(factor, a, b, kept);
      if (terms == Terms::two) add(conjugated(factor, is_hermitian), b, a, 1);
    };
    const Cut cut(n, std::min(n / 64, std::max(n / 512, 16)));
    share(work, cut.pieces * cut.pieces, 0.5 * n * n * k, [&](int64_t first, int64_t end) {
      Buffer buffer;
      for (int64_t unit = first; unit < end; ++unit) {
        const int64_t i = unit % cut.pieces, j = unit / cut.pieces;
        if (c.fill == CUBLAS_FILL_MODE_UPPER ? i > j : i < j) continue;
        const Matrix sum = block(c, cut.first(i), cut.first(j), cut.size(i), cut.size(j));
        if (i != j) {
          compute(cut.first(i), cut.first(j), sum);
          continue;
        }
        // A tile on the diagonal is computed whole in a copy, since its other triangle must stay as it is.
        const Matrix square = buffer.matrix(c.type, sum.rows, sum.rows);
        set_zero(square);
        convert(with_triangle_of(c, sum), with_triangle_of(c, square));
        compute(cut.first(i), cut.first(j), square);
        for (int d = 0; is_hermitian && d < square.rows; ++d) store(square.element(d, d), real_of(c.type), 1, 0);
        convert(with_triangle_of(c, square), with_triangle_of(c, sum));
      }
    });
  });
}

}  // namespace lockstep::detail::cublas
