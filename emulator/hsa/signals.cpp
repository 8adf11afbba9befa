#include "signals.hpp"

#include <hsa_ext_amd.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "memory.hpp"

namespace lockstep::emulator {
namespace {

struct Sleeper {
  const std::function<bool()>& is_over;
  bool is_woken = false;
  std::condition_variable alarm{};
};

struct Sleepers {
  std::mutex mutex;
  std::vector<Sleeper*> all;
};

// Kernels write to signals, so these lie in memory that every GPU may use. It is never given back.
class SignalStore {
 public:
  amd_signal_t* take() {
    const std::lock_guard lock(mutex_);
    if (unused_.empty()) {
      constexpr size_t count = 1024;
      auto* more = static_cast<amd_signal_t*>(allocate(agents().front(), count * sizeof(amd_signal_t), true, all_gpus));
      if (!more) return nullptr;
      for (size_t i = 0; i < count; ++i) unused_.push_back(more + i);
    }
    amd_signal_t* signal = unused_.front();
    unused_.pop_front();
    return signal;
  }

  void give_back(amd_signal_t* signal) {
    const std::lock_guard lock(mutex_);
    unused_.push_back(signal);
  }

 private:
  std::mutex mutex_;
  std::deque<amd_signal_t*> unused_;
};

struct Handler {
  hsa_signal_t signal;
  hsa_signal_condition_t condition;
  int64_t operand;
  hsa_amd_signal_handler function;
  void* argument;
};

// One thread calls all the handlers, as in ROCm.
class Handlers {
 public:
  Handlers() {
    std::thread([this] { serve(); }).detach();
  }

  void add(const Handler& handler) {
    {
      const std::lock_guard lock(mutex_);
      waiting_.push_back(handler);
    }
    wake_sleepers();
  }

 private:
  bool take_due(Handler& due, int64_t& value) {
    const std::lock_guard lock(mutex_);
    for (auto handler = waiting_.begin(); handler != waiting_.end(); ++handler) {
      value = value_of(handler->signal);
      if (!satisfies(value, handler->condition, handler->operand)) continue;
      due = *handler;
      waiting_.erase(handler);
      return true;
    }
    return false;
  }

  [[noreturn]] void serve() {
    for (;;) {
      Handler due{};
      int64_t value = 0;
      sleep_until([&] { return take_due(due, value); });
      if (due.function(value, due.argument)) add(due);
    }
  }

  std::mutex mutex_;
  std::list<Handler> waiting_;
};

}  // namespace

bool sleep_until(const std::function<bool()>& is_over, uint64_t nanoseconds) {
  Sleepers& sleepers = the<Sleepers>();
  std::unique_lock lock(sleepers.mutex);
  if (is_over()) return true;
  Sleeper sleeper{is_over};
  sleepers.all.push_back(&sleeper);
  constexpr uint64_t century = uint64_t{100} * 365 * 24 * 3600 * 1'000'000'000;
  sleeper.alarm.wait_for(lock, std::chrono::nanoseconds(std::min(nanoseconds, century)),
                         [&] { return sleeper.is_woken; });
  sleepers.all.erase(std::find(sleepers.all.begin(), sleepers.all.end(), &sleeper));
  return sleeper.is_woken;
}

void wake_sleepers() {
  Sleepers& sleepers = the<Sleepers>();
  const std::lock_guard lock(sleepers.mutex);
  for (Sleeper* sleeper : sleepers.all) {
    if (sleeper->is_woken || !sleeper->is_over()) continue;
    sleeper->is_woken = true;
    sleeper->alarm.notify_one();
  }
}

bool satisfies(int64_t value, uint32_t condition, int64_t operand) {
  switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ: return value == operand;
    case HSA_SIGNAL_CONDITION_NE: return value != operand;
    case HSA_SIGNAL_CONDITION_LT: return value < operand;
    default: return value >= operand;
  }
}

void complete(hsa_signal_t signal, uint64_t start) {
  if (signal.handle == 0) return;
  signal_of(signal).start_ts = start;
  signal_of(signal).end_ts = timestamp();
  hsa_signal_subtract_relaxed(signal, 1);
}

}  // namespace lockstep::emulator

using namespace lockstep::emulator;

hsa_status_t hsa_signal_create(hsa_signal_value_t initial_value, uint32_t, const hsa_agent_t*, hsa_signal_t* signal) {
  amd_signal_t* made = the<SignalStore>().take();
  if (!made) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  *made = {};
  made->kind = AMD_SIGNAL_KIND_USER;
  made->value = initial_value;
  // A kernel interrupts the host only for a signal with a mailbox. Nobody reads what it leaves there.
  made->event_mailbox_ptr = address_of(&made->reserved2);
  made->event_id = 1;
  signal->handle = address_of(made);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                                   const hsa_agent_t* consumers, uint64_t, hsa_signal_t* signal) {
  return hsa_signal_create(initial_value, num_consumers, consumers, signal);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal) {
  if (signal.handle == 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  the<SignalStore>().give_back(&signal_of(signal));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_signal_value_pointer(hsa_signal_t signal, volatile hsa_signal_value_t** value_ptr) {
  *value_ptr = &signal_of(signal).value;
  return HSA_STATUS_SUCCESS;
}

hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t signal) { return value_of(signal); }

void hsa_signal_silent_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  amd_signal_t& target = signal_of(signal);
  // Threads that share a queue may ring its doorbell out of order, so a doorbell keeps the highest value.
  int64_t old = value_of(signal);
  do {
    if (target.kind == AMD_SIGNAL_KIND_DOORBELL && old >= value) return;
  } while (!__atomic_compare_exchange_n(&target.value, &old, value, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
  hsa_signal_silent_store_relaxed(signal, value);
  wake_sleepers();
}

void hsa_signal_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  hsa_signal_store_screlease(signal, value);
}

void hsa_signal_add_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  __atomic_fetch_add(&signal_of(signal).value, value, __ATOMIC_ACQ_REL);
  wake_sleepers();
}

void hsa_signal_subtract_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  hsa_signal_add_relaxed(signal, -value);
}

// It sleeps even when asked to spin, since the kernels need the cores.
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t compare_value, uint64_t timeout_hint,
                                             hsa_wait_state_t) {
  int64_t value = 0;
  sleep_until([&] { return satisfies(value = value_of(signal), condition, compare_value); }, timeout_hint);
  return value;
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t cond, hsa_signal_value_t value,
                                          hsa_amd_signal_handler handler, void* arg) {
  the<Handlers>().add({signal, cond, value, handler, arg});
  return HSA_STATUS_SUCCESS;
}

// Every signal gets its times, whether profiling is on or not.
hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t*, int) { return HSA_STATUS_SUCCESS; }
hsa_status_t hsa_amd_profiling_async_copy_enable(bool) { return HSA_STATUS_SUCCESS; }

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t, hsa_signal_t signal,
                                                 hsa_amd_profiling_dispatch_time_t* time) {
  *time = {signal_of(signal).start_ts, signal_of(signal).end_ts};
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t* time) {
  *time = {signal_of(signal).start_ts, signal_of(signal).end_ts};
  return HSA_STATUS_SUCCESS;
}
