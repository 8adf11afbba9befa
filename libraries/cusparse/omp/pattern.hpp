// Where a sparse matrix has its entries, row by row, whatever its format. No index is used before it is checked.
#pragma once

#include <vector>

#include "numbers.hpp"

namespace lockstep::detail::cusparse::backend {

// An array of offsets or indices. Its values are given and taken as if they counted from zero.
struct Indices {
  void* first;
  bool is_wide;
  int base;

  int64_t operator[](int64_t at) const {
    const uint64_t stored = is_wide ? static_cast<int64_t*>(first)[at] : static_cast<int32_t*>(first)[at];
    return stored - base;
  }

  void set(int64_t at, int64_t value) const {
    if (is_wide) {
      static_cast<int64_t*>(first)[at] = value + base;
    } else {
      static_cast<int32_t*>(first)[at] = value + base;
    }
  }

  Rows bytes(int64_t begin, int64_t end) const {
    const size_t size = is_wide ? 8 : 4;
    return {first == nullptr ? nullptr : advance(first, begin, size), (end - begin) * size};
  }
};

inline Indices offsets_of(const Sparse& a) { return {a.offsets, a.is_wide, a.base}; }
inline Indices indices_of(const Sparse& a) { return {a.indices, a.is_wide, a.base}; }

// Indices that must be below `limit`. Any other fails the device.
struct CheckedIndices {
  Indices indices;
  int64_t limit;
  Work* work;
  const char* argument;

  int64_t operator[](int64_t at) const {
    const int64_t index = indices[at];
    if (static_cast<uint64_t>(index) >= static_cast<uint64_t>(limit)) work->fail(argument, "an index out of range");
    return index;
  }
};

// Turns counts, which follow a zero, into offsets.
void accumulate(std::vector<int64_t>& offsets);
void write_offsets(Work& work, const char* argument, const std::vector<int64_t>& offsets, const Sparse& to);

class Pattern {
 public:
  enum class Reading {
    as_stored,
    transposed,  // Its rows are the stored columns, and the indices in each ascend.
    rows_only,   // The matrix has no column indices.
  };

  Pattern(Work& work, const char* argument, const Sparse& a, Reading reading = Reading::as_stored);
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;

  int64_t rows() const { return rows_; }
  // The entries of a row are numbered from begin(row) to begin(row + 1).
  int64_t begin(int64_t row) const { return offsets_[row]; }
  const CheckedIndices& columns() const { return columns_; }

  // Where an entry lies in the program's arrays.
  int64_t position(int64_t entry) const { return is_reordered() ? positions_[entry] : entry; }
  bool is_reordered() const { return !positions_.empty(); }

  // Those of the matrix's values that its rows cover.
  Rows bytes_of_values(const Dense& values) const;

  // Shares the rows so that each part has about as many entries. Every entry and every row has that cost.
  void share(int64_t cost, Part part) const;

 private:
  void check_offsets(int64_t nnz);
  bool find_offsets(const CheckedIndices& row_indices, int64_t nnz);
  template <class Visit>
  void regroup(int64_t groups, const Visit& visit);

  Work& work_;
  int64_t rows_;
  Indices offsets_;
  CheckedIndices columns_;
  int64_t first_position_ = 0;
  int64_t end_position_ = 0;
  std::vector<int64_t> own_offsets_;
  std::vector<int64_t> own_columns_;
  std::vector<int64_t> positions_;
};

inline Pattern::Reading as_applied(const Sparse& a) {
  return a.is_transposed ? Pattern::Reading::transposed : Pattern::Reading::as_stored;
}

// A matrix's values as type T, by the numbers of its pattern's entries. They are copied only if they are not stored so.
template <class T>
class Entries {
 public:
  Entries(Work& work, const Pattern& pattern, const Sparse& a);

  const T* data() const { return first_; }

 private:
  std::unique_ptr<T[]> copy_;
  const T* first_;
};

}  // namespace lockstep::detail::cusparse::backend
