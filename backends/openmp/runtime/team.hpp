// Everything that the runtime asks of OpenMP: the workers.
#pragma once

#include <functional>
#include <future>
#include <thread>

namespace lockstep::detail::runtime {

// The number of CPUs in the affinity mask.
unsigned core_count();

// OMP_NUM_THREADS, or else that.
unsigned team_size();

// Calls `member` on each thread of a team on the host device, with its number, and returns when all have. `formed` is
// set once every thread has left the OpenMP library's code.
void run_team(unsigned size, std::promise<void>& formed, const std::function<void(unsigned)>& member);

// LLVM's library may be finalised before this one, and then aborts if a team ends.
bool may_end_team_at_exit();

// A thread with room for the program's thread-local variables, which the C library takes out of each thread's stack.
std::thread start_thread(std::function<void()> function);

}  // namespace lockstep::detail::runtime
