#include "faults.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <mutex>

#include "../runtime/grid.hpp"
#include "../runtime/host_pointers.hpp"
#include "../runtime/lifetime.hpp"
#include "stack.hpp"

namespace lockstep::detail::fibers {
namespace {

Fault (*examine)(const void*) = nullptr;
struct sigaction earlier_actions[NSIG];

void report(const Fault& fault, const char* cause) {
  char place[200] = ", in vector code (build with --engine=fibers to learn the thread)";
  if (!fault.is_vectorised) {
    std::snprintf(place, sizeof place, ", block (%u, %u, %u), thread (%u, %u, %u)", blockIdx.x, blockIdx.y, blockIdx.z,
                  threadIdx.x, threadIdx.y, threadIdx.z);
  }
  char text[1400];
  const int length =
      std::snprintf(text, sizeof text, "lockstep: kernel '%.600s'%s: %.500s.\n", running_kernel->name, place, cause);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text, length);
}

void describe(const Fault& fault, int signal, const void* address) {
  char cause[200];
  if (signal == SIGFPE) {
    std::snprintf(cause, sizeof cause, "integer division by zero, or one that overflows");
  } else if (fault.is_overflow) {
    std::snprintf(cause, sizeof cause,
                  "stack overflow: a thread has %zu KiB of stack. Recurse less deeply, or move large arrays to global "
                  "memory",
                  Stack::usable_bytes >> 10);
  } else {
    std::snprintf(cause, sizeof cause, "invalid or misaligned memory access (address %p)", address);
  }
  report(fault, cause);
}

// The fault is in a kernel's own access, so this thread holds no lock of the runtime or of the heap.
bool blame_arguments(const Fault& fault) {
  const std::string blame = runtime::blame_pointers(*running_grid);
  if (blame.empty()) return false;
  if (!__atomic_exchange_n(&running_grid->has_reported_fault, true, __ATOMIC_RELAXED)) {
    report(fault, ("illegal address: " + blame).c_str());
  }
  return true;
}

void handle(int signal, siginfo_t* info, void* context) {
  const bool is_fault = info->si_code > 0;
  if (is_fault && running_kernel != nullptr) {
    const Fault fault = examine(info->si_addr);
    if (signal != SIGFPE && !fault.is_overflow && blame_arguments(fault)) {
      // The handler never returns, which is what would unblock the signal.
      pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t*>(context)->uc_sigmask, nullptr);
      abandon_block(cudaErrorIllegalAddress);
    }
    describe(fault, signal, info->si_addr);
  }
  const struct sigaction& earlier = earlier_actions[signal];
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    // A fault happens again when this returns.
    sigaction(signal, &earlier, nullptr);
    if (!is_fault) raise(signal);
  } else if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
}

class SignalStack {
 public:
  SignalStack() {
    stack_t present{};
    sigaltstack(nullptr, &present);
    if ((present.ss_flags & SS_DISABLE) == 0) return;
    stack_ = Stack::map(0);
    if (stack_ == nullptr) return;
    const stack_t own{stack_->bottom(), 0, stack_->size()};
    sigaltstack(&own, nullptr);
  }

  ~SignalStack() {
    const stack_t none{nullptr, SS_DISABLE, 0};
    if (stack_ != nullptr) sigaltstack(&none, nullptr);
  }

 private:
  std::unique_ptr<Stack> stack_;
};

}  // namespace

void report_faults_on_this_thread(Fault (*examine_fault)(const void*)) {
  static std::once_flag installed;
  std::call_once(installed, [&] {
    examine = examine_fault;
    struct sigaction action{};
    action.sa_sigaction = handle;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) sigaction(signal, &action, &earlier_actions[signal]);
  });
  per_thread<SignalStack>();
}

}  // namespace lockstep::detail::fibers
