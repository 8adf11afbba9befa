#include "edits.hpp"

namespace lockstep::detail::dialect {

void Edits::move(Range range, size_t before) {
  if (range.begin >= range.end || edits_[range.begin].moved_end != 0) return;
  edits_[range.begin].moved_end = range.end;
  edits_[before].inserted.push_back({"", range});
}

void Edits::erase(Range range) {
  for (size_t i = range.begin; i < range.end; ++i) edits_[i].is_erased = true;
}

void Edits::replace(size_t index, std::string text) {
  edits_[index].is_erased = true;
  edits_[index].replacement = std::move(text);
}

void Edits::apply(Range range, const Output& output, bool is_moved) const {
  auto next = edits_.lower_bound(range.begin);
  for (size_t i = range.begin; i < range.end; ++i) {
    if (next == edits_.end() || next->first != i) {
      output(i, {});
      continue;
    }
    const Edit& edit = next->second;
    // What was put before a moved range stays behind.
    if (!is_moved || i != range.begin) {
      for (const Insertion& insertion : edit.inserted) {
        insertion.text.empty() ? apply(insertion.moved, output, true) : output(i, insertion.text);
      }
      if (edit.moved_end != 0) {
        i = edit.moved_end - 1;
        next = edits_.upper_bound(i);
        continue;
      }
    }
    if (!edit.is_erased || !edit.replacement.empty()) output(i, edit.replacement);
    ++next;
  }
}

}  // namespace lockstep::detail::dialect
