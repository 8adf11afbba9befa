// The calls that the compiler's instrumentation makes for volatile accesses, and in place of atomics and fences.
#include "accesses.hpp"
#include "backends/common/frontend/named_barriers.hpp"
#include "synchronization.hpp"

namespace lockstep::detail::checker {
namespace {

// After so many idle steps a thread is taken to spin, and lets the others run.
constexpr unsigned patience = 4, polls_in_turn = 64;

void fence(Worker& worker, bool is_far) {
  settle_store(worker);
  acquire_polled(worker);
  Thread& thread = worker.running();
  thread.stamp = new_stamp(worker.owner);
  worker.become(worker.thread);
  for (unsigned far = 0; far <= unsigned{is_far}; ++far) {
    Cover& cover = far != 0 ? thread.covers.far : thread.covers.near;
    cover = {thread.stamp, std::max(cover.of_wavefront, thread.warp_stamp), worker.barrier_stamp};
    worker.fenced[far] = thread.stamp;
  }
}

// One thread often signals for its block, after a barrier that follows the others' fences.
void release(Worker& worker, const void* address) {
  if (worker.fenced[0] < worker.block_stamp) return;
  Covers covers = worker.running().covers;
  covers.near.of_block = std::max(covers.near.of_block, worker.fenced_before_barrier[0]);
  covers.far.of_block = std::max(covers.far.of_block, worker.fenced_before_barrier[1]);
  if (std::max({covers.near.of_thread, covers.near.of_wavefront, covers.near.of_block}) <= worker.block_stamp) return;
  const Unwatched unwatched;
  Knowledge known = worker.known;
  known.add(worker.running().known);
  worker.launch->signals.release(address, block_of(worker.owner), worker.thread, covers, known);
}

void count_step(Worker& worker, bool is_idle) {
  unsigned& steps = worker.running().idle_steps;
  steps = is_idle ? steps + 1 : 0;
  if (steps >= patience) give_turn(worker);
}

void check_volatile(const void* pointer, size_t bytes, bool is_write, const void* place) {
  const char* const address = static_cast<const char*>(pointer);
  if (watching == nullptr) return is_write ? check_write(address, bytes, place) : check_read(address, bytes, place);
  Worker& worker = *watching;
  Region* const region = region_of(worker, address, bytes, is_write, place);
  if (region == nullptr) return;
  // That keeps a warp's steps in turn, as programs that use volatile expect.
  give_turn(worker);
  const Site site = worker.sites[place];
  mark(site, is_volatile);
  Thread& thread = worker.running();
  if (!is_write) {
    check_in<Access::strong_read>(worker, *region, address, bytes, 0, site);
    thread.idle_steps = thread.polled == address ? thread.idle_steps + 1 : 1;
    thread.polled = address;
    return;
  }
  if (region->is_shared()) {
    const auto [last_address, last] =
        std::exchange(worker.last_shared_store, {address, worker.identity.of(site, {}, 0)});
    if (last.site() == site && last.thread() != worker.thread && last.thread() / 32 == worker.thread / 32 &&
        last_address != address)
      mark(site, fills_array);
  }
  worker.storing = address;
  check_in<Access::strong_write>(worker, *region, address, bytes, 0, site);
  thread.polled = nullptr;
  release(worker, address);
}

enum class Form { load, store, exchange, update, swap };

// Lockstep's atomic functions are acquire-release to the CPU, but relaxed to CUDA. These orders are the program's own.
bool asks_for_fence(int order) { return order == __ATOMIC_RELEASE || order == __ATOMIC_SEQ_CST; }

// `operate` returns the old value.
template <Form form, class T, class Operate>
__attribute__((always_inline)) inline T check_atomic(T* pointer, int order, const void* place, Operate operate) {
  const char* const address = reinterpret_cast<const char*>(pointer);
  if (watching == nullptr) {
    if (arena.holds(address)) check_on_host(address, sizeof(T), form != Form::load, place);
    return operate();
  }
  Worker& worker = *watching;
  const Site site = worker.sites[place];
  // A function may begin with a load, and end with a swap.
  if ((form == Form::load ? worker.narrowed : std::exchange(worker.narrowed, nullptr)) == address)
    mark(site, block_scoped);
  if (reinterpret_cast<uintptr_t>(address) % sizeof(T) != 0) report_misaligned(worker, address, sizeof(T), place);
  Region* const region = region_of(worker, address, sizeof(T), form != Form::load, place);
  if (region == nullptr) return operate();
  settle_store(worker);
  acquire_polled(worker);
  worker.running().polled = nullptr;
  if constexpr (form != Form::load) {
    if (form == Form::swap && worker.recent_read(address).address == address)
      mark(worker.recent_read(address).site, starts_swap);
    if (asks_for_fence(order)) fence(worker, true);
    release(worker, address);
  }
  if (form == Form::update || form == Form::swap) check_written(worker, *region, address, sizeof(T), 0, site);
  const T old = operate();
  if (form != Form::store) acquire(worker, address);
  check_in<form == Form::load ? Access::strong_read : Access::strong_write>(worker, *region, address, sizeof(T), 0,
                                                                            site);
  T now;
  std::memcpy(&now, pointer, sizeof now);
  count_step(worker, form == Form::load || now == old);
  return old;
}

template <class T>
T swap(T* address, T expected, T value) {
  return __sync_val_compare_and_swap(address, expected, value);
}

#ifdef __x86_64__
template <>
__attribute__((target("cx16"))) __uint128_t swap(__uint128_t* address, __uint128_t expected, __uint128_t value) {
  return __sync_val_compare_and_swap(address, expected, value);
}
#endif

template <class T>
T checked_swap(T* address, T expected, T value, int order, const void* place) {
  return check_atomic<Form::swap>(address, order, place, [&] { return swap(address, expected, value); });
}

}  // namespace

void narrow_scope(const void* address) {
  if (watching != nullptr) watching->narrowed = address;
}

// To the checker, a named barrier is a word that each thread releases, and that those who wait there acquire.
void arrive_at_named_barrier(unsigned number) {
  if (watching == nullptr) return;
  fence(*watching, false);
  release(*watching, named_barriers::identity(number));
}

void pass_named_barrier(unsigned number) {
  if (watching != nullptr) acquire(*watching, named_barriers::identity(number));
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define LOCKSTEP_HOOK(name) lockstep_checked___tsan_##name

#define LOCKSTEP_VOLATILE(prefix, bytes)                                \
  void LOCKSTEP_HOOK(prefix##_read##bytes)(const void* address) {       \
    check_volatile(address, bytes, false, __builtin_return_address(0)); \
  }                                                                     \
  void LOCKSTEP_HOOK(prefix##_write##bytes)(const void* address) {      \
    check_volatile(address, bytes, true, __builtin_return_address(0));  \
  }

#define LOCKSTEP_CHANGE(bits, T, name, form, builtin)                                           \
  T LOCKSTEP_HOOK(atomic##bits##_##name)(T * address, T value, int order) {                     \
    return check_atomic<Form::form>(address, order, __builtin_return_address(0),                \
                                    [&] { return builtin(address, value, __ATOMIC_SEQ_CST); }); \
  }

#define LOCKSTEP_SWAP(bits, T, strength)                                                                              \
  int LOCKSTEP_HOOK(atomic##bits##_compare_exchange_##strength)(T * address, T * expected, T value, int order, int) { \
    const T wanted = *expected;                                                                                       \
    *expected = checked_swap(address, wanted, value, order, __builtin_return_address(0));                             \
    return *expected == wanted;                                                                                       \
  }

#define LOCKSTEP_SWAPS(bits, T)                                                                            \
  LOCKSTEP_SWAP(bits, T, strong)                                                                           \
  LOCKSTEP_SWAP(bits, T, weak)                                                                             \
  T LOCKSTEP_HOOK(atomic##bits##_compare_exchange_val)(T * address, T expected, T value, int order, int) { \
    return checked_swap(address, expected, value, order, __builtin_return_address(0));                     \
  }

#define LOCKSTEP_ATOMICS(bits, T)                                                                \
  T LOCKSTEP_HOOK(atomic##bits##_load)(T * address, int order) {                                 \
    return check_atomic<Form::load>(address, order, __builtin_return_address(0),                 \
                                    [&] { return __atomic_load_n(address, __ATOMIC_SEQ_CST); }); \
  }                                                                                              \
  LOCKSTEP_CHANGE(bits, T, store, store, __atomic_exchange_n)                                    \
  LOCKSTEP_CHANGE(bits, T, exchange, exchange, __atomic_exchange_n)                              \
  LOCKSTEP_CHANGE(bits, T, fetch_add, update, __atomic_fetch_add)                                \
  LOCKSTEP_CHANGE(bits, T, fetch_sub, update, __atomic_fetch_sub)                                \
  LOCKSTEP_CHANGE(bits, T, fetch_and, update, __atomic_fetch_and)                                \
  LOCKSTEP_CHANGE(bits, T, fetch_or, update, __atomic_fetch_or)                                  \
  LOCKSTEP_CHANGE(bits, T, fetch_xor, update, __atomic_fetch_xor)                                \
  LOCKSTEP_CHANGE(bits, T, fetch_nand, update, __atomic_fetch_nand)                              \
  LOCKSTEP_SWAPS(bits, T)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
LOCKSTEP_VOLATILE(volatile, 1)
LOCKSTEP_VOLATILE(volatile, 2)
LOCKSTEP_VOLATILE(volatile, 4)
LOCKSTEP_VOLATILE(volatile, 8)
LOCKSTEP_VOLATILE(volatile, 16)
LOCKSTEP_VOLATILE(unaligned_volatile, 2)
LOCKSTEP_VOLATILE(unaligned_volatile, 4)
LOCKSTEP_VOLATILE(unaligned_volatile, 8)
LOCKSTEP_VOLATILE(unaligned_volatile, 16)
LOCKSTEP_ATOMICS(8, uint8_t)
LOCKSTEP_ATOMICS(16, uint16_t)
LOCKSTEP_ATOMICS(32, uint32_t)
LOCKSTEP_ATOMICS(64, uint64_t)
LOCKSTEP_SWAPS(128, __uint128_t)

// A thread may also wait while it changes a counter.
void lockstep_checked_lockstep_poll(uint64_t /*seen*/) {
  if (watching != nullptr && ++watching->running().polls % polls_in_turn == 0) give_turn(*watching);
}

void LOCKSTEP_HOOK(atomic_thread_fence)(int /*order*/) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (watching == nullptr) return;
  fence(*watching, true);
  count_step(*watching, true);
}

// That is what __threadfence_block is.
void LOCKSTEP_HOOK(atomic_signal_fence)(int /*order*/) {
  if (watching == nullptr) return;
  fence(*watching, false);
  count_step(*watching, true);
}
}

}  // namespace lockstep::detail::checker
