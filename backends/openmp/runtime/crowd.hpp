// How the blocks of a launch that wait for each other share the cores, when more of them have begun than there are
// cores.
//
// Giving way with sched_yield is too weak: the block that all wait for gets no more turns than any other. So a block
// that spins takes naps. It might be working instead, so it naps only while another is awake to use its core.
#pragma once

#include "task.hpp"

namespace lockstep::detail::runtime {

class Crowd {
 public:
  uint64_t ended() const { return ended_; }
  uint64_t running() const { return running_; }

  // A thread, while it runs some blocks.
  class Member {
   public:
    Member(Crowd& crowd, uint64_t last) : last_block(last), crowd_(crowd) { ++crowd_.running_; }
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;
    ~Member();

    // Called again and again while its last block spins.
    void give_way(Clock::time_point now);
    bool has_given_way() const { return has_given_way_; }

    // Calls `sleep`, which leaves the core to others.
    template <class Sleep>
    void sleep_in(const Sleep& sleep) {
      ++crowd_.asleep_;
      sleep();
      --crowd_.asleep_;
    }

   protected:
    uint64_t last_block;

   private:
    Crowd& crowd_;
    Clock::time_point turn_ends_;
    uint32_t rings_heard_ = 0;
    unsigned stretch_ = 1;  // Of its naps.
    bool has_given_way_ = false;
  };

 private:
  std::atomic<uint64_t> running_{0}, ended_{0}, asleep_{0};  // These count members.
};

}  // namespace lockstep::detail::runtime
