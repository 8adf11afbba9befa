// Batched LU and QR. One thread's LAPACK handles each member.
#include <climits>
#include <numeric>

#include "access.hpp"
#include "fortran.hpp"

namespace lockstep::detail::cublas {
namespace {

// What LAPACK needs for one member. It serves all that a thread handles in a row.
class Workspace {
 public:
  explicit Workspace(const Matrix& a)
      : in_place_(a.rows),
        length_(static_cast<int>(std::min<int64_t>(int64_t{64} * a.columns, INT_MAX))),
        type_(a.type) {
    std::iota(in_place_.begin(), in_place_.end(), 1);
  }

  // Pivots outside the matrix would send LAPACK outside it too.
  const int* pivots(Work& work, const int* batch, int64_t member) const {
    if (batch == nullptr) return in_place_.data();
    const auto n = static_cast<int>(in_place_.size());
    const int* first = batch + member * n;
    work.reads("pivots", elements(first, n));
    if (std::any_of(first, first + n, [=](int row) { return row < 1 || row > n; }))
      work.fail("pivots", "a row outside the matrix");
    return first;
  }

  Matrix with_room(const Matrix& sides) { return sides_.with_room(sides); }

  // For the routines that end with a workspace, its length and a status.
  template <class... Arguments>
  int call(Routine* called, const Arguments&... arguments) {
    int info = 0;
    fortran(called, arguments..., buffer_.matrix(type_, length_, 1).first, length_, &info);
    return info;
  }

 private:
  std::vector<int> in_place_;
  int length_;
  cudaDataType type_;
  Buffer buffer_, sides_;
};

// `body` returns the member's status, which goes to `info` if there is one.
void queue_members(const Context& context, const Matrix& a, int* info, int count,
                   const std::function<int(Work&, Workspace&, int64_t)>& body) {
  queue(context.stream, [=](Work& work) {
    if (info != nullptr) work.writes("info", elements(info, count));
    share(work, count, 1.0 * a.rows * a.columns * a.columns * count, [&](int64_t first, int64_t end) {
      Workspace space(a);
      for (int64_t member = first; member < end; ++member) {
        const int status = body(work, space, member);
        if (info != nullptr) info[member] = status;
      }
    });
  });
}

int factorize(const Matrix& a, int* pivots) {
  int info = 0;
  fortran(routine::getrf(a.type), a.rows, a.rows, a.first, a.ld, pivots, &info);
  return info;
}

// LAPACK has no LU without pivoting.
int factorize_in_order(const Matrix& a) {
  int info = 0;
  with_type(a.type, [&](auto zero) {
    const auto column = [&](int64_t j) { return static_cast<decltype(zero)*>(a.element(0, j)); };
    for (int k = 0; k < a.rows; ++k) {
      auto* lower = column(k);
      if (lower[k] == zero) {
        if (info == 0) info = k + 1;
        continue;
      }
      for (int i = k + 1; i < a.rows; ++i) lower[i] /= lower[k];
      for (int j = k + 1; j < a.rows; ++j) {
        auto* rest = column(j);
        const auto upper = rest[k];
        for (int i = k + 1; i < a.rows; ++i) rest[i] -= lower[i] * upper;
      }
    }
  });
  return info;
}

Matrix copy_of_member(Work& work, const Matrix& a, const Matrix& c, int64_t member) {
  const Matrix from = take(work, Use::reads, "a", a, member), to = take(work, Use::writes, "c", c, member);
  convert(from, to);
  return to;
}

}  // namespace

void backend::getrf(const Context& context, const Matrix& a, int* pivots, int* info, int count) {
  queue_members(context, a, info, count, [=](Work& work, Workspace&, int64_t member) {
    const Matrix matrix = take(work, Use::updates, "a", a, member);
    if (pivots == nullptr) return factorize_in_order(matrix);
    work.writes("pivots", elements(pivots + member * a.rows, a.rows));
    return factorize(matrix, pivots + member * a.rows);
  });
}

void backend::getrs(const Context& context, const Factor& a, const int* pivots, const Matrix& b, int count) {
  queue_members(context, a, nullptr, count, [=](Work& work, Workspace& space, int64_t member) {
    int info = 0;
    const Matrix sides = take(work, Use::updates, "b", b, member), solution = space.with_room(sides);
    fortran(routine::getrs(a.type), a.operation, a.rows, b.columns, take(work, "a", a, member).first, a.ld,
            space.pivots(work, pivots, member), solution.first, solution.ld, &info);
    convert(solution, sides);
    return info;
  });
}

void backend::getri(const Context& context, const Matrix& a, const int* pivots, const Matrix& c, int* info, int count) {
  queue_members(context, a, info, count, [=](Work& work, Workspace& space, int64_t member) {
    return space.call(routine::getri(c.type), c.rows, copy_of_member(work, a, c, member).first, c.ld,
                      space.pivots(work, pivots, member));
  });
}

void backend::matinv(const Context& context, const Matrix& a, const Matrix& c, int* info, int count) {
  queue_members(context, a, info, count, [=](Work& work, Workspace& space, int64_t member) {
    const Matrix inverse = copy_of_member(work, a, c, member);
    std::vector<int> pivots(c.rows);
    const int status = factorize(inverse, pivots.data());
    return status != 0 ? status : space.call(routine::getri(c.type), c.rows, inverse.first, c.ld, pivots.data());
  });
}

void backend::geqrf(const Context& context, const Matrix& a, const Array& tau, int count) {
  queue_members(context, a, nullptr, count, [=](Work& work, Workspace& space, int64_t member) {
    const Vector scales = take(work, Use::writes, "tau", Vector(tau, std::min(a.rows, a.columns), 1), member);
    return space.call(routine::geqrf(a.type), a.rows, a.columns, take(work, Use::updates, "a", a, member).first, a.ld,
                      scales.first);
  });
}

void backend::gels(const Context& context, const Matrix& a, const Matrix& c, int* info, int count) {
  // The workspace must suit the wider of the two matrices.
  const Matrix widest(a, a.rows, std::max(a.columns, c.columns), a.ld);
  queue_members(context, widest, info, count, [=](Work& work, Workspace& space, int64_t member) {
    const Matrix system = take(work, Use::updates, "a", a, member), sides = take(work, Use::updates, "c", c, member);
    const Matrix solution = space.with_room(sides);
    const int status = space.call(routine::gels(a.type), CUBLAS_OP_N, a.rows, a.columns, c.columns, system.first, a.ld,
                                  solution.first, solution.ld);
    convert(solution, sides);
    // LAPACK reports no fault for a matrix that is all zero.
    return read_number(system.first, a.type) == 0.0 ? 1 : status;
  });
}

}  // namespace lockstep::detail::cublas
