// Conversions between formats, and sorting.
#include <numeric>

#include "pattern.hpp"

namespace lockstep::detail::cusparse::backend {
namespace {

// Calls `visit` with the row and column of each element of those rows that is not zero, in the order of memory.
template <class Visit>
void for_nonzeros(const Dense& a, int64_t first, int64_t end, const Visit& visit) {
  const auto scan = [&](const auto& is_nonzero) {
    const bool is_by_row = a.is_row_major();
    const int64_t step = is_by_row ? a.row_step : a.column_step;
    const int64_t last = is_by_row ? a.columns : end;
    for (int64_t line = is_by_row ? first : 0; line < (is_by_row ? end : a.columns); ++line) {
      for (int64_t at = is_by_row ? 0 : first; at < last;) {
        // Most blocks are all zero, which a vectorized loop finds out.
        constexpr int block = 32;
        int found = at + block > last;
        if (found == 0) {
          for (int i = 0; i < block; ++i) found |= is_nonzero(line * step + at + i);
        }
        const int64_t block_end = std::min(at + block, last);
        for (; found != 0 && at < block_end; ++at) {
          if (is_nonzero(line * step + at)) visit(is_by_row ? line : at, is_by_row ? at : line);
        }
        at = block_end;
      }
    }
  };
  if (a.type == CUDA_R_32F)
    return scan([values = static_cast<float*>(a.first)](int64_t at) { return values[at] != 0; });
  if (a.type == CUDA_R_64F)
    return scan([values = static_cast<double*>(a.first)](int64_t at) { return values[at] != 0; });
  scan([&](int64_t at) {
    const double2 value = load_any(a.type, a.first, at);
    return value.x != 0 || value.y != 0;
  });
}

std::vector<int64_t> offsets_of_nonzeros(Work& work, const Dense& a) {
  work.reads("a", bytes_of(a));
  std::vector<int64_t> offsets(a.rows + 1);
  share_evenly(work, a.rows, a.columns, [&](int64_t first, int64_t end) {
    for_nonzeros(a, first, end, [&](int64_t row, int64_t) { ++offsets[row + 1]; });
  });
  accumulate(offsets);
  return offsets;
}

std::vector<int64_t> offsets_in(const Pattern& pattern) {
  std::vector<int64_t> offsets(pattern.rows() + 1);
  for (size_t row = 0; row < offsets.size(); ++row) offsets[row] = pattern.begin(row);
  return offsets;
}

}  // namespace

void to_dense(const Context& context, const Sparse& a, const Dense& b) {
  queue(context.stream, [=](Work& work) {
    const Pattern pattern(work, "a", a);
    const Rows lines = bytes_of(b);
    work.reads("a", pattern.bytes_of_values(a.entries()));
    work.writes("b", lines);
    share_evenly(work, lines.count, lines.bytes / 16 + 1, [&](int64_t first, int64_t end) {
      for (int64_t line = first; line < end; ++line) std::memset(advance(b.first, line, lines.pitch), 0, lines.bytes);
    });
    pattern.share(4, [&](int64_t first, int64_t end) {
      const size_t size = size_of(b.type);
      for (int64_t row = first; row < end; ++row) {
        for (int64_t entry = pattern.begin(row); entry < pattern.begin(row + 1); ++entry) {
          const int64_t at = row * b.row_step + pattern.columns()[entry] * b.column_step;
          copy_element(size, b.first, at, a.values, pattern.position(entry));
        }
      }
    });
  });
}

int64_t count_entries(const Context& context, const Dense& a, const Sparse& b) {
  const auto nnz = std::make_shared<int64_t>(0);
  queue_and_wait(context.stream, [=](Work& work) {
    const std::vector<int64_t> offsets = offsets_of_nonzeros(work, a);
    if (!b.is_coordinates) write_offsets(work, "b", offsets, b);
    *nnz = offsets.back();
  });
  return *nnz;
}

void from_dense(const Context& context, const Dense& a, const Sparse& b) {
  queue(context.stream, [=](Work& work) {
    std::vector<int64_t> next = offsets_of_nonzeros(work, a);
    if (next.back() != b.nnz) work.fail("a", "another number of nonzero elements than the analysis found");
    if (b.is_coordinates) {
      work.writes("b", offsets_of(b).bytes(0, b.nnz));
    } else {
      write_offsets(work, "b", next, b);
    }
    work.writes("b", indices_of(b).bytes(0, b.nnz));
    work.writes("b", bytes_of(b.entries()));
    share_evenly(work, a.rows, a.columns, [&, size = size_of(a.type)](int64_t first, int64_t end) {
      for_nonzeros(a, first, end, [&](int64_t row, int64_t column) {
        const int64_t entry = next[row]++;
        if (b.is_coordinates) offsets_of(b).set(entry, row);
        indices_of(b).set(entry, column);
        copy_element(size, b.values, entry, a.first, row * a.row_step + column * a.column_step);
      });
    });
  });
}

void count_by_row(const Context& context, const Dense& a, int* counts, int* total) {
  const bool is_on_device = context.has_device_scalars;
  (is_on_device ? queue : queue_and_wait)(context.stream, [=](Work& work) {
    const std::vector<int64_t> offsets = offsets_of_nonzeros(work, a);
    if (offsets.back() > INT32_MAX) work.fail("a", "more nonzero elements than an int can count");
    work.writes("counts", elements(counts, a.rows));
    for (int64_t row = 0; row < a.rows; ++row) counts[row] = offsets[row + 1] - offsets[row];
    if (is_on_device) work.writes("total", elements(total, 1));
    *total = offsets.back();
  });
}

void transpose(const Context& context, const Sparse& a, const Sparse& b, bool has_values) {
  queue(context.stream, [=](Work& work) {
    const Pattern pattern(work, "indices", a, Pattern::Reading::transposed);
    const int64_t nnz = pattern.begin(b.rows);
    write_offsets(work, "csc_offsets", offsets_in(pattern), b);
    work.writes("csc_indices", indices_of(b).bytes(0, nnz));
    if (has_values) {
      work.reads("values", pattern.bytes_of_values(a.entries()));
      work.writes("csc_values", bytes_of({b.values, b.type, nnz}));
    }
    share_evenly(work, nnz, 2, [&, size = size_of(a.type)](int64_t first, int64_t end) {
      for (int64_t entry = first; entry < end; ++entry) {
        indices_of(b).set(entry, pattern.columns()[entry]);
        if (has_values) copy_element(size, b.values, entry, a.values, pattern.position(entry));
      }
    });
  });
}

void convert_rows(const Context& context, const Sparse& a, const Sparse& b) {
  queue(context.stream, [=](Work& work) {
    const Pattern pattern(work, a.is_coordinates ? "row_indices" : "offsets", a, Pattern::Reading::rows_only);
    if (a.is_coordinates) return write_offsets(work, "offsets", offsets_in(pattern), b);
    work.writes("row_indices", offsets_of(b).bytes(pattern.begin(0), pattern.begin(a.rows)));
    pattern.share(1, [&](int64_t first, int64_t end) {
      for (int64_t row = first; row < end; ++row) {
        for (int64_t entry = pattern.begin(row); entry < pattern.begin(row + 1); ++entry) offsets_of(b).set(entry, row);
      }
    });
  });
}

void make_identity(const Context& context, int count, int* permutation) {
  queue(context.stream, [=](Work& work) {
    work.writes("permutation", elements(permutation, count));
    std::iota(permutation, permutation + count, 0);
  });
}

void sort(const Context& context, const Sparse& a, int* permutation) {
  queue(context.stream, [=](Work& work) {
    const Pattern pattern(work, "indices", a);
    const int64_t begin = pattern.begin(0);
    const int64_t count = pattern.begin(a.rows) - begin;
    work.writes("indices", indices_of(a).bytes(begin, begin + count));
    if (a.is_coordinates) work.writes("indices", offsets_of(a).bytes(0, a.nnz));
    std::vector<int> original;
    if (permutation != nullptr) {
      work.updates("permutation", elements(permutation + begin, count));
      original.assign(permutation + begin, permutation + begin + count);
    }
    pattern.share(16, [&](int64_t first, int64_t end) {
      // A key has the column above the position, so that equal columns keep their order.
      std::vector<uint64_t> keys;
      for (int64_t row = first; row < end; ++row) {
        keys.clear();
        for (int64_t entry = pattern.begin(row); entry < pattern.begin(row + 1); ++entry)
          keys.push_back(pattern.columns()[entry] << 32 | pattern.position(entry));
        std::sort(keys.begin(), keys.end());
        int64_t entry = pattern.begin(row);
        for (const uint64_t key : keys) {
          if (a.is_coordinates) offsets_of(a).set(entry, row);
          if (permutation != nullptr) permutation[entry] = original[static_cast<uint32_t>(key) - begin];
          indices_of(a).set(entry++, key >> 32);
        }
      }
    });
  });
}

}  // namespace lockstep::detail::cusparse::backend
