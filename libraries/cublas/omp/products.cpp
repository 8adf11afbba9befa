// gemm and the rank-k updates. The result is cut into tiles, and one thread's BLAS computes each.
#include "access.hpp"
#include "fortran.hpp"
#include "small_product.hpp"

namespace lockstep::detail::cublas {
namespace {

SmallFactor small(const Factor& a) {
  return a.is_transposed() ? SmallFactor{a.first, a.ld, 1} : SmallFactor{a.first, 1, a.ld};
}

// All three have the same standard type.
void multiply(Number alpha, const Factor& a, const Factor& b, Number beta, const Matrix& c) {
  const int m = c.rows, n = c.columns, k = a.width();
  if (is_complex(c.type) || std::max({m, n, k}) > small_order) {
    fortran(routine::gemm(c.type), a.operation, b.operation, m, n, k, Typed(alpha, c.type), a.first, a.ld, b.first,
            b.ld, Typed(beta, c.type), c.first, c.ld);
  } else if (c.type == CUDA_R_32F) {
    multiply_small(m, n, k, as<float>(alpha), small(a), small(b), as<float>(beta), static_cast<float*>(c.first), c.ld);
  } else {
    multiply_small(m, n, k, alpha.real(), small(a), small(b), beta.real(), static_cast<double*>(c.first), c.ld);
  }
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

// Multiplies each piece until it is no longer than `longest`.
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
  queue(context.stream, [=, get_alpha = Scalar(context, "alpha", alpha),
                         get_beta = Scalar(context, "beta", beta)](Work& work) {
    const Number factor = get_alpha(work), kept = get_beta(work);
    const int k = factor == 0.0 ? 0 : a.width();
    if (k == 0 && kept == 1.0) return;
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
        if (tiles == 1 && k > 0) {
          compute(take(work, "a", a, unit), take(work, "b", b, unit), take(work, scaled_by(kept), "c", c, unit));
          continue;
        }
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
  queue(context.stream,
        [=, get_alpha = Scalar(context, "alpha", alpha), get_beta = Scalar(context, "beta", beta)](Work& work) {
          const Number factor = get_alpha(work), kept = get_beta(work);
          const int n = c.rows, k = factor == 0.0 ? 0 : a.width();
          if (k == 0 && kept == 1.0) return;
          if (k > 0) take(work, "a", a);
          if (k > 0 && terms != Terms::square) take(work, "b", b);
          take(work, scaled_by(kept), "c", c);
          const bool is_hermitian = c.shape == Shape::hermitian;
          const auto compute = [&](int64_t row, int64_t column, const Matrix& sum) {
            const auto add = [&](Number scale, const Factor& left, const Factor& right, Number old) {
              multiply(scale, block(left, row, 0, sum.rows, k),
                       mirrored(block(right, column, 0, sum.columns, k), c.shape), old, sum);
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
