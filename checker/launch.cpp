#include "launch.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "backends/common/frontend/check.hpp"
#include "backends/openmp/runtime/lifetime.hpp"
#include "backends/openmp/runtime/peers.hpp"

namespace lockstep::detail::checker {
namespace {

constexpr Stamp stamp_limit = Stamp{1} << stamp_bits;
constexpr Stamp stamps_per_trim = 1 << 20;

alignas(64) std::atomic<Stamp> next_stamp{1};
alignas(64) std::atomic<uint64_t> launches{0};

struct Running {
  std::mutex mutex;
  unsigned launches = 0;
  Stamp trimmed = 0;
};

std::vector<const char*> argument_words(const Grid& grid) {
  std::vector<const char*> words(grid.kernel->argument_bytes / sizeof(const char*));
  if (!words.empty()) std::memcpy(static_cast<void*>(words.data()), grid.arguments, words.size() * sizeof(const char*));
  return words;
}

void assume_written(const std::vector<const char*>& words) {
  for (const char* word : words) {
    Region* const region = arena.holds(word) ? arena.owner(word) : nullptr;
    if (region != nullptr && !region->is_shared()) region->is_all_written = true;
  }
}

std::string coordinates(uint64_t index, dim3 extent) {
  return "(" + std::to_string(index % extent.x) + ", " + std::to_string(index / extent.x % extent.y) + ", " +
         std::to_string(index / extent.x / extent.y) + ")";
}

}  // namespace

std::atomic<Owner>* stamp_owners = nullptr;

bool open_stamps() {
  stamp_owners = static_cast<std::atomic<Owner>*>(reserve(stamp_limit * sizeof(Owner)));
  return stamp_owners != nullptr;
}

Stamp new_stamp(Owner owner) {
  const Stamp stamp = next_stamp.fetch_add(1, std::memory_order_relaxed);
  if (stamp >= stamp_limit) {
    std::fputs("lockstep: --check can follow 2^33 blocks, barriers and fences in a run. Use a smaller problem.\n",
               stderr);
    std::_Exit(1);
  }
  stamp_owners[stamp].store(owner, std::memory_order_release);
  return stamp;
}

// No launch has the number zero.
Launch::Launch(const Grid& launched)
    : grid(launched),
      number(launches++ % ((1 << (64 - block_bits)) - 1) + 1),
      open_domains(runtime::domains_open_to(grid.device)),
      argument_words_(argument_words(grid)) {}

Stamp Launch::first_stamp() {
  std::call_once(started_, [this] {
    Running& running = immortal<Running>();
    const std::lock_guard lock(running.mutex);
    first_stamp_ = next_stamp;
    for (; running.launches == 0 && running.trimmed + stamps_per_trim <= first_stamp_;
         running.trimmed += stamps_per_trim) {
      madvise(stamp_owners + running.trimmed, stamps_per_trim * sizeof(Owner), MADV_DONTNEED);
    }
    ++running.launches;
  });
  return first_stamp_;
}

Launch::~Launch() {
  for (const auto& [key, held] : held_) {
    const auto& [kind, address, other_address] = key;
    if (has_trait(held.site, held.trait)) continue;
    report({kind, address, other_address}, [&finding = held.finding] { return finding; }, held.times);
  }
  if (is_cut_short) assume_written(argument_words_);
  Running& running = immortal<Running>();
  const std::lock_guard lock(running.mutex);
  if (first_stamp_ != 0) --running.launches;
}

std::string Launch::describe(uint64_t block, unsigned thread, bool names_kernel) const {
  return (names_kernel ? "kernel '" + short_name(*grid.kernel) + "', " : "") + "block " +
         coordinates(block, grid.blocks) + ", thread " + coordinates(thread, grid.threads);
}

void Launch::report_unless(Site site, SiteTrait trait, Origin origin, const std::function<Finding()>& describe) {
  if (has_trait(site, trait)) return;
  const Unwatched unwatched;
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = held_.try_emplace({origin.kind, origin.address, origin.other_address});
  if (is_new) entry->second = {site, trait, describe(), 0};
  ++entry->second.times;
}

bool Launch::is_given_pointer_into(const char* begin, const char* end) const {
  return std::any_of(argument_words_.begin(), argument_words_.end(), [&](const char* word) {
    return word >= begin && word < end && !runtime::allocations().find(word);
  });
}

// From "void name(parameters) [with T = int]". The name may begin "(anonymous namespace)::" or "{anonymous}::".
std::string short_name(const Kernel& kernel) {
  std::string name = kernel.name;
  for (const std::string_view noise : {"void ", "(anonymous namespace)::", "{anonymous}::"}) {
    const size_t place = name.find(noise);
    if (place < name.find('(') + 1) name.erase(place, noise.size());
  }
  const size_t arguments = name.find(") [");
  return name.substr(0, name.find('(')) + (arguments != std::string::npos ? name.substr(arguments + 1) : "");
}

void assume_arguments_written(const Grid& grid) { assume_written(argument_words(grid)); }

}  // namespace lockstep::detail::checker
