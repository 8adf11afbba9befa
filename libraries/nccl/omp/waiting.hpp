// Descriptors, and sleeping until one is ready in a way that ncclCommAbort can end.
#pragma once

#include <poll.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <utility>
#include <vector>

namespace lockstep::detail::nccl {

using Clock = std::chrono::steady_clock;

// A forked child does not keep these open, so that a peer sees a rank's sockets close when the rank dies.
class Descriptor {
 public:
  Descriptor() = default;
  // Empty, with errno set, if `open` gives -1.
  explicit Descriptor(const std::function<int()>& open);
  // The same, but fails.
  Descriptor(const char* action, const std::function<int()>& open);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// Raises the process's soft limit on descriptors if `more` of them would take half of what it allows.
void make_room_for_descriptors(size_t more);

// Wakes the one thread that sleeps on it.
class Alarm {
 public:
  Alarm();

  void ring() const;
  void abort();
  bool is_aborted() const { return is_aborted_; }
  void throw_if_aborted() const;

  // Returns when one of `watched` is ready or the alarm has rung, and perhaps sooner.
  void sleep(std::vector<pollfd>& watched, int milliseconds = -1) const;

 private:
  Descriptor event_;
  std::atomic<bool> is_aborted_{false};
};

// The waits of a rank that is joining others. They fail after a time, since a rank that has died before it joined
// cannot be told from a late one.
class Patience {
 public:
  explicit Patience(const Alarm& alarm);

  void stop_clock() { deadline_ = Clock::time_point::max(); }
  void restart_clock() { deadline_ = Clock::now() + std::chrono::seconds(seconds_); }

  // Waits also fail once the other end of this socket is closed.
  void depend_on(const Descriptor& socket) { needed_.push_back({socket.number(), POLLRDHUP, 0}); }

  void wait(std::vector<pollfd> watched, int milliseconds = 1000) const;
  void send_all(const Descriptor& socket, const void* data, size_t bytes) const;
  void receive_all(const Descriptor& socket, void* data, size_t bytes) const;

  // A descriptor, over a socket of this machine.
  void send_file(const Descriptor& socket, const Descriptor& file) const;
  Descriptor receive_file(const Descriptor& socket) const;

 private:
  // Repeats a send or a receive until it moves some bytes.
  size_t persist(const Descriptor& socket, short event, const std::function<ssize_t()>& move) const;

  const Alarm& alarm_;
  long seconds_ = 600;
  Clock::time_point deadline_;
  std::vector<pollfd> needed_;
};

}  // namespace lockstep::detail::nccl
