// Everything that the runtime asks of OpenMP: the workers.
#pragma once

#include <functional>
#include <thread>

namespace lockstep::detail::runtime {

// The number of CPUs in the affinity mask.
unsigned core_count();

// OMP_NUM_THREADS, or else that.
unsigned team_size();

using Member = std::function<void(unsigned number)>;

// The result calls `member` on each thread of a team, of which its caller is the first, and returns when all have.
std::function<void()> plan_team(unsigned size, const Member& member);

// A thread with room for the program's thread-local variables, which the C library takes out of each thread's stack.
std::thread start_thread(std::function<void()> function);

}  // namespace lockstep::detail::runtime
