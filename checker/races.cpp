#include "races.hpp"

#include <cstring>

namespace lockstep::detail::checker {
namespace {

const char* name_of(Record record) {
  if (!is_strong(record.access())) return writes(record.access()) ? "write" : "read";
  if (has_trait(record.site(), is_volatile)) return writes(record.access()) ? "volatile write" : "volatile read";
  return has_trait(record.site(), block_scoped) ? "atomic operation of block scope" : "atomic operation";
}

const char* advice_for(Record own, Record earlier, Distance distance) {
  if (is_strong(own.access()) && is_strong(earlier.access()) && !has_trait(own.site(), is_volatile))
    return "between blocks, use the atomic functions without _block";
  if (distance == Distance::grid) {
    return "use atomics for both accesses or split the kernel; a lock or a flag needs __threadfence() before it is set";
  }
  return distance == Distance::block
             ? "put __syncthreads() between the two accesses, or use atomics for both"
             : "put __syncthreads() between the two accesses, or __syncwarp() if one warp makes them all; for an "
               "update by many threads, use atomics";
}

void report_race(Worker& worker, const Region& region, const void* address, Record own, Record earlier) {
  const Origin origin{Kind::race, site_facts[own.site()].address, site_facts[earlier.site()].address};
  const auto describe = [&] {
    const uint64_t block = block_of(stamp_owners[earlier.stamp()]);
    const Distance distance = distance_to(worker, earlier, region.is_shared());
    return Finding{std::string("nothing orders this ") + name_of(own) + " and another " +
                       (distance == Distance::grid ? "block's " : "thread's ") + name_of(earlier),
                   {worker.witness(origin.address),
                    {{origin.other_address}, worker.launch->describe(block, earlier.thread(), false)}},
                   describe_address(region, address),
                   advice_for(own, earlier, distance)};
  };
  const Record reader = writes(own.access()) ? earlier : own, writer = writes(own.access()) ? own : earlier;
  if (reader.access() == Access::read && writer.access() == Access::strong_write) {
    if (has_trait(reader.site(), starts_swap)) return;
    worker.launch->report_unless(reader.site(), starts_swap, origin, describe);
  } else {
    report(origin, describe);
  }
  if (writer.access() == Access::write || has_trait(writer.site(), is_volatile)) mark(reader.site(), has_raced);
}

bool is_signalled(Worker& worker, const Target& target, Record earlier, Distance distance) {
  Signals& signals = worker.launch->signals;
  if (!signals.are_used()) return false;
  acquire_polled(worker);
  const Unwatched unwatched;
  const uint64_t block = block_of(stamp_owners[earlier.stamp()]);
  const auto orders = [&](const Knowledge& known) {
    // Whoever has acquired from a word has seen the strong writes to it, as the last block has when it resets a
    // counter.
    if (earlier.access() == Access::strong_write && known.includes(target.address, 1)) return true;
    return signals.orders(block, earlier, distance != Distance::grid, worker.lane_bits, known);
  };
  return orders(worker.running().known) || orders(worker.known);
}

// Strong accesses may meet, but these uses of them are still wrong.
bool is_misuse(Worker& worker, const Target& target, Record own, Record earlier, Distance distance) {
  if (distance == Distance::grid && (has_trait(own.site(), block_scoped) || has_trait(earlier.site(), block_scoped)))
    return true;
  if (!has_trait(own.site(), is_volatile) || !has_trait(earlier.site(), is_volatile)) return false;
  // Lanes that fill an array pass data, and not a signal.
  const Site writer = writes(own.access()) ? own.site() : earlier.site();
  if (target.region.is_shared() && has_trait(writer, fills_array)) return true;
  // Stores meet harmlessly in a signal, which a fence comes before or which the thread has waited for.
  const Thread& thread = worker.running();
  const bool has_waited = thread.polled == target.address && thread.idle_steps > 1;
  return writes(own.access()) && writes(earlier.access()) && !has_waited && !acquire(worker, target.address);
}

// An algorithm that works in place overwrites what earlier blocks have read, once it has looked back at their totals.
// No fence stands between those reads and the totals, but a total cannot be known before what it is made of.
bool has_waited_for_reader(const Worker& worker, Record own, Record earlier, Distance distance) {
  return distance == Distance::grid && worker.has_looked_back && earlier.access() == Access::read &&
         block_of(stamp_owners[earlier.stamp()]) < block_of(worker.owner) && is_of_cccl(own.site()) &&
         is_of_cccl(earlier.site());
}

}  // namespace

std::atomic<bool>& lock_of(const Cell& cell) {
  struct alignas(64) Lock {
    std::atomic<bool> is_held;
  };
  static Lock locks[4096];
  return locks[reinterpret_cast<uintptr_t>(&cell) / 1024 % std::size(locks)].is_held;
}

bool acquire(Worker& worker, const void* address) {
  Signals& signals = worker.launch->signals;
  if (!signals.are_used()) return false;
  const Unwatched unwatched;
  const bool was_released = signals.acquire(address, worker.running().known);
  worker.has_knowledge |= was_released;
  return was_released;
}

void examine_pair(Worker& worker, const Target& target, Record own, Record earlier, Distance distance) {
  Suspect& suspect = worker.suspect;
  const bool are_strong = is_strong(own.access()) && is_strong(earlier.access());
  if (suspect.address == target.address && writes(own.access())) return;
  if ((are_strong && !is_misuse(worker, target, own, earlier, distance)) ||
      is_signalled(worker, target, earlier, distance) || has_waited_for_reader(worker, own, earlier, distance))
    return;
  const bool is_store = own.access() == Access::write ||
                        (has_trait(own.site(), is_volatile) && worker.running().polled != target.address);
  if (!is_store || !writes(own.access()) || earlier.access() != own.access())
    return report_race(worker, target.region, target.address, own, earlier);

  if (distance == Distance::grid) {
    // Two workers must not wait for each other.
    worker.storing = nullptr;
    const bool has_landed = wait_for_stores(worker, target.address);
    worker.storing = target.address;
    if (!has_landed) return;
  }
  suspect = {target.address, &target.region, own, earlier, std::min(target.bytes, sizeof suspect.before), {}};
  std::memcpy(suspect.before, target.address, suspect.bytes);
}

void judge_suspect(Worker& worker) {
  const Suspect& suspect = worker.suspect;
  const char* const address = std::exchange(worker.suspect.address, nullptr);
  if (std::memcmp(suspect.before, address, suspect.bytes) != 0)
    report_race(worker, *suspect.region, address, suspect.own, suspect.other);
}

}  // namespace lockstep::detail::checker
