// Compares an access with the earlier ones to its word, and remembers it.
#pragma once

#include "worker.hpp"

namespace lockstep::detail::checker {

// How an earlier access stands to the running thread, as far as barriers and __syncwarp tell.
enum class Distance : uint8_t { forgotten, ordered, wavefront, block, grid };

__attribute__((always_inline)) inline Distance distance_to(const Worker& worker, Record earlier, bool is_shared) {
  const Stamp stamp = earlier.stamp();
  if (stamp < (is_shared ? worker.barrier_stamp : worker.launch_stamp)) return Distance::forgotten;
  if (!is_shared && stamp != worker.barrier_stamp) {
    const Owner owner = stamp_owners[stamp].load(std::memory_order_relaxed);
    if (owner != worker.owner) return worker.launch->has(owner) ? Distance::grid : Distance::forgotten;
    if (stamp < worker.barrier_stamp) return Distance::ordered;
  }
  const unsigned apart = earlier.thread() ^ worker.thread;
  if (apart == 0) return Distance::ordered;
  if (apart >> worker.lane_bits != 0) return Distance::block;
  const bool has_met = worker.threads[worker.thread].warp_stamp > stamp &&
                       worker.warp_order[worker.thread][earlier.thread() % most_lanes] > stamp;
  return has_met ? Distance::ordered : Distance::wavefront;
}

// The whole of an access, of which a word may be a part.
struct Target {
  const Region& region;
  const char* address;
  size_t bytes;
};

// For an access that overlaps `earlier` and that no barrier orders. `earlier` may still be harmless.
void examine_pair(Worker& worker, const Target& target, Record own, Record earlier, Distance distance);

void judge_suspect(Worker& worker);

// Called once the running thread's last store has surely been made.
inline void settle_store(Worker& worker) {
  worker.storing.store(nullptr, std::memory_order_release);
  if (worker.suspect.address != nullptr) judge_suspect(worker);
}

// The running thread has read `address` strongly.
bool acquire(Worker& worker, const void* address);

// A volatile read is made after the checker's call, so it acquires at the next step that might depend on it.
inline void acquire_polled(Worker& worker) {
  if (worker.running().polled != nullptr) acquire(worker, worker.running().polled);
}

std::atomic<bool>& lock_of(const Cell& cell);

// Puts `record` in the place of whichever of the two tells the least.
__attribute__((always_inline)) inline void keep(Cell& cell, Record record, const Record (&others)[2],
                                                const Distance (&distances)[2]) {
  const auto is_superseded = [&](unsigned i) {
    return distances[i] == Distance::ordered && (others[i].bytes() & ~record.bytes()) == 0 &&
           (writes(record.access()) || !writes(others[i].access()));
  };
  unsigned place = 1;
  if (distances[0] == Distance::forgotten || is_superseded(0)) {
    place = 0;
  } else if (distances[1] != Distance::forgotten && !is_superseded(1)) {
    if (distances[1] > distances[0]) {
      place = writes(others[0].access()) && !writes(record.access()) ? 1 : 0;
    } else if (writes(others[1].access()) && !writes(record.access())) {
      if (!writes(others[0].access())) place = 0;
    } else if (distances[1] == Distance::grid && others[1].access() == record.access()) {
      // Two other blocks are as good as one and this, and a word that all blocks read then stays in every cache.
      if (stamp_owners[others[0].stamp()] != stamp_owners[others[1].stamp()]) return;
    }
  }
  cell.others[place].store(record, std::memory_order_relaxed);
}

template <Access access>
__attribute__((always_inline)) inline void check_word(Worker& worker, const Target& target, Cell& cell, Record own,
                                                      bool is_shared) {
  std::atomic<bool>* const lock = !is_shared && worker.locks_cells ? &lock_of(cell) : nullptr;
  while (lock != nullptr && lock->exchange(true, std::memory_order_acquire)) continue;
  const Record write = cell.write.load(std::memory_order_acquire);
  const Record others[2] = {cell.others[0].load(std::memory_order_acquire),
                            cell.others[1].load(std::memory_order_acquire)};
  const Distance to_write = distance_to(worker, write, is_shared);
  const Distance distances[2] = {distance_to(worker, others[0], is_shared), distance_to(worker, others[1], is_shared)};

  if constexpr (access != Access::write) {
    keep(cell, own, others, distances);
  } else {
    // A write to the word's other bytes is still of use.
    if (to_write != Distance::forgotten && (write.bytes() & ~own.bytes()) != 0) keep(cell, write, others, distances);
    cell.write.store(own, std::memory_order_release);
  }
  if (lock != nullptr) lock->store(false, std::memory_order_release);

  const auto compare = [&](Record earlier, Distance distance) {
    if (distance > Distance::ordered && (writes(access) || writes(earlier.access())) &&
        (earlier.bytes() & own.bytes()) != 0) {
      examine_pair(worker, target, own, earlier, distance);
    }
  };
  compare(write, to_write);
  compare(others[0], distances[0]);
  compare(others[1], distances[1]);
}

}  // namespace lockstep::detail::checker
