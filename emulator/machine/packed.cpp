// The VOP3P encoding: two operations in one instruction, and the ones that mix halves and floats.

#include "emulator/machine/floats.hpp"
#include "emulator/machine/instruction.hpp"
#include "emulator/machine/lanes.hpp"
#include "emulator/machine/operands.hpp"

namespace lockstep::emulator {
namespace {

// An operation with its sources.
struct Step {
  Operation operation;
  Source sources[4];
  bool clamps = false;

  void run(const Wave& wave, Row* result) const {
    Row buffers[4][2];
    Frame frame{{}, result, nullptr, wave.exec()};
    const bool is_usual = wave.mode.is_usual() && !(operation.traits & Operation::flushes);
    for (int i = 0; i < operation.source_count; ++i) {
      const Row* bits = sources[i].bits(wave, buffers[i]);
      frame.sources[i] =
          is_usual && sources[i].is_plain() ? bits : sources[i].prepare(bits, buffers[i], wave.mode, operation.traits);
    }
    compute(operation, frame, wave.mode, {clamps});
  }
};

// What the lower or the upper operation takes from a source: a half of its register, or a register of its pair.
Source select(const Syntax& syntax, int position, Type type, bool is_upper) {
  const Operand& operand = syntax.operand((position + 1) % syntax.operands.size());
  Source source(operand, type);
  source.is_negated = syntax.list(is_upper ? "neg_hi" : "neg_lo") >> position & 1;
  if (!((is_upper ? syntax.list("op_sel_hi", 7) : syntax.list("op_sel")) >> position & 1)) return source;
  if (is_narrow(type)) {
    source.part = high_half;
  } else if (operand.is_vector()) {
    ++source.vector;
  } else if (operand.kind == Operand::Kind::scalar) {
    ++source.scalar.index;
  } else {
    source.scalar.bits = uint64_t(operand.integer) >> 32;
  }
  return source;
}

Decoded run_pair(int result, const Step& lower, const Step& upper) {
  return instruction([=](Wave& wave) {
    Row values[2];
    lower.run(wave, values);
    upper.run(wave, values + 1);
    if (is_narrow(lower.operation.result)) {
      for (int lane = 0; lane < lane_count; ++lane) values[0][lane] |= values[1][lane] << 16;
    } else {
      copy(wave.v[result + 1], values[1], wave.exec());
    }
    copy(wave.v[result], values[0], wave.exec());
  });
}

Decoded decode_pair(const Syntax& syntax, std::string_view name) {
  const Operation* operation =
      find_operation("v_" + std::string(name == "fmac_f16" ? "fma_f16" : name), syntax.has("clamp"));
  if (!operation) return nullptr;
  Step steps[2];
  for (const bool is_upper : {false, true}) {
    Step& step = steps[is_upper];
    step = {*operation, {}, syntax.has("clamp")};
    for (int i = 0; i < operation->source_count; ++i)
      step.sources[i] = select(syntax, i, operation->sources[i], is_upper);
    if (name == "mov_b32") step.sources[0] = select(syntax, is_upper, Type::b32, false);
  }
  return run_pair(syntax.vector(0), steps[0], steps[1]);
}

// op_sel_hi says which sources are halves. A result that is a half is rounded to a float first.
Decoded decode_mix(const Syntax& syntax) {
  Step sum{*find_operation("v_fma_f32", false), {}, syntax.has("clamp")};
  for (int i = 0; i < 3; ++i) {
    const bool is_half = syntax.list("op_sel_hi") >> i & 1;
    sum.sources[i] = Source(syntax.operand(i + 1), is_half ? Type::f16 : Type::f32);
    if (is_half && syntax.list("op_sel") >> i & 1) sum.sources[i].part = high_half;
  }
  const Operation* narrow = syntax.name == "v_fma_mix_f32" ? nullptr : find_operation("v_cvt_f16_f32", false);
  return instruction([=, result = syntax.vector(0), offset = syntax.name == "v_fma_mixhi_f16" ? 16 : 0](Wave& wave) {
    Row values;
    sum.run(wave, &values);
    if (narrow) {
      compute(*narrow, {{&values}, &values, nullptr, wave.exec()}, wave.mode, {});
      for (int lane = 0; lane < lane_count; ++lane)
        values[lane] = values[lane] << offset | (wave.v[result][lane] & ~(0xffffu << offset));
    }
    copy(wave.v[result], values, wave.exec());
  });
}

// gfx90a flushes the subnormal inputs and results of these.
Decoded decode_dot_product(const Syntax& syntax) {
  const Operation operation = each_lane([](Half a, Half b, Half c, Half d) { return double{a} * b + double{c} * d; });
  Step products{operation.with(Operation::flushes), {}, false};
  for (int i = 0; i < 4; ++i) products.sources[i] = select(syntax, i % 2, Type::f16, i / 2);
  Source addend(syntax.operand(3 % syntax.operands.size()), Type::f32);
  addend.is_negated = syntax.list("neg_lo") >> 2 & 1;
  const Operation add = each_lane([](double a, float b) { return float(a + b); }).with(Operation::flushes);
  return instruction([=, result = syntax.vector(0), clamps = syntax.has("clamp")](Wave& wave) {
    Row sums[2], buffer[2], values;
    products.run(wave, sums);
    const Row* old = addend.prepare(addend.bits(wave, buffer), buffer, wave.mode, add.traits);
    compute(add, {{sums, old}, &values, nullptr, wave.exec()}, wave.mode, {clamps});
    copy(wave.v[result], values, wave.exec());
  });
}

}  // namespace

Decoded decode_packed(const Syntax& syntax) {
  if (LaneMove::of(syntax)) return nullptr;
  if (std::string_view name = syntax.name; remove_prefix(name, "v_pk_")) return decode_pair(syntax, name);
  if (starts_with(syntax.name, "v_fma_mix")) return decode_mix(syntax);
  if (syntax.name == "v_dot2_f32_f16" || syntax.name == "v_dot2c_f32_f16") return decode_dot_product(syntax);
  return nullptr;
}

}  // namespace lockstep::emulator
