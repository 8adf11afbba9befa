#include "emulator/machine/waits.hpp"

#include <string>

#include "emulator/machine/machine.hpp"

namespace lockstep::emulator {
namespace {

constexpr Queue queues[] = {Queue::vector_memory, Queue::lds, Queue::scalar_memory};

std::string register_name(int index) {
  if (index < first_accumulator) return "v" + std::to_string(index);
  if (index < vector_count) return "a" + std::to_string(index - first_accumulator);
  return (index - vector_count) / 2 == vcc_register / 2 ? "vcc" : "s" + std::to_string(index - vector_count);
}

[[noreturn]] void report_missing_wait(int index, Queue queue) {
  throw Fault(Fault::Kind::missing_wait, "it uses " + register_name(index) +
                                             ", which a load may still be writing: an s_waitcnt " +
                                             (queue == Queue::vector_memory ? "vmcnt" : "lgkmcnt") + " is missing");
}

}  // namespace

void Waits::check_overwrite(int index, Queue queue) const {
  for (const Queue earlier : queues)
    if (loads_[index][int(earlier)] && (earlier != queue || queue == Queue::scalar_memory))
      report_missing_wait(index, earlier);
}

void Waits::report(const RegisterSet& registers) const {
  for (int index = 0; index < RegisterSet::size; ++index)
    for (const Queue queue : queues)
      if (registers.holds(index) && loads_[index][int(queue)]) report_missing_wait(index, queue);
}

}  // namespace lockstep::emulator
