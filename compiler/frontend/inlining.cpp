#include "inlining.hpp"

#include <algorithm>
#include <set>

namespace lockstep::detail::frontend {

// Calls are known by their spelling alone. A name that an inlined body has used may be a recursion, and is left alone.
void force_inlining(Source& source) {
  std::set<std::string_view> inlined{"__activemask", "in_kernel"}, called;
  for (size_t i = 0; i < source.size(); ++i) {
    if (source[i] != "__device__") continue;
    std::optional<size_t> name;
    size_t open = i;
    while (open < source.size() && !source.is_one_of(open, {"{", ";", "="})) {
      if (!name && source[open] == "(") name = open - 1;
      open = std::max(source.skip(open), skip_attribute(source, open));
    }
    if (source[open] != "{" || !name || name == i) continue;

    const size_t close = source.partner(open);
    bool needs_it = false, forbids_it = called.count(source[*name]) != 0;
    for (size_t j = open; j < close; ++j) {
      if (!source.is_one_of(j + 1, {"(", "<"})) continue;
      needs_it |= inlined.count(source[j]) != 0;
      forbids_it |= source[j] == source[*name];
    }
    if (!needs_it) continue;
    for (size_t j = declaration_begin(source, i); j < open; ++j) {
      forbids_it |= source.is_one_of(j, {"__noinline__", "noinline"}) || (source[j] == "..." && source[j - 1] == ",");
    }
    if (forbids_it) continue;
    source.insert_before(i, " __attribute__((always_inline)) ");
    inlined.insert(source[*name]);
    for (size_t j = open; j < close; ++j) {
      if (source.is_one_of(j + 1, {"(", "<"})) called.insert(source[j]);
    }
  }
}

}  // namespace lockstep::detail::frontend
