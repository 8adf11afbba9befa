#include "pattern.hpp"

#include <atomic>
#include <numeric>

namespace lockstep::detail::cusparse::backend {
namespace {

template <class Index>
bool descends_between(const void* array, int64_t first, int64_t end) {
  const Index* indices = static_cast<const Index*>(array);
  int is_found = 0;
  for (int64_t at = first; at < end; ++at) is_found |= indices[at] > indices[at + 1];
  return is_found != 0;
}

bool descends(Work& work, const Indices& indices, int64_t count) {
  std::atomic<bool> is_found{false};
  share_evenly(work, std::max<int64_t>(count - 1, 0), 1, [&](int64_t first, int64_t end) {
    if ((indices.is_wide ? descends_between<int64_t> : descends_between<int32_t>)(indices.first, first, end))
      is_found = true;
  });
  return is_found;
}

}  // namespace

void accumulate(std::vector<int64_t>& offsets) { std::partial_sum(offsets.begin(), offsets.end(), offsets.begin()); }

void write_offsets(Work& work, const char* argument, const std::vector<int64_t>& offsets, const Sparse& to) {
  const Indices written = offsets_of(to);
  work.writes(argument, written.bytes(0, offsets.size()));
  for (size_t row = 0; row < offsets.size(); ++row) written.set(row, offsets[row]);
}

// A stable counting sort. `visit` calls its argument with the group, the new column and the position of each entry.
template <class Visit>
void Pattern::regroup(int64_t groups, const Visit& visit) {
  std::vector<int64_t> offsets(groups + 1);
  visit([&](int64_t group, int64_t, int64_t) { ++offsets[group + 1]; });
  accumulate(offsets);
  std::vector<int64_t> next = offsets;
  std::vector<int64_t> columns(offsets.back());
  std::vector<int64_t> positions(offsets.back());
  visit([&](int64_t group, int64_t column, int64_t position) {
    const int64_t entry = next[group]++;
    columns[entry] = column;
    positions[entry] = position;
  });
  own_offsets_ = std::move(offsets);
  own_columns_ = std::move(columns);
  positions_ = std::move(positions);
  offsets_ = {own_offsets_.data(), true, 0};
  columns_.indices = {own_columns_.data(), true, 0};
  rows_ = groups;
}

Pattern::Pattern(Work& work, const char* argument, const Sparse& a, Reading reading)
    : work_(work), rows_(a.rows), offsets_(offsets_of(a)), columns_{indices_of(a), a.columns, &work, argument} {
  const CheckedIndices row_indices{offsets_, a.rows, &work, argument};
  bool is_in_order = true;
  if (a.is_coordinates || a.nnz == 0) {
    // A matrix without entries need not have offsets.
    work.reads(argument, offsets_.bytes(0, a.nnz));
    is_in_order = find_offsets(row_indices, a.nnz);
    end_position_ = a.nnz;
  } else {
    work.reads(argument, offsets_.bytes(0, a.rows + 1));
    check_offsets(a.nnz);
    first_position_ = begin(0);
    end_position_ = begin(rows_);
  }
  const bool has_columns = reading != Reading::rows_only;
  if (has_columns) work.reads(argument, columns_.indices.bytes(first_position_, end_position_));
  if (!is_in_order) {
    regroup(a.rows, [&](const auto& place) {
      for (int64_t at = 0; at < a.nnz; ++at) place(row_indices[at], has_columns ? columns_[at] : 0, at);
    });
  }
  if (reading != Reading::transposed) return;
  regroup(a.columns, [&](const auto& place) {
    for (int64_t row = 0; row < rows_; ++row) {
      for (int64_t entry = begin(row); entry < begin(row + 1); ++entry) place(columns_[entry], row, position(entry));
    }
  });
  columns_.limit = a.rows;
}

void Pattern::check_offsets(int64_t nnz) {
  const char* argument = columns_.argument;
  if (begin(0) < 0 || begin(rows_) > nnz) work_.fail(argument, "offsets that lead outside its entries");
  if (descends(work_, offsets_, rows_ + 1)) work_.fail(argument, "offsets that descend");
}

// Returns false if the row indices do not ascend.
bool Pattern::find_offsets(const CheckedIndices& row_indices, int64_t nnz) {
  if (descends(work_, row_indices.indices, nnz)) return false;
  own_offsets_.assign(rows_ + 1, nnz);
  offsets_ = {own_offsets_.data(), true, 0};
  share_evenly(work_, nnz, 1, [&](int64_t first, int64_t end) {
    const CheckedIndices rows = row_indices;
    int64_t row = first == 0 ? -1 : rows[first - 1];
    for (int64_t at = first; at < end; ++at) {
      for (const int64_t reached = rows[at]; row < reached;) own_offsets_[++row] = at;
    }
  });
  return true;
}

Rows Pattern::bytes_of_values(const Dense& values) const {
  const size_t size = size_of(values.type);
  return {values.first == nullptr ? nullptr : advance(values.first, first_position_, size),
          (end_position_ - first_position_) * size};
}

void Pattern::share(int64_t cost, Part part) const {
  const auto weight_before = [&](int64_t row) { return begin(row) - begin(0) + row; };
  const int64_t weight = weight_before(rows_);
  const int64_t pieces = pieces_for(work_, static_cast<double>(weight) * cost);
  const auto first_row = [&](int64_t piece) {
    if (piece == 0 || piece == pieces) return piece == 0 ? 0 : rows_;
    const auto wanted = static_cast<int64_t>(static_cast<double>(weight) * piece / pieces);
    int64_t low = 0;
    for (int64_t high = rows_; low < high;) {
      const int64_t middle = low + (high - low) / 2;
      if (weight_before(middle) < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  };
  work_.share(pieces, [&](int64_t first, int64_t end) { part(first_row(first), first_row(end)); });
}

template <class T>
Entries<T>::Entries(Work& work, const Pattern& pattern, const Sparse& a) : first_(static_cast<const T*>(a.values)) {
  const Dense values = a.entries();
  work.reads(pattern.columns().argument, pattern.bytes_of_values(values));
  if (a.type == type_of<T> && !a.is_conjugate && !pattern.is_reordered()) return;
  copy_ = scratch<T>(a.nnz);
  first_ = copy_.get();
  pattern.share(1, [&](int64_t first, int64_t end) {
    for (int64_t entry = pattern.begin(first); entry < pattern.begin(end); ++entry)
      copy_[entry] = load<T>(values, pattern.position(entry));
  });
}

template class Entries<float>;
template class Entries<double>;
template class Entries<Complex<float>>;
template class Entries<Complex<double>>;

}  // namespace lockstep::detail::cusparse::backend
