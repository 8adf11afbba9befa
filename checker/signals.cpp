#include "signals.hpp"

#include <algorithm>

namespace lockstep::detail::checker {

bool Knowledge::includes(const void* address, uint64_t release) const {
  return release <= everywhere_ || std::any_of(latest_.begin(), latest_.end(), [&](const auto& entry) {
           return entry.first == address && entry.second >= release;
         });
}

void Knowledge::add(const void* address, uint64_t release) {
  if (release <= everywhere_) return;
  for (auto& [known_address, latest] : latest_) {
    if (known_address != address) continue;
    latest = std::max(latest, release);
    return;
  }
  latest_.emplace_back(address, release);
  if (latest_.size() <= most_addresses) return;
  for (const auto& entry : latest_) everywhere_ = std::max(everywhere_, entry.second);
  latest_.clear();
}

void Knowledge::add(const Knowledge& other) {
  everywhere_ = std::max(everywhere_, other.everywhere_);
  for (const auto& [address, release] : other.latest_) add(address, release);
}

void Signals::release(const void* address, uint64_t block, unsigned thread, const Covers& covers,
                      const Knowledge& known) {
  const std::lock_guard lock(mutex_);
  const uint64_t number = ++count_;
  std::vector<Release>& releases = by_block_[block];
  if (number <= most_releases) releases.push_back({address, number, thread, covers});
  Knowledge& carried = by_address_[address];
  carried.add(known);
  carried.add(address, number);
}

bool Signals::acquire(const void* address, Knowledge& known) {
  const std::lock_guard lock(mutex_);
  const auto carried = by_address_.find(address);
  if (carried == by_address_.end()) return false;
  known.add(carried->second);
  return true;
}

bool Signals::orders(uint64_t block, Record access, bool is_near, unsigned lane_bits, const Knowledge& known) {
  const std::lock_guard lock(mutex_);
  const auto releases = by_block_.find(block);
  if (releases == by_block_.end()) return false;
  if (count_ > most_releases) return true;
  return std::any_of(releases->second.rbegin(), releases->second.rend(), [&](const Release& release) {
    const Cover& cover = is_near ? release.covers.near : release.covers.far;
    const unsigned apart = release.thread ^ access.thread();
    const Stamp limit =
        std::max({cover.of_block, apart >> lane_bits == 0 ? cover.of_wavefront : 0, apart == 0 ? cover.of_thread : 0});
    return access.stamp() < limit && known.includes(release.address, release.number);
  });
}

}  // namespace lockstep::detail::checker
