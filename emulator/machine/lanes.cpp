// The instructions that move values between lanes.

#include "emulator/machine/lanes.hpp"

#include "emulator/machine/instruction.hpp"

namespace lockstep::emulator {
namespace {

constexpr int no_lane = -1;

int within_row(int lane, int position) { return position >= 0 && position < 16 ? (lane & ~15) + position : no_lane; }

int dpp_source(const Syntax& syntax, int lane) {
  using Rule = int (*)(int lane, int amount);
  static constexpr std::pair<std::string_view, Rule> rules[] = {
      {"row_shl", [](int lane, int amount) { return within_row(lane, lane % 16 + amount); }},
      {"row_shr", [](int lane, int amount) { return within_row(lane, lane % 16 - amount); }},
      {"row_ror", [](int lane, int amount) { return within_row(lane, (lane - amount) & 15); }},
      {"row_newbcast", within_row},
      {"wave_shl", [](int lane, int) { return lane < 63 ? lane + 1 : no_lane; }},
      {"wave_shr", [](int lane, int) { return lane > 0 ? lane - 1 : no_lane; }},
      {"wave_rol", [](int lane, int) { return (lane + 1) & 63; }},
      {"wave_ror", [](int lane, int) { return (lane - 1) & 63; }},
      {"row_mirror", [](int lane, int) { return lane ^ 15; }},
      {"row_half_mirror", [](int lane, int) { return lane ^ 7; }},
      {"row_bcast", [](int lane, int last) { return lane > last ? (lane & ~last) - 1 : no_lane; }}};
  if (syntax.has("quad_perm")) return (lane & ~3) + (syntax.list("quad_perm", 0, 2) >> 2 * (lane % 4) & 3);
  for (const auto& [name, rule] : rules)
    if (syntax.has(name)) return rule(lane, syntax.number(name));
  reject_instruction();
}

int swizzle_source(unsigned pattern, int lane) {
  if (pattern < 0x8000) return (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  if (pattern < 0xc000) return (lane & ~3) + (pattern >> 2 * (lane % 4) & 3);
  if (pattern >= 0xe000) reject_instruction();
  const int fixed = pattern & 31, distance = pattern >> 5 & 31;
  return (lane & (32 | fixed)) | ((pattern & 0x400 ? lane - distance : lane + distance) & 31 & ~fixed);
}

// An inactive lane gives zero.
template <class SourceOf>
void pull(Wave& wave, int result, int data, SourceOf source_of) {
  wave.waits.issue(Queue::lds, {result, 1});
  Row offered{}, values;
  copy(offered, wave.v[data], wave.exec());
  for (int lane = 0; lane < lane_count; ++lane) values[lane] = offered[source_of(lane)];
  copy(wave.v[result], values, wave.exec());
}

Decoded decode_through_lds(const Syntax& syntax) {
  const unsigned offset = syntax.immediate();
  if (syntax.name == "ds_swizzle_b32") {
    std::array<uint8_t, lane_count> sources;
    for (int lane = 0; lane < lane_count; ++lane) sources[lane] = swizzle_source(offset, lane);
    return instruction([sources, result = syntax.vector(0), data = syntax.vector(1)](
                           Wave& wave) { pull(wave, result, data, [&](int lane) { return sources[lane]; }); },
                       true);
  }
  if (syntax.name != "ds_bpermute_b32" && syntax.name != "ds_permute_b32") return nullptr;
  return instruction(
      [offset, pulls = syntax.name == "ds_bpermute_b32", result = syntax.vector(0), address = syntax.vector(1),
       data = syntax.vector(2)](Wave& wave) {
        const auto other = [&](int lane) { return (wave.v[address][lane] + offset) / 4 % lane_count; };
        if (pulls) return pull(wave, result, data, other);
        wave.waits.issue(Queue::lds, {result, 1});
        Row values{};
        for_lanes(wave.exec(), [&](int lane) { values[other(lane)] = wave.v[data][lane]; });
        copy(wave.v[result], values, wave.exec());
      },
      true);
}

}  // namespace

std::optional<LaneMove> LaneMove::of(const Syntax& syntax) {
  if (!syntax.has("row_mask")) return {};
  LaneMove move;
  move.reads_zero_without_source_ = syntax.has("bound_ctrl");
  const int rows = syntax.number("row_mask"), banks = syntax.number("bank_mask");
  for (int lane = 0; lane < lane_count; ++lane) {
    const int source = dpp_source(syntax, lane);
    move.sources_[lane] = source == no_lane ? lane : source;
    move.with_source_ |= uint64_t{source != no_lane} << lane;
    move.enabled_ |= uint64_t(rows >> lane / 16 & banks >> lane / 4 % 4 & 1) << lane;
  }
  return move;
}

uint64_t LaneMove::apply(const Row* from, Row* to, int rows, uint64_t exec) const {
  uint64_t valid = with_source_;
  if (exec != all_lanes)
    for (int lane = 0; lane < lane_count; ++lane) valid &= ~((~exec >> sources_[lane] & 1) << lane);
  for (int row = 0; row < rows; ++row) {
    Row moved;
    for (int lane = 0; lane < lane_count; ++lane) moved[lane] = from[row][sources_[lane]];
    fill(to[row], 0);
    copy(to[row], moved, valid);
  }
  return exec & enabled_ & (reads_zero_without_source_ ? all_lanes : valid);
}

Decoded decode_lanes(const Syntax& syntax) {
  if (syntax.name == "v_readfirstlane_b32") {
    return instruction([result = syntax.scalar_register(0), data = syntax.vector(1)](Wave& wave) {
      wave.s[result] = wave.v[data][first_lane(wave.exec())];
    });
  }
  if (syntax.name == "v_readlane_b32") {
    return instruction([result = syntax.scalar_register(0), data = syntax.vector(1), lane = syntax.scalar(2)](
                           Wave& wave) { wave.s[result] = wave.v[data][wave.read(lane) % lane_count]; });
  }
  if (syntax.name == "v_writelane_b32") {
    return instruction([result = syntax.vector(0), data = syntax.scalar(1), lane = syntax.scalar(2)](Wave& wave) {
      wave.v[result][wave.read(lane) % lane_count] = wave.read(data);
    });
  }
  if (syntax.name == "v_swap_b32") {
    return instruction([a = syntax.vector(0), b = syntax.vector(1)](Wave& wave) {
      const Row old = wave.v[a];
      copy(wave.v[a], wave.v[b], wave.exec());
      copy(wave.v[b], old, wave.exec());
    });
  }
  return decode_through_lds(syntax);
}

}  // namespace lockstep::emulator
