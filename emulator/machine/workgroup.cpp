// Gives a workgroup's wavefronts their turns, and says where a fault happened.

#include <cxxabi.h>

#include <algorithm>

#include "emulator/machine/code.hpp"
#include "emulator/machine/host_rounding.hpp"

namespace lockstep::emulator {
namespace {

constexpr int instructions_in_turn = 2000, instructions_in_run = 50000;
constexpr uint32_t lds_granule = 512;

std::string demangled(const std::string& symbol) {
  std::string_view stem = symbol;
  remove_suffix(stem, ".kd");
  std::string name(stem);
  if (!starts_with(name, "_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : name;
}

std::string describe_place(const Wave& wave, uint64_t pc) {
  const Group& group = *wave.group;
  const Code::Cache& code = *group.dispatch.code->cache;
  const std::string place = code.holds(pc) ? "`" + code.syntax(pc).text + "` at offset " + hexadecimal(code.offset(pc))
                                           : "a jump to " + hexadecimal(pc);
  return "kernel " + demangled(group.dispatch.kernel) + ", workgroup (" + std::to_string(group.index[0]) + ", " +
         std::to_string(group.index[1]) + ", " + std::to_string(group.index[2]) + "), wavefront " +
         std::to_string(wave.number) + ", " + place;
}

// Gives the number of instructions that ran.
int take_turn(Wave& wave, Code::Cache& code) {
  wave.state = Wave::State::ready;
  uint64_t pc = wave.pc;
  int count = 0;
  try {
    for (const Instruction* instruction = &code.at(pc);; instruction = &code.after(*instruction, pc)) {
      wave.waits.check(instruction->touched);
      wave.pc = instruction->next;
      instruction->execute(wave);
      if (++count == instructions_in_turn || wave.state != Wave::State::ready) return count;
      pc = wave.pc;
    }
  } catch (const Fault& fault) {
    throw Fault(fault.kind, describe_place(wave, pc) + ": " + fault.what());
  }
}

}  // namespace

struct Workgroup::State {
  Group group;
  std::vector<std::unique_ptr<Wave>> waves;  // It keeps those that an earlier, larger workgroup needed.

  int count(Wave::State state) const {
    return std::count_if(waves.begin(), waves.end(), [&](const auto& wave) { return wave->state == state; });
  }
};

Workgroup::Workgroup() : state_(std::make_unique<State>()) {}

Workgroup::~Workgroup() = default;

void Workgroup::begin(const Dispatch& dispatch, std::array<uint32_t, 3> index) {
  Group& group = state_->group;
  group.dispatch = dispatch;
  group.index = index;
  group.lds.resize((dispatch.lds_bytes + lds_granule - 1) / lds_granule * lds_granule);
  uint8_t* const lds = group.lds.data();
  for (size_t i = 0, words = group.lds.size() / 4; i < words; ++i) {
    const uint32_t word = junk(i);
    std::memcpy(lds + 4 * i, &word, 4);
  }

  const std::array<uint32_t, 3> extent = workgroup_extent(group);
  const size_t count = (extent[0] * extent[1] * extent[2] + lane_count - 1) / lane_count;
  auto& waves = state_->waves;
  // make_unique would clear all the registers, and so take memory for those that no kernel uses.
  while (waves.size() < count) waves.push_back(std::unique_ptr<Wave>(new Wave));
  for (const auto& wave : waves) wave->state = Wave::State::ended;
  for (size_t i = 0; i < count; ++i) start_wave(*waves[i], group, i);
}

Workgroup::Progress Workgroup::run() {
  const HostRounding rounding(0);
  Group& group = state_->group;
  group.allocations = {};
  for (int instructions = 0; instructions < instructions_in_run;) {
    bool has_changed_memory = false;
    for (const auto& wave : state_->waves) {
      if (wave->state != Wave::State::ready && wave->state != Wave::State::polling) continue;
      const uint64_t changes = wave->changes;
      instructions += take_turn(*wave, *group.dispatch.code->cache);
      has_changed_memory |= wave->changes != changes;
    }

    // The wavefronts that did not poll may well be spinning on LDS, for the one that did.
    if (state_->count(Wave::State::polling) > 0) {
      if (!has_changed_memory) return Progress::waiting;
    } else if (state_->count(Wave::State::ready) == 0) {
      if (state_->count(Wave::State::at_barrier) == 0) return Progress::ended;
      for (const auto& wave : state_->waves)
        if (wave->state == Wave::State::at_barrier) wave->state = Wave::State::ready;
    }
  }
  return Progress::running;
}

}  // namespace lockstep::emulator
