// The calls on a sparse vector and a dense one.
#include "pattern.hpp"

namespace lockstep::detail::cusparse::backend {
namespace {

CheckedIndices read_indices(Work& work, const SparseVector& x, const Dense& y) {
  const Indices indices{x.indices, x.is_wide, x.base};
  work.reads("x", indices.bytes(0, x.nnz));
  return {indices, y.rows, &work, "x"};
}

// Names the elements of y that x selects.
void name_selected(Work& work, void (Work::*use)(const char*, const Rows&), const CheckedIndices& indices, int64_t nnz,
                   const Dense& y) {
  if (nnz == 0) return;
  if (!work.is_checked() || y.first == nullptr) return (work.*use)("y", bytes_of(y));
  const size_t size = size_of(y.type);
  for (int64_t at = 0; at < nnz; ++at) (work.*use)("y", {advance(y.first, indices[at], size), size});
}

}  // namespace

void axpby(const Context& context, const Scalar& alpha, const SparseVector& x, const Scalar& beta, const Dense& y) {
  queue(context.stream, [=](Work& work) {
    const CheckedIndices indices = read_indices(work, x, y);
    const Dense values = x.entries();
    work.reads("x", bytes_of(values));
    with_arithmetic(y.type, [&](auto zero) {
      using T = decltype(zero);
      const Output<T> output(work, "y", alpha, beta, y);
      // The selected elements are computed first, so that a narrow type rounds them once.
      const auto selected = scratch<T>(x.nnz);
      share_evenly(work, x.nnz, 2, [&](int64_t first, int64_t end) {
        for (int64_t at = first; at < end; ++at) {
          selected[at] = output.alpha * load<T>(values, at);
          if (!(output.beta == zero)) selected[at] += output.beta * load<T>(y, indices[at]);
        }
      });
      share_evenly(work, output.beta == narrow<T>({1, 0}) ? 0 : y.rows, 1,
                   [y, zero, factor = output.beta](int64_t first, int64_t end) {
                     for (int64_t at = first; at < end; ++at)
                       store(y, at, factor == zero ? zero : factor * load<T>(y, at));
                   });
      share_evenly(work, x.nnz, 1, [&](int64_t first, int64_t end) {
        for (int64_t at = first; at < end; ++at) store(y, indices[at], selected[at]);
      });
    });
  });
}

void gather(const Context& context, const Dense& y, const SparseVector& x) {
  queue(context.stream, [=](Work& work) {
    const CheckedIndices indices = read_indices(work, x, y);
    name_selected(work, &Work::reads, indices, x.nnz, y);
    work.writes("x", bytes_of(x.entries()));
    const size_t size = size_of(y.type);
    // Programs permute an array by gathering it into itself, which works on a GPU while the array is small.
    std::vector<char> original;
    if (x.values == y.first && x.nnz > 0) {
      const char* first = static_cast<const char*>(y.first);
      original.assign(first, first + y.rows * size);
    }
    const void* source = original.empty() ? y.first : original.data();
    share_evenly(work, x.nnz, 1, [&](int64_t first, int64_t end) {
      for (int64_t at = first; at < end; ++at) copy_element(size, x.values, at, source, indices[at]);
    });
  });
}

void scatter(const Context& context, const SparseVector& x, const Dense& y) {
  queue(context.stream, [=](Work& work) {
    const CheckedIndices indices = read_indices(work, x, y);
    work.reads("x", bytes_of(x.entries()));
    name_selected(work, &Work::writes, indices, x.nnz, y);
    const size_t size = size_of(y.type);
    share_evenly(work, x.nnz, 1, [&](int64_t first, int64_t end) {
      for (int64_t at = first; at < end; ++at) copy_element(size, y.first, indices[at], x.values, at);
    });
  });
}

void rotate(const Context& context, const Scalar& c, const Scalar& s, const SparseVector& x, const Dense& y) {
  queue(context.stream, [=](Work& work) {
    const CheckedIndices indices = read_indices(work, x, y);
    const Dense values = x.entries();
    work.updates("x", bytes_of(values));
    name_selected(work, &Work::updates, indices, x.nnz, y);
    with_arithmetic(y.type, [&](auto zero) {
      using T = decltype(zero);
      const T cosine = narrow<T>(read_scalar(work, "c", c));
      const T sine = narrow<T>(read_scalar(work, "s", s));
      share_evenly(work, x.nnz, 4, [&](int64_t first, int64_t end) {
        for (int64_t at = first; at < end; ++at) {
          const T of_x = load<T>(values, at);
          const T of_y = load<T>(y, indices[at]);
          store(values, at, cosine * of_x + sine * of_y);
          store(y, indices[at], cosine * of_y - sine * of_x);
        }
      });
    });
  });
}

void dot(const Context& context, bool conjugates, const SparseVector& x, const Dense& y, const Dense& result) {
  const bool is_on_device = context.has_device_scalars;
  (is_on_device ? queue : queue_and_wait)(context.stream, [=](Work& work) {
    const CheckedIndices indices = read_indices(work, x, y);
    Dense values = x.entries();
    values.is_conjugate = conjugates;
    work.reads("x", bytes_of(values));
    name_selected(work, &Work::reads, indices, x.nnz, y);
    if (is_on_device) work.writes("result", bytes_of(result));
    with_arithmetic(result.type, [&](auto total) {
      using T = decltype(total);
      // The blocks have a fixed length, so the sum does not depend on the number of threads.
      constexpr int64_t length = 1024;
      const int64_t blocks = (x.nnz + length - 1) / length;
      const auto sums = scratch<T>(blocks);
      share_evenly(work, blocks, length, [&](int64_t first, int64_t end) {
        for (int64_t block = first; block < end; ++block) {
          T sum{};
          for (int64_t at = block * length; at < std::min((block + 1) * length, x.nnz); ++at)
            sum += load<T>(values, at) * load<T>(y, indices[at]);
          sums[block] = sum;
        }
      });
      for (int64_t block = 0; block < blocks; ++block) total += sums[block];
      store(result, 0, total);
    });
  });
}

}  // namespace lockstep::detail::cusparse::backend
