// The global, flat, scratch and buffer instructions, and the scalar loads.

#include <algorithm>

#include "emulator/machine/instruction.hpp"
#include "emulator/machine/memory.hpp"

namespace lockstep::emulator {
namespace {

struct MemoryInstruction {
  Access access;
  RegisterRange loaded;
  int address = -1;  // A vector register, if it has one.
  Scalar base;
  int32_t offset = 0;

  // An update that returns nothing still needs a place for the old values.
  Row* result(Wave& wave, Row* unused) const { return loaded.count ? wave.v + loaded.first : unused; }

  Row offsets(const Wave& wave, uint32_t first) const {
    Row row;
    fill(row, first + offset);
    if (address >= 0)
      for (int lane = 0; lane < lane_count; ++lane) row[lane] += wave.v[address][lane];
    return row;
  }

  Addresses wide_addresses(const Wave& wave) const {
    Addresses addresses;
    for (int lane = 0; lane < lane_count; ++lane) addresses[lane] = wide_lane(wave.v + address, lane) + offset;
    return addresses;
  }
};

void run_global(const MemoryInstruction& self, Wave& wave) {
  Row unused[2];
  wave.waits.issue(Queue::vector_memory, self.loaded);
  access_global(wave, self.access, self.wide_addresses(wave), wave.exec(), self.result(wave, unused));
}

void run_global_with_base(const MemoryInstruction& self, Wave& wave) {
  Row unused[2];
  Addresses addresses;
  const uint64_t base = wave.read_wide(self.base) + self.offset;
  for (int lane = 0; lane < lane_count; ++lane) addresses[lane] = base + wave.v[self.address][lane];
  wave.waits.issue(Queue::vector_memory, self.loaded);
  access_global(wave, self.access, addresses, wave.exec(), self.result(wave, unused));
}

void run_scratch(const MemoryInstruction& self, Wave& wave) {
  Row unused[2];
  wave.waits.issue(Queue::vector_memory, self.loaded);
  access_scratch(wave, self.access, self.offsets(wave, wave.read(self.base)), wave.exec(), self.result(wave, unused));
}

void run_flat(const MemoryInstruction& self, Wave& wave) {
  const auto lanes_in = [&](uint32_t aperture) {
    Row truths;
    for (int lane = 0; lane < lane_count; ++lane) truths[lane] = wave.v[self.address + 1][lane] == aperture ? ~0u : 0;
    return gather_signs(truths) & wave.exec();
  };
  const uint64_t exec = wave.exec(), lds = lanes_in(lds_aperture), scratch = lanes_in(scratch_aperture);
  // It counts in both counters, but only the one for the memory that it reaches promises anything.
  wave.waits.issue(lds && lds == exec ? Queue::lds : Queue::vector_memory, self.loaded);
  if (lds && lds != exec) wave.waits.record(Queue::lds, self.loaded);

  Row unused[2], *const result = self.result(wave, unused);
  if ((lds | scratch) == 0) return access_global(wave, self.access, self.wide_addresses(wave), exec, result);
  const Row offsets = self.offsets(wave, 0);
  access_global(wave, self.access, self.wide_addresses(wave), exec & ~(lds | scratch), result);
  access_lds(wave, self.access, offsets, lds, result);
  access_scratch(wave, self.access, offsets, scratch, result);
}

struct BufferInstruction : MemoryInstruction {
  int resource = 0, index = -1;

  void operator()(Wave& wave) const {
    const uint32_t* const words = wave.s + resource;
    const uint64_t begin = (wave.pair(resource) & 0xffffffffffff) + wave.read(base);
    const bool is_swizzled = words[1] >> 31, adds_lane = words[3] >> 23 & 1;
    Row unused[2], *const to = result(wave, unused);
    wave.waits.issue(Queue::vector_memory, loaded);
    if (!is_swizzled && !adds_lane) return run_linear(wave, begin, words[1] >> 16 & 0x3fff, words[2], to);
    // The scalar offset counts the bytes of all lanes.
    const uint64_t skipped = begin - wave.scratch.address();
    if (!is_swizzled || !adds_lane || index >= 0 || skipped % sizeof(Row) != 0 || skipped >> 32)
      throw Fault(Fault::Kind::instruction, "the emulator knows no swizzled buffer but the wavefront's scratch memory");
    access_scratch(wave, access, offsets(wave, skipped / lane_count), wave.exec(), to);
  }

