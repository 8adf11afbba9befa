// A checked file calls these in place of the engine's functions. The engine decides who runs when. The first thread to
// come back from a barrier or a warp operation judges it, and notes the order that it makes, for all that took part.
#include "synchronization.hpp"

#include <cstdio>

#include "backends/common/frontend/synchronization.hpp"
#include "backends/openmp/fibers/engine.hpp"
#include "backends/openmp/runtime/lifetime.hpp"
#include "races.hpp"

namespace lockstep::detail::checker {
namespace {

// Other threads run while one lives.
class Parked {
 public:
  explicit Parked(Worker& worker) : worker_(worker), thread_(worker.thread) {
    settle_store(worker);
    acquire_polled(worker);
    pause();
  }
  Parked(const Parked&) = delete;
  ~Parked() {
    worker_.become(thread_);
    resume(&worker_);
  }

  Worker& come_back() {
    worker_.thread = thread_;
    return worker_;
  }

 private:
  Worker& worker_;
  unsigned thread_;
};

// A compiler may copy a call, so two addresses are one barrier if they have the same lines.
bool are_one_call(const void* a, const void* b) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = immortal<std::map<std::pair<const void*, const void*>, bool>>().try_emplace({a, b});
  if (is_new) {
    const std::vector<Frame> first = frames_of({a}), second = frames_of({b});
    entry->second = std::equal(first.begin(), first.end(), second.begin(), second.end(),
                               [](const Frame& x, const Frame& y) { return x.line == y.line; });
  }
  return entry->second;
}

Witness waiting_witness(const Worker& worker, unsigned thread, bool names_kernel) {
  return {{worker.threads[thread].waits_at}, worker.launch->describe(block_of(worker.owner), thread, names_kernel)};
}

void arrive_at_barrier(Worker& worker, const void* place, bool meets_anywhere) {
  worker.running().meets_anywhere = meets_anywhere;
  worker.running().wait = Wait::barrier;
  worker.running().waits_at = place;
  if (worker.at_barrier++ == 0) worker.first_at_barrier = worker.thread;
  const void* const first = worker.threads[worker.first_at_barrier].waits_at;
  if (meets_anywhere || worker.threads[worker.first_at_barrier].meets_anywhere) return;
  if (first == place || are_one_call(first, place)) return;
  report({Kind::barrier, place, first}, [&] {
    return Finding{
        "threads of one block wait at different barriers",
        {waiting_witness(worker, worker.thread, true), waiting_witness(worker, worker.first_at_barrier, false)},
        "",
        "move __syncthreads() out of the branch or loop whose condition differs between threads"};
  });
}

void complete_barrier(Worker& worker) {
  worker.at_barrier = 0;
  worker.barrier_stamp = new_stamp(worker.owner);
  std::copy(std::begin(worker.fenced), std::end(worker.fenced), worker.fenced_before_barrier);
  for (unsigned i = 0; i < worker.thread_count; ++i) {
    worker.threads[i].wait = Wait::nothing;
    if (worker.has_knowledge) worker.known.add(std::exchange(worker.threads[i].known, {}));
  }
}

unsigned check_barrier(bool vote, const void* place, bool meets_anywhere) {
  if (watching == nullptr) return barrier(vote);
  Worker& worker = *watching;
  Parked parked(worker);
  const Thread& thread = worker.running();
  arrive_at_barrier(worker, place, meets_anywhere);
  const unsigned votes = barrier(vote);
  if (thread.wait == Wait::barrier) complete_barrier(parked.come_back());
  return votes;
}

const char* name_of(Wait wait) {
  return wait == Wait::barrier   ? "__syncthreads"
         : wait == Wait::vote    ? "a vote"
         : wait == Wait::shuffle ? "a shuffle"
                                 : "__syncwarp";
}

// A warp of 32 lanes may be the upper half of a wavefront.
std::string describe_mask(const Worker& worker, uint64_t lanes) {
  const bool is_upper_half = worker.lane() >= 32 && static_cast<uint32_t>(lanes) == 0;
  char text[32];
  std::snprintf(text, sizeof text, "mask 0x%llx", static_cast<unsigned long long>(is_upper_half ? lanes >> 32 : lanes));
  return text;
}

void report_outsider(Worker& worker, unsigned lane, const char* fix) {
  const Thread& own = worker.running();
  report({Kind::warp, own.waits_at}, [&] {
    const std::string who = lane == worker.lane() ? " is called by" : " reads from";
    return Finding{name_of(own.wait) + (" with " + describe_mask(worker, own.lanes)) + who + " lane " +
                       std::to_string(lane % (own.lanes >> 32 != 0 && own.lanes << 32 != 0 ? 64 : 32)) +
                       ", which is outside it",
                   {worker.witness(own.waits_at)},
                   "",
                   fix};
  });
}

void report_absentee(Worker& worker, unsigned absentee) {
  const Thread &own = worker.running(), &other = worker.threads[absentee];
  report({Kind::warp, own.waits_at, other.waits_at}, [&] {
    return Finding{name_of(own.wait) + (" with " + describe_mask(worker, own.lanes)) +
                       " waits for a thread that is at " + name_of(other.wait) +
                       (other.wait == Wait::barrier ? "" : " with " + describe_mask(worker, other.lanes)),
                   {waiting_witness(worker, worker.thread, true), waiting_witness(worker, absentee, false)},
                   "",
                   "move the call out of the branch, or give it the mask from a __ballot_sync before the branch"};
  });
}

// The lanes of the mask that have returned count as having met the others.
void order_lanes(Worker& worker, uint64_t lanes, uint64_t present) {
  const unsigned base = worker.thread - worker.lane(), width = 1U << worker.lane_bits;
  const unsigned first = base % most_lanes;
  const Stamp stamp = new_stamp(worker.owner);
  Stamp order[most_lanes] = {}, near = 0, far = 0;
  Knowledge known;
  const auto for_each_member = [&](auto visit) {
    for (uint64_t rest = present; rest != 0; rest &= rest - 1) {
      const unsigned thread = base + __builtin_ctzll(rest);
      visit(worker.threads[thread], worker.warp_order[thread] + first);
    }
  };
  const bool is_whole = __builtin_popcountll(lanes) == static_cast<int>(width);
  for_each_member([&](const Thread& thread, const Stamp* row) {
    for (unsigned lane = 0; lane < width && !is_whole; ++lane) order[lane] = std::max(order[lane], row[lane]);
    near = std::max({near, thread.covers.near.of_thread, thread.covers.near.of_wavefront});
    far = std::max({far, thread.covers.far.of_thread, thread.covers.far.of_wavefront});
    if (worker.has_knowledge) known.add(thread.known);
  });
  for (uint64_t rest = lanes; rest != 0; rest &= rest - 1) order[__builtin_ctzll(rest)] = stamp;
  for_each_member([&](Thread& thread, Stamp* row) {
    std::copy_n(order, width, row);
    thread.stamp = thread.warp_stamp = stamp;
    thread.covers.near.of_wavefront = near;
    thread.covers.far.of_wavefront = far;
    if (worker.has_knowledge) thread.known = known;
  });
}

void complete_warp_call(Worker& worker) {
  const Wait wait = worker.running().wait;
  const uint64_t lanes = worker.running().lanes;
  const unsigned base = worker.thread - worker.lane();
  uint64_t present = 0;
  for (uint64_t rest = lanes | uint64_t{1} << worker.lane(); rest != 0; rest &= rest - 1) {
    const unsigned lane = __builtin_ctzll(rest);
    if (base + lane >= worker.thread_count) break;
    const Thread& other = worker.threads[base + lane];
    if (other.wait == wait && other.lanes == lanes) {
      present |= uint64_t{1} << lane;
    } else if (other.wait != Wait::nothing) {
      report_absentee(worker, base + lane);
    }
  }
  if (wait == Wait::warp_barrier) order_lanes(worker, lanes, present);
  for (; present != 0; present &= present - 1) worker.threads[base + __builtin_ctzll(present)].wait = Wait::nothing;
}

// As in CUDA, a vote or a shuffle orders no accesses.
template <class Call>
auto check_warp_call(Wait wait, uint64_t lanes, std::optional<unsigned> source, const void* place, Call call) {
  if (watching == nullptr) return call();
  Worker& worker = *watching;
  Parked parked(worker);
  Thread& thread = worker.running();
  thread.wait = wait;
  thread.lanes = lanes;
  thread.waits_at = place;
  if ((lanes >> worker.lane() & 1) == 0) {
    report_outsider(worker, worker.lane(), "the mask must name every lane that makes the call");
  } else if (source && (lanes >> *source & 1) == 0) {
    report_outsider(worker, *source, "let the source lane take part too, or give the shuffle a width");
  }
  const auto result = call();
  if (thread.wait != Wait::nothing) complete_warp_call(parked.come_back());
  return result;
}

}  // namespace

