// The vector unit's encodings: VOP1, VOP2, VOP3 and VOPC, with SDWA and DPP.

#include "emulator/machine/bits.hpp"
#include "emulator/machine/instruction.hpp"
#include "emulator/machine/lanes.hpp"
#include "emulator/machine/operands.hpp"

namespace lockstep::emulator {
namespace {

struct VectorInstruction : Instruction {
  Operation operation;
  int result = 0, flags = 0;
  Source sources[4];
  ResultModifiers modifiers;
  Part result_part;
  bool keeps_rest = false;
  std::optional<LaneMove> move;

  void execute(Wave& wave) const override {
    uint64_t exec = wave.exec();
    Row buffers[4][2], values[2], truths;
    Frame frame{{}, values, &truths, exec};
    for (int i = 0; i < operation.source_count; ++i) {
      const Source& source = sources[i];
      const Row* bits = source.vector < 0 ? source.bits(wave, buffers[i]) : wave.v + indexed(wave, source.vector, i);
      if (i == 0 && move) {
        exec = move->apply(bits, buffers[0], 1 + is_wide(source.type), exec);
        bits = buffers[0];
      }
      frame.sources[i] = source.prepare(bits, buffers[i], wave.mode, operation.traits);
    }
    compute(operation, frame, wave.mode, modifiers);
    if (operation.result != Type::none) {
      Row* const to = wave.v + indexed(wave, result, 3);
      if (!result_part.is_whole()) place_part(values[0], *to);
      write_result(to, values, exec);
    }
    if (operation.has_flags) write_flags(wave, truths, exec);
  }

  // After s_set_gpr_idx_on, m0 moves some operands to later registers. The result is operand 3.
  static int indexed(const Wave& wave, int index, int operand) {
    const uint32_t m0 = wave.s[m0_register];
    if (!wave.mode.indexes_registers() || !(m0 >> (12 + operand) & 1)) return index;
    return std::min<int>(index + (m0 & 255), vector_count - 2);
  }

  void place_part(Row& values, const Row& old) const {
    const uint32_t offset = result_part.offset, unused = 32 - result_part.bits;
    const uint32_t field = field_mask<uint32_t>(result_part.bits, offset);
    const uint32_t written = result_part.is_sign_extended ? ~0u << offset : field, kept = keeps_rest ? ~field : 0;
    for (int lane = 0; lane < lane_count; ++lane)
      values[lane] = (uint32_t(int32_t(values[lane] << unused) >> unused) << offset & written) | (old[lane] & kept);
  }

  void write_result(Row* to, const Row* values, uint64_t exec) const {
    copy(to[0], values[0], exec);
    if (is_wide(operation.result)) copy(to[1], values[1], exec);
  }

  void write_flags(Wave& wave, const Row& truths, uint64_t exec) const {
    const uint64_t mask = gather_signs(truths) & exec;
    wave.set_pair(flags, mask);
    if (operation.traits & Operation::writes_exec) wave.set_pair(exec_register, mask);
  }

  bool is_plain() const {
    return !move && result_part.is_whole() && !modifiers.clamps && operation.result != Type::f16 &&
           !(operation.traits & Operation::flushes);
  }
};

// Most instructions change nothing about their result, and in the usual mode can compute it in its register.
template <int source_count>
struct PlainInstruction final : VectorInstruction {
  explicit PlainInstruction(const VectorInstruction& general) : VectorInstruction(general) {
    for (int i = 0; i < source_count; ++i) is_source_plain[i] = sources[i].is_plain();
  }

  void execute(Wave& wave) const override {
    if (!wave.mode.is_usual()) return VectorInstruction::execute(wave);
    const uint64_t exec = wave.exec();
    Row buffers[source_count][2], values[2], truths;
    Frame frame;
    frame.result = exec == all_lanes ? wave.v + result : values;
    frame.flags = &truths;
    frame.exec = exec;
    for (int i = 0; i < source_count; ++i) {
      const Row* bits = sources[i].bits(wave, buffers[i]);
      frame.sources[i] = is_source_plain[i] ? bits : sources[i].prepare(bits, buffers[i], wave.mode, operation.traits);
    }
    operation.compute(frame);
    if (exec != all_lanes && operation.result != Type::none) write_result(wave.v + result, values, exec);
    if (operation.has_flags) write_flags(wave, truths, exec);
  }

