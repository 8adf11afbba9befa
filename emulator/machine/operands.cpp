#include "emulator/machine/operands.hpp"

#include "emulator/machine/floats.hpp"
#include "emulator/machine/host_rounding.hpp"

namespace lockstep::emulator {
namespace {

template <class T, class Function>
void transform(const Row* from, Row* to, Function function) {
#pragma GCC ivdep
  for (int lane = 0; lane < lane_count; ++lane)
    lanes::store<T>(to, nullptr, lane, function(lanes::load<T>(from, lane)));
}

// The rows hold a half as a float.
template <class Function>
void transform_floats(Type type, const Row* from, Row* to, Function function) {
  type == Type::f64 ? transform<double>(from, to, function) : transform<float>(from, to, function);
}

// Unlike the host's conversion, this leaves a signaling NaN as it is.
void widen_halves(const Row& from, Row& to) {
  for (int i = 0; i < 8; ++i) {
    const __m256i bits = _mm256_and_si256(from.parts()[i], _mm256_set1_epi32(0xffff));
    const __m256 values =
        _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(bits), _mm256_extracti128_si256(bits, 1)));
    const __m256i was_not_quiet =
        _mm256_andnot_si256(_mm256_slli_epi32(bits, 13), _mm256_set1_epi32(Format<float>::quiet));
    const __m256i is_nan = _mm256_castps_si256(_mm256_cmp_ps(values, values, _CMP_UNORD_Q));
    to.parts()[i] = _mm256_xor_si256(_mm256_castps_si256(values), _mm256_and_si256(was_not_quiet, is_nan));
  }
}

void round_to_halves(Row& row) {
  for (int i = 0; i < 8; ++i)
    row.parts()[i] =
        _mm256_cvtepu16_epi32(_mm256_cvtps_ph(_mm256_castsi256_ps(row.parts()[i]), _MM_FROUND_CUR_DIRECTION));
}

void flush(Type type, const Row* from, Row* to) {
  if (type == Type::f16) return transform<u32>(from, to, [](u32 a) { return a & 0x7c00 ? a : a & 0x8000; });
  transform_floats(type, from, to, [](auto a) { return flushed(a); });
}

bool flushes_results(const Operation& operation, Mode mode) {
  return operation.traits & Operation::flushes || !mode.keeps_subnormal_results(operation.result);
}

[[gnu::noinline]] void compute_floats(const Operation& operation, const Frame& frame, Mode mode,
                                      ResultModifiers modifiers) {
  operation.compute(frame);
  const Type type = operation.result;
  Row* const result = frame.result;
  // The hardware ignores the factor in IEEE mode, and where it keeps subnormal results.
  if (modifiers.factor != 1 && !mode.is_ieee() && !mode.keeps_subnormal_results(type))
    transform_floats(type, result, result, [&](auto a) { return a * modifiers.factor; });
  if (modifiers.clamps) {
    const bool keeps_nan = !mode.clamps_nan_to_zero();
    transform_floats(type, result, result, [=](auto a) {
      return a > 1 ? 1 : (a > 0) | (std::isnan(a) & keeps_nan) ? a : 0;
    });
  }
  if (type == Type::f16) round_to_halves(*result);
  if (flushes_results(operation, mode)) flush(type, result, result);
}

Operations make_operations() {
  Operations table;
  for (const auto add :
       {add_integer_operations, add_float_operations, add_conversions, add_division_steps, add_comparisons})
    add(table);
  return table;
}

}  // namespace

Source::Source(const Operand& operand, Type type)
    : type(type), is_negated(operand.is_negated), is_absolute(operand.is_absolute) {
  if (operand.is_vector()) {
    vector = operand.index;
  } else {
    scalar = operand.scalar(type);
  }
}

const Row* Source::prepare(const Row* bits, Row* buffer, Mode mode, unsigned traits) const {
  const auto changed = [&] { return std::exchange(bits, buffer); };
  if (!part.is_whole()) {
    const int up = 32 - part.offset - part.bits, down = 32 - part.bits;
    if (part.is_sign_extended) {
      transform<u32>(changed(), buffer, [=](u32 a) { return i32(a << up) >> down; });
    } else {
      transform<u32>(changed(), buffer, [=](u32 a) { return a << up >> down; });
    }
  }
  if (is_negated || is_absolute) {
    const u32 sign = is_narrow(type) ? 1u << 15 : 1u << 31, kept = is_absolute ? ~sign : ~0u,
              flipped = is_negated ? sign : 0;
    const int top = is_wide(type);
    if (top) copy(buffer[0], bits[0]);
    transform<u32>(changed() + top, buffer + top, [=](u32 a) { return (a & kept) ^ flipped; });
  }
  if (!is_float(type) || traits & Operation::reads_bits) return bits;
  if (traits & Operation::flushes || !mode.keeps_subnormal_inputs(type)) flush(type, changed(), buffer);
  if (type == Type::f16) widen_halves(*changed(), *buffer);
  if (!mode.is_ieee()) transform_floats(type, changed(), buffer, [](auto a) { return quieted(a); });
  return bits;
}

void compute(const Operation& operation, const Frame& frame, Mode mode, ResultModifiers modifiers) {
  if (!is_float(operation.result)) return operation.compute(frame);
  if (mode.rounding(operation.result) == 0) return compute_floats(operation, frame, mode, modifiers);
  const HostRounding rounding(mode.rounding(operation.result));
  compute_floats(operation, frame, mode, modifiers);
}

const Operation* find_operation(const std::string& name, bool clamps) {
  static const auto& table = *new Operations(make_operations());
  const Operation* operation = find(table, name);
  if (!operation || !clamps || is_float(operation->result)) return operation;
  if (const Operation* saturating = find(table, name + " clamp")) return saturating;
  // On floats, the modifier only asks for exceptions.
  if (!is_float(operation->sources[0])) reject_instruction();
  return operation;
}

}  // namespace lockstep::emulator
