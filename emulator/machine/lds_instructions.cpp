// The ds instructions that read and write LDS.

#include <algorithm>

#include "emulator/machine/instruction.hpp"
#include "emulator/machine/memory.hpp"

namespace lockstep::emulator {
namespace {

struct LdsInstruction {
  Access accesses[2];
  uint32_t offsets[2] = {};
  int count = 1;
  int address = 0;
  RegisterRange loaded;

  // rocBLAS clears its sums by reading far beyond any LDS, and never waits for those zeros if it has nothing to add.
  // The manual does not promise that they arrive in time, so no other read is excused.
  bool only_clears(const Row* places, uint64_t lanes) const {
    constexpr uint32_t largest_lds_bytes = 64 << 10;
    if (accesses[0].kind != Access::Kind::load || lanes != all_lanes) return false;
    return std::all_of(places, places + count, [](const Row& row) {
      return std::all_of(row.lanes, row.lanes + lane_count, [](uint32_t place) { return place >= largest_lds_bytes; });
    });
  }

  void operator()(Wave& wave) const {
    Row places[2], unused[2];
    for (int i = 0; i < count; ++i)
      for (int lane = 0; lane < lane_count; ++lane) places[i][lane] = wave.v[address][lane] + offsets[i];
    if (only_clears(places, wave.exec())) {
      wave.waits.issue_unwatched(Queue::lds, loaded);
    } else {
      wave.waits.issue(Queue::lds, loaded);
    }
    for (int i = 0; i < count; ++i)
      access_lds(wave, accesses[i], places[i], wave.exec(),
                 loaded.count ? wave.v + loaded.first + i * accesses[0].rows() : unused);
  }
};

// From a name such as read_u8_d16_hi or add_u32.
std::optional<Access> decode_access(const std::string& operation, std::string_view type) {
  Access access;
  if (const Atomic* atomic = find_lds_atomic(operation + "_" + std::string(type))) {
    access.kind = Access::Kind::update;
    access.atomic = *atomic;
    access.bytes = atomic->bytes;
    return access;
  }
  if ((operation != "read" && operation != "write") || starts_with(type, "addtid")) return {};
  access.kind = operation == "read" ? Access::Kind::load : Access::Kind::store;
  access.is_high_half = remove_suffix(type, "_hi");
  access.is_half = remove_suffix(type, "_d16");
  access.is_signed = type[0] == 'i';
  access.bytes = std::stoi(std::string(type.substr(1))) / 8;
  return access;
}

// ds_append and ds_consume change a counter by the number of active lanes, and give each its old value.
Decoded decode_counter(const Syntax& syntax, const Atomic& atomic) {
  Access access;
  access.kind = Access::Kind::update;
  access.atomic = atomic;
  access.data = access.second = syntax.vector(0);
  return instruction(
      [access, offset = syntax.immediate()](Wave& wave) {
        wave.waits.issue(Queue::lds, {access.data, 1});
        const uint64_t exec = wave.exec();
        if (exec == 0) return;
        Row places, old;
        fill(places, (wave.s[m0_register] & 0xffff) + offset);
        wave.v[access.data][first_lane(exec)] = __builtin_popcountll(exec);
        access_lds(wave, access, places, exec & -exec, &old);
        fill(old, old[first_lane(exec)]);
        copy(wave.v[access.data], old, exec);
      },
      true);
}

}  // namespace

Decoded decode_lds(const Syntax& syntax) {
  std::string_view name = syntax.name;
  if (!remove_prefix(name, "ds_") || syntax.has("gds")) return nullptr;
  if (name == "append") return decode_counter(syntax, *find_lds_atomic("add_u32"));
  if (name == "consume") return decode_counter(syntax, *find_lds_atomic("sub_u32"));
  std::string_view operation = name.substr(0, name.find('_')), type = name.substr(name.find('_') + 1);
  const bool returns = remove_prefix(type, "rtn_");
  const int stride = remove_suffix(operation, "st64") ? 64 : 1;
  const bool is_pair = remove_suffix(operation, "2");
  const std::optional<Access> access = decode_access(std::string(operation), type);
  if (!access) return nullptr;

  LdsInstruction self;
  self.count = is_pair ? 2 : 1;
  size_t next = 0;
  if (returns || access->kind == Access::Kind::load) self.loaded = {syntax.vector(next++), self.count * access->rows()};
  self.address = syntax.vector(next++);
  for (int i = 0; i < self.count; ++i) {
    Access& part = self.accesses[i] = *access;
    self.offsets[i] = is_pair ? syntax.number(i ? "offset1" : "offset0") * stride * access->bytes : syntax.immediate();
    if (part.kind != Access::Kind::load) part.data = part.second = syntax.vector(next++);
    if (part.atomic.takes_second) part.second = syntax.vector(next++);
  }
  return instruction(self, self.loaded.count > 0);
}

}  // namespace lockstep::emulator