  bool is_source_plain[source_count];
};

Part sdwa_part(const Syntax& syntax, std::string_view modifier, bool is_sign_extended) {
  const std::string* name = find(syntax.modifiers, modifier);
  if (!name || *name == "DWORD") return {};
  const uint8_t bits = starts_with(*name, "BYTE") ? 8 : 16;
  return {uint8_t((name->back() - '0') * bits), bits, is_sign_extended};
}

void decode_result_part(const Syntax& syntax, VectorInstruction& decoded) {
  if (const std::string* unused = find(syntax.modifiers, "dst_unused")) {
    decoded.result_part = sdwa_part(syntax, "dst_sel", *unused == "UNUSED_SEXT");
    decoded.keeps_rest = *unused == "UNUSED_PRESERVE";
  } else if (is_narrow(decoded.operation.result)) {
    const bool is_high = syntax.list("op_sel") >> decoded.operation.source_count & 1;
    decoded.keeps_rest = is_high || decoded.operation.traits & Operation::keeps_other_half;
    if (decoded.keeps_rest) decoded.result_part = is_high ? high_half : Part{0, 16};
  }
}

void decode_operands(const Syntax& syntax, VectorInstruction& decoded) {
  const Operation& operation = decoded.operation;
  size_t next = 0;
  if (operation.result != Type::none) decoded.result = syntax.vector(next++);
  if (operation.has_flags) decoded.flags = syntax.scalar_register(next++);
  for (int i = 0; i < operation.source_count; ++i) {
    Source& source = decoded.sources[i];
    const bool is_last = i == operation.source_count - 1;
    if (is_last && operation.traits & Operation::reads_vcc) {
      source.type = Type::mask;
      source.scalar.index = vcc_register;
      continue;
    }
    const Operand& operand = syntax.operand(is_last && operation.traits & Operation::accumulates ? 0 : next++);
    source = Source(operand, operation.sources[i]);
    source.part = sdwa_part(syntax, "src" + std::to_string(i) + "_sel", operand.is_sign_extended);
    if (is_narrow(source.type) && syntax.list("op_sel") >> i & 1) source.part = high_half;
  }
  if (next != syntax.operands.size()) reject_instruction();
}

}  // namespace

Decoded decode_vector(const Syntax& syntax) {
  const Operation* operation = find_operation(syntax.name, syntax.has("clamp"));
  if (!operation) return nullptr;
  // The integer dot products have the packed encoding, but take their sources whole. The addend has no halves, so its
  // bit of op_sel_hi means nothing: compilers set it, and rocBLAS's assembly does not.
  if (starts_with(syntax.name, "v_dot") && (syntax.list("op_sel") || (syntax.list("op_sel_hi", 3) & 3) != 3 ||
                                            syntax.list("neg_lo") || syntax.list("neg_hi")))
    reject_instruction();

  VectorInstruction decoded;
  decoded.operation = *operation;
  decode_operands(syntax, decoded);
  decode_result_part(syntax, decoded);
  decoded.modifiers = {syntax.has("clamp"), float(syntax.number("mul", 1)) / syntax.number("div", 1)};
  decoded.move = LaneMove::of(syntax);
  if (!decoded.is_plain()) return std::make_unique<VectorInstruction>(decoded);
  switch (operation->source_count) {
    case 1: return std::make_unique<PlainInstruction<1>>(decoded);
    case 2: return std::make_unique<PlainInstruction<2>>(decoded);
    case 3: return std::make_unique<PlainInstruction<3>>(decoded);
    default: return std::make_unique<PlainInstruction<4>>(decoded);
  }
}

}  // namespace lockstep::emulator
