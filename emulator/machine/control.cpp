// Branches, calls, barriers, waits, messages, and the hardware's own registers.

#include <chrono>

#include "emulator/machine/bits.hpp"
#include "emulator/machine/instruction.hpp"

namespace lockstep::emulator {
namespace {

enum HardwareRegister { mode = 1, status = 2, trap_status = 3, hardware_id = 4, memory_bases = 15 };

uint64_t branch_target(const Syntax& syntax) { return syntax.address + 4 + 4 * int16_t(syntax.immediate()); }

template <class Condition>
Decoded branch(const Syntax& syntax, Condition is_taken) {
  return instruction([is_taken, target = branch_target(syntax)](Wave& wave) {
    if (is_taken(wave)) wave.pc = target;
  });
}

Decoded decode_jump(const Syntax& syntax) {
  const std::string& name = syntax.name;
  if (name == "s_branch") return branch(syntax, [](Wave&) { return true; });
  if (name == "s_cbranch_scc0") return branch(syntax, [](Wave& wave) { return wave.scc() == 0; });
  if (name == "s_cbranch_scc1") return branch(syntax, [](Wave& wave) { return wave.scc() != 0; });
  if (name == "s_cbranch_vccz") return branch(syntax, [](Wave& wave) { return wave.pair(vcc_register) == 0; });
  if (name == "s_cbranch_vccnz") return branch(syntax, [](Wave& wave) { return wave.pair(vcc_register) != 0; });
  if (name == "s_cbranch_execz") return branch(syntax, [](Wave& wave) { return wave.exec() == 0; });
  if (name == "s_cbranch_execnz") return branch(syntax, [](Wave& wave) { return wave.exec() != 0; });
  if (name == "s_getpc_b64")
    return instruction([result = syntax.scalar_register(0)](Wave& wave) { wave.set_pair(result, wave.pc); });
  if (name == "s_setpc_b64")
    return instruction([target = syntax.scalar_register(0)](Wave& wave) { wave.pc = wave.pair(target); });
  if (name == "s_swappc_b64" || name == "s_call_b64") {
    const Scalar target =
        name == "s_call_b64" ? Scalar{zero_register, branch_target(syntax)} : syntax.scalar(1, Type::b64);
    return instruction([target, result = syntax.scalar_register(0)](Wave& wave) {
      wave.set_pair(result, std::exchange(wave.pc, wave.read_wide(target)));
    });
  }
  return nullptr;
}

uint32_t read_hardware_register(Wave& wave, int number) {
  switch (number) {
    case mode: return wave.mode.bits;
    case status: return wave.scc() | (wave.exec() == 0) << 9 | (wave.pair(vcc_register) == 0) << 10 | 1 << 16;
    case trap_status: return 0;
    // The wavefront's slot, its SIMD and its compute unit.
    case hardware_id: return wave.number / 4 | wave.number % 4 << 4 | wave.group->index[0] % 8 << 8;
    case memory_bases: return lds_aperture | scratch_aperture >> 16;
    default: reject_instruction();
  }
}

Decoded decode_hardware_register(const Syntax& syntax) {
  const int number = syntax.immediate() & 63, offset = syntax.immediate() >> 6 & 31;
  const uint32_t mask = field_mask<uint64_t>((syntax.immediate() >> 11) + 1, offset);
  if (syntax.name == "s_getreg_b32") {
    return instruction([=, result = syntax.scalar_register(0)](Wave& wave) {
      wave.s[result] = (read_hardware_register(wave, number) & mask) >> offset;
    });
  }
  if (!starts_with(syntax.name, "s_setreg_") || number != mode) return nullptr;
  const Scalar value = syntax.name == "s_setreg_b32" ? syntax.scalar(1) : Scalar{zero_register, syntax.words[1]};
  return instruction(
      [=](Wave& wave) { wave.mode.bits = (wave.mode.bits & ~mask) | (wave.read(value) << offset & mask); });
}

// m0 holds the index in its lowest byte, and from bit 12 on the operands that it applies to.
Decoded decode_indexing(const Syntax& syntax) {
  const auto set_m0 = [](Wave& wave, uint32_t mask, uint32_t bits) {
    wave.s[m0_register] = (wave.s[m0_register] & ~mask) | (bits & mask);
  };
  if (syntax.name == "s_set_gpr_idx_on") {
    return instruction([=, index = syntax.scalar(0), operands = syntax.immediate() >> 8](Wave& wave) {
      set_m0(wave, 0xf0ff, (wave.read(index) & 0xff) | operands << 12);
      wave.mode.bits |= Mode::register_indexing;
    });
  }
  if (syntax.name == "s_set_gpr_idx_off")
    return instruction([](Wave& wave) { wave.mode.bits &= ~Mode::register_indexing; });
  if (syntax.name == "s_set_gpr_idx_idx")
    return instruction([=, index = syntax.scalar(0)](Wave& wave) { set_m0(wave, 0xff, wave.read(index)); });
  if (syntax.name == "s_set_gpr_idx_mode")
    return instruction([=, operands = syntax.immediate()](Wave& wave) { set_m0(wave, 0xf000, operands << 12); });
  return nullptr;
}

// Both clocks count at 100 MHz.
uint64_t read_clock() { return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(10); }

}  // namespace

Decoded decode_control(const Syntax& syntax) {
  const std::string& name = syntax.name;
  const unsigned immediate = syntax.immediate();
  if (name == "s_waitcnt") {
    const unsigned vmcnt = (immediate & 15) | immediate >> 14 << 4, lgkmcnt = immediate >> 8 & 15;
    return instruction([=](Wave& wave) { wave.waits.wait(vmcnt, lgkmcnt); });
  }
  if (name == "s_endpgm") return instruction([](Wave& wave) { wave.state = Wave::State::ended; });
  if (name == "s_barrier") return instruction([](Wave& wave) { wave.state = Wave::State::at_barrier; });
  if (name == "s_sleep") return instruction([](Wave& wave) { wave.state = Wave::State::polling; });
  if (name == "s_memtime" || name == "s_memrealtime") {
    return instruction(
        [result = syntax.scalar_register(0)](Wave& wave) {
          wave.waits.issue(Queue::scalar_memory, {vector_count + result, 2});
          wave.set_pair(result, read_clock());
        },
        true);
  }
  constexpr unsigned interrupt_message = 1, debugger_trap = 3;
  if (name == "s_sendmsg" && (immediate & 15) == interrupt_message)
    return instruction([](Wave& wave) { wave.group->dispatch.interrupt(); });
  if (name == "s_trap" && immediate != debugger_trap)
    return instruction([](Wave&) { throw Fault(Fault::Kind::trap, "the kernel stopped itself with a trap"); });
  for (const char* hint :
       {"s_nop", "s_setprio", "s_wakeup", "s_trap", "s_icache_inv", "s_incperflevel", "s_decperflevel", "s_ttracedata",
        "s_dcache_inv", "s_dcache_inv_vol", "s_dcache_wb", "s_dcache_wb_vol", "v_nop"})
    if (name == hint) return instruction([](Wave&) {});
  for (const auto decoder : {decode_jump, decode_hardware_register, decode_indexing})
    if (Decoded decoded = decoder(syntax)) return decoded;
  return nullptr;
}

}  // namespace lockstep::emulator