void give_turn(Worker& worker) {
  const Parked parked(worker);
  yield();
}

unsigned barrier_at_any_place(bool vote) { return check_barrier(vote, __builtin_return_address(0), true); }

extern "C" {

unsigned lockstep_checked_lockstep_barrier(bool vote) {
  return check_barrier(vote, __builtin_return_address(0), false);
}

void lockstep_checked_lockstep_yield() { watching != nullptr ? give_turn(*watching) : yield(); }

uint64_t lockstep_checked_lockstep_ballot(uint64_t lanes, bool predicate) {
  return check_warp_call(Wait::vote, lanes, {}, __builtin_return_address(0),
                         [&] { return wavefront::ballot(lanes, predicate); });
}

uint32_t lockstep_checked_lockstep_read_lane(uint64_t lanes, uint32_t value, unsigned source) {
  return check_warp_call(Wait::shuffle, lanes, source & (wavefront::size - 1), __builtin_return_address(0),
                         [&] { return wavefront::read_lane(lanes, value, source); });
}

void lockstep_checked_lockstep_synchronize(uint64_t lanes) {
  check_warp_call(Wait::warp_barrier, lanes, {}, __builtin_return_address(0), [&] {
    wavefront::synchronize(lanes);
    return 0;
  });
}

uint64_t lockstep_checked_lockstep_active_lanes() {
  if (watching == nullptr) return fibers::active_lanes_at(__builtin_return_address(0));
  const Parked parked(*watching);
  return fibers::active_lanes_at(__builtin_return_address(0));
}

// It stands between two barriers of the block.
void lockstep_checked_lockstep_meet_other_blocks() {
  if (watching == nullptr) return meet_other_blocks();
  Worker& worker = *watching;
  const Parked parked(worker);
  std::atomic<Stamp>& latest = worker.launch->grid_barriers[worker.grid_barriers++ % 2];
  const Stamp own = new_stamp(worker.owner);
  for (Stamp seen = latest; seen < own && !latest.compare_exchange_weak(seen, own);) continue;
  meet_other_blocks();
  worker.launch_stamp = latest;
}
}

}  // namespace lockstep::detail::checker
