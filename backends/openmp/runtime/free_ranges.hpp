// A set of free addresses, which joins neighbours and gives out the best fit.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace lockstep::detail::runtime {

class FreeRanges {
 public:
  struct Range {
    uintptr_t begin, end;
    size_t bytes() const { return end - begin; }
  };

  // Gives the range that it has become part of.
  Range add(Range range) {
    if (const auto after = ends_.find(range.end); after != ends_.end()) range.end = erase(after).end;
    if (const auto next = ends_.lower_bound(range.begin);
        next != ends_.begin() && std::prev(next)->second == range.begin) {
      range.begin = erase(std::prev(next)).begin;
    }
    insert(range);
    return range;
  }

  // Whatever the set has of `part`, which is not empty.
  void remove(Range part) {
    for (;;) {
      const auto after = ends_.lower_bound(part.end);
      if (after == ends_.begin() || std::prev(after)->second <= part.begin) return;
      const Range whole = erase(std::prev(after));
      if (whole.end > part.end) insert({part.end, whole.end});
      if (whole.begin <= part.begin) return insert({whole.begin, part.begin});
    }
  }

  std::optional<uintptr_t> take(size_t bytes) {
    const auto fit = by_size_.lower_bound({bytes, 0});
    if (fit == by_size_.end()) return std::nullopt;
    const uintptr_t begin = fit->second;
    remove({begin, begin + bytes});
    return begin;
  }

  std::optional<Range> largest() const {
    if (by_size_.empty()) return std::nullopt;
    const auto [bytes, begin] = *by_size_.rbegin();
    return Range{begin, begin + bytes};
  }

  size_t bytes() const { return bytes_; }

 private:
  using Ends = std::map<uintptr_t, uintptr_t>;

  void insert(Range range) {
    if (range.bytes() == 0) return;
    ends_.emplace(range.begin, range.end);
    by_size_.emplace(range.bytes(), range.begin);
    bytes_ += range.bytes();
  }

  Range erase(Ends::iterator entry) {
    const Range range{entry->first, entry->second};
    ends_.erase(entry);
    by_size_.erase({range.bytes(), range.begin});
    bytes_ -= range.bytes();
    return range;
  }

  Ends ends_;  // By beginning.
  std::set<std::pair<size_t, uintptr_t>> by_size_;
  size_t bytes_ = 0;
};

}  // namespace lockstep::detail::runtime