  // Beyond the buffer's end, each word reads as zero and ignores writes. The scalar offset counts towards that end,
  // which is all that keeps rocBLAS's gemm inside its matrices.
  void run_linear(Wave& wave, uint64_t begin, uint32_t stride, uint32_t records, Row* to) const {
    const Row within = offsets(wave, 0), indices = index >= 0 ? wave.v[index] : Row{};
    const uint32_t bytes_left = records - std::min(records, wave.read(base));
    Access part = access;
    if (access.kind != Access::Kind::update) part.bytes = std::min(access.bytes, 4);
    for (int i = 0; i < access.bytes / part.bytes; ++i, ++part.data) {
      Addresses addresses;
      uint64_t inside = 0;
      for (int lane = 0; lane < lane_count; ++lane) {
        const uint64_t place = uint64_t{within[lane]} + 4 * i;
        addresses[lane] = begin + uint64_t{indices[lane]} * stride + place;
        inside |= uint64_t{stride && index >= 0 ? indices[lane] < records : place + part.bytes <= bytes_left} << lane;
      }
      access_global(wave, part, addresses, wave.exec() & inside, to + i);
      for (int row = 0; loaded.count && row < part.rows(); ++row) copy(to[i + row], Row{}, wave.exec() & ~inside);
    }
  }
};

// From a name such as load_sbyte_d16_hi.
std::optional<Access> decode_access(std::string_view name, bool is_coherent) {
  static const auto& sizes =
      *new Table<int>{{"byte", 1},   {"ubyte", 1}, {"sbyte", 1},   {"short", 2},    {"ushort", 2},
                      {"sshort", 2}, {"dword", 4}, {"dwordx2", 8}, {"dwordx3", 12}, {"dwordx4", 16}};
  Access access;
  if (remove_prefix(name, "atomic_")) {
    const Atomic* atomic = find_memory_atomic(name);
    if (!atomic) return {};
    access.kind = Access::Kind::update;
    access.atomic = *atomic;
    access.bytes = atomic->bytes;
    return access;
  }
  if (remove_prefix(name, "store_")) {
    access.kind = Access::Kind::store;
  } else if (remove_prefix(name, "load_")) {
    access.is_coherent = is_coherent;
  } else {
    return {};
  }
  access.is_high_half = remove_suffix(name, "_hi");
  access.is_half = remove_suffix(name, "_d16");
  access.is_signed = name == "sbyte" || name == "sshort";
  const int* bytes = find(sizes, name);
  if (!bytes) return {};
  access.bytes = *bytes;
  return access;
}

void set_data(Access& access, int data) {
  access.data = data;
  access.second = data + (access.atomic.takes_second ? access.rows() : 0);
}

Decoded decode_buffer(const Syntax& syntax, const MemoryInstruction& common) {
  BufferInstruction self{common};
  set_data(self.access, syntax.vector(0));
  if (syntax.has("idxen")) self.index = syntax.vector(1);
  if (syntax.has("offen")) self.address = syntax.vector(1) + syntax.has("idxen");
  self.resource = syntax.scalar_register(2);
  self.base = syntax.scalar(3);
  return instruction(self, self.access.kind == Access::Kind::load);
}

template <void (*run)(const MemoryInstruction&, Wave&)>
Decoded bind(const MemoryInstruction& self) {
  return instruction([self](Wave& wave) { run(self, wave); }, self.loaded.count > 0);
}

}  // namespace

Decoded decode_vector_memory(const Syntax& syntax) {
  for (const char* name : {"buffer_wbl2", "buffer_invl2", "buffer_wbinvl1", "buffer_wbinvl1_vol"}) {
    if (syntax.name != name) continue;
    return instruction([](Wave& wave) {
      wave.waits.issue(Queue::vector_memory);
      fence(*wave.group);
    });
  }
  const std::string_view name = syntax.name, family = name.substr(0, name.find('_'));
  if (family != "global" && family != "flat" && family != "scratch" && family != "buffer") return nullptr;
  const std::optional<Access> access = decode_access(name.substr(family.size() + 1), syntax.has("glc"));
  if (!access || syntax.has("lds") || syntax.has("tfe")) return nullptr;

  MemoryInstruction self;
  self.access = *access;
  self.offset = syntax.number("offset");
  size_t next = 0;
  if (access->kind == Access::Kind::load || (access->kind == Access::Kind::update && syntax.has("glc")))
    self.loaded = {syntax.vector(next++), access->rows()};
  if (family == "buffer") return decode_buffer(syntax, self);

  if (family != "scratch" || syntax.operand(next).is_vector()) self.address = syntax.vector(next);
  ++next;
  if (access->kind != Access::Kind::load) set_data(self.access, syntax.vector(next++));
  if (family == "flat") return bind<run_flat>(self);
  const bool has_base = syntax.operand(next).kind == Operand::Kind::scalar;
  if (has_base) self.base = syntax.scalar(next);
  if (family == "scratch") return bind<run_scratch>(self);
  return has_base ? bind<run_global_with_base>(self) : bind<run_global>(self);
}

Decoded decode_scalar_memory(const Syntax& syntax) {
  const bool is_buffer = starts_with(syntax.name, "s_buffer_load_dword");
  if (!is_buffer && !starts_with(syntax.name, "s_load_dword")) return nullptr;
  const bool has_register = syntax.operand(2).kind == Operand::Kind::scalar;
  const Scalar added = has_register ? syntax.scalar(2) : Scalar{};
  const int64_t offset = has_register ? syntax.number("offset") : syntax.operand(2).integer;
  return instruction(
      [=, loaded = syntax.operand(0).registers(), base = syntax.scalar_register(1),
       is_coherent = syntax.has("glc")](Wave& wave) {
        wave.waits.issue(Queue::scalar_memory, loaded);
        uint32_t* const result = wave.s + loaded.first - vector_count;
        const int64_t place = offset + wave.read(added);
        const uint64_t address =
            ((wave.pair(base) & (is_buffer ? 0xffffffffffff : ~uint64_t{0})) + place) & ~uint64_t{3};
        const int inside =
            is_buffer ? std::clamp<int64_t>((wave.s[base + 2] - place) / 4, 0, loaded.count) : loaded.count;
        if (inside > 0) load_scalars(wave, address, inside, result);
        std::fill(result + inside, result + loaded.count, 0);
        if (is_coherent) note_poll(wave, address);
      },
      true);
}

}  // namespace lockstep::emulator
