#include "crowd.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "team.hpp"

namespace lockstep::detail::runtime {
namespace {

// Several times what a switch of threads costs.
constexpr std::chrono::microseconds turn{20};
// For each block that shares the core, so that all their turns together leave half of it.
constexpr std::chrono::microseconds nap_for_each{50};
// A block that wakes late had to queue for a core, perhaps behind other processes. Its naps then grow.
constexpr std::chrono::microseconds timer_slack{200};
constexpr unsigned longest_stretch = 32;

// A block most often waits for a neighbour, whose end therefore cuts its nap short. Sharing a bell does no harm.
std::atomic<uint32_t>& bell_of(uint64_t block) {
  static std::atomic<uint32_t> bells[8192];
  return bells[block % std::size(bells)];
}

void ring(std::atomic<uint32_t>& bell) {
  ++bell;
  syscall(SYS_futex, &bell, FUTEX_WAKE_PRIVATE, INT32_MAX, nullptr, nullptr, 0);
}

void nap(std::atomic<uint32_t>& bell, uint32_t rings_heard, std::chrono::nanoseconds length) {
  const timespec timeout{length.count() / std::nano::den, length.count() % std::nano::den};
  syscall(SYS_futex, &bell, FUTEX_WAIT_PRIVATE, rings_heard, &timeout, nullptr, 0);
}

}  // namespace

Crowd::Member::~Member() {
  --crowd_.running_;
  ++crowd_.ended_;
  if (crowd_.asleep_ == 0) return;
  ring(bell_of(last_block + 1));
  ring(bell_of(last_block - 1));
}

void Crowd::Member::give_way(Clock::time_point now) {
  const uint64_t running = crowd_.running();
  if (running <= core_count()) return;
  std::atomic<uint32_t>& bell = bell_of(last_block);
  if (turn_ends_ != Clock::time_point()) {
    if (now < turn_ends_) return;
    has_given_way_ = true;
    if (running > core_count() + crowd_.asleep_) {
      const Clock::duration length = nap_for_each * stretch_ * running / core_count();
      sleep_in([&] { nap(bell, rings_heard_, length); });
      const bool is_late = Clock::now() - now > length + std::max<Clock::duration>(length / 16, timer_slack);
      stretch_ = std::clamp(is_late ? 2 * stretch_ : stretch_ - 1, 1U, longest_stretch);
    } else {
      std::this_thread::yield();
    }
  }
  rings_heard_ = bell;
  turn_ends_ = Clock::now() + turn;
}

}  // namespace lockstep::detail::runtime
