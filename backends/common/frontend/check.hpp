// What a file built with --check tells the checker, beyond the calls that the compiler's instrumentation makes.
#pragma once

namespace lockstep {
namespace detail {
namespace checker {

void begin_thread();
void end_thread();

// The next atomic operation there is one of the _block forms.
void narrow_scope(const void* address);

// The block's barrier, for threads that may come to it at different places in the code.
unsigned barrier_at_any_place(bool vote);

void arrive_at_named_barrier(unsigned number);
void pass_named_barrier(unsigned number);

struct Worker;
Worker* pause();
void resume(Worker* worker);

// While one lives, the checker does not see the thread's accesses.
class Unwatched {
 public:
  Unwatched() : worker_(pause()) {}
  Unwatched(const Unwatched&) = delete;
  Unwatched& operator=(const Unwatched&) = delete;
  ~Unwatched() { resume(worker_); }

 private:
  Worker* worker_;
};

}  // namespace checker
}  // namespace detail
}  // namespace lockstep

#ifdef __LOCKSTEP_CHECK__
#define LOCKSTEP_IF_CHECKED(...) __VA_ARGS__
#else
#define LOCKSTEP_IF_CHECKED(...)
#endif
