#include "emulator/machine/wave.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace lockstep::emulator {
namespace {

// LLVM's "User Guide for AMDGPU Backend" describes it under "Kernel Descriptor".
struct KernelDescriptor {
  uint32_t lds_bytes, scratch_bytes, argument_bytes, reserved;
  int64_t entry_offset;
  uint32_t more_reserved[5];
  uint32_t resources3, resources1, resources2;
  uint16_t properties, preloaded_arguments;
};

const KernelDescriptor& descriptor_of(const Dispatch& dispatch) {
  return *bit_cast<const KernelDescriptor*>(dispatch.descriptor);
}

uint32_t field(uint32_t word, int first, int bits) { return word >> first & ((1u << bits) - 1); }

void fill_with_junk(Wave& wave, const KernelDescriptor& descriptor) {
  const int total = (field(descriptor.resources1, 0, 6) + 1) * 8;
  const int ordinary = wave.vector_registers;
  for (int i = 0; i < ordinary; ++i) fill(wave.v[i], junk(i));
  for (int i = 0; i < std::min(total - ordinary, first_accumulator); ++i) fill(wave.v[first_accumulator + i], junk(i));
  for (int i = 0; i < zero_register; ++i) wave.s[i] = junk(vector_count + i);
  wave.scc() = 0;
}

void set_scalar_registers(Wave& wave, const KernelDescriptor& descriptor, uint32_t wave_count) {
  const Dispatch& dispatch = wave.group->dispatch;
  int next = 0;
  const auto add_pair = [&](uint64_t value) {
    wave.set_pair(next, value);
    next += 2;
  };
  if (descriptor.properties & 1) {
    // A buffer resource that is swizzled over 64 lanes, and adds the lane's number to the index.
    add_pair(wave.scratch.address() | uint64_t{1} << 63);
    add_pair(uint64_t{0x00e00000} << 32 | wave.scratch.lane_bytes() * lane_count);
  }
  const uint64_t pairs[] = {dispatch.packet, dispatch.queue, dispatch.arguments, dispatch.id, wave.scratch.address()};
  for (int i = 0; i < 5; ++i)
    if (field(descriptor.properties, i + 1, 1)) add_pair(pairs[i]);
  if (field(descriptor.properties, 6, 1)) wave.s[next++] = wave.scratch.lane_bytes();
  const uint32_t* preloaded = bit_cast<const uint32_t*>(dispatch.arguments) + (descriptor.preloaded_arguments >> 7);
  for (uint32_t i = 0; i < field(descriptor.preloaded_arguments, 0, 5); ++i) wave.s[next++] = preloaded[i];

  next = field(descriptor.resources2, 1, 5);
  for (int axis = 0; axis < 3; ++axis)
    if (field(descriptor.resources2, 7 + axis, 1)) wave.s[next++] = wave.group->index[axis];
  if (field(descriptor.resources2, 10, 1)) wave.s[next++] = uint32_t{wave.number == 0} << 31 | wave_count;
  // Each wavefront has scratch of its own, so its offset is zero.
  if (field(descriptor.resources2, 0, 1)) wave.s[next] = 0;
}

void set_work_item_ids(Wave& wave, const KernelDescriptor& descriptor, std::array<uint32_t, 3> extent) {
  const uint32_t first = wave.number * lane_count;
  uint32_t x = first % extent[0], y = first / extent[0] % extent[1], z = first / extent[0] / extent[1];
  const uint32_t wanted = (1u << 10 * std::min(3u, field(descriptor.resources2, 11, 2) + 1)) - 1;
  for (int lane = 0; lane < lane_count; ++lane) {
    wave.v[0][lane] = (x | y << 10 | z << 20) & wanted;
    if (++x < extent[0]) continue;
    x = 0;
    if (++y < extent[1]) continue;
    y = 0;
    ++z;
  }
}

uint64_t digest_of_registers(const Wave& wave) {
  constexpr uint32_t odd = 0x9e3779b1;
  Row lanes{};
  for (int i = 0; i < wave.vector_registers; ++i)
    for (int lane = 0; lane < lane_count; ++lane) lanes[lane] = lanes[lane] * odd + wave.v[i][lane];
  uint64_t digest = 0;
  for (const uint32_t word : lanes.lanes) digest = digest * odd + word;
  for (const uint32_t word : wave.s) digest = digest * odd + word;
  return digest;
}

}  // namespace

void Scratch::reset(uint32_t lane_bytes) {
  // The hardware hands it out in units of 1024 bytes for a wavefront.
  lane_bytes_ = (lane_bytes + 15) / 16 * 16;
  used_rows_ = 0;
  if (lane_bytes_ <= capacity_) return;
  rows_.reset(new Row[lane_bytes_ / 4]);
  capacity_ = lane_bytes_;
}

std::array<uint32_t, 3> workgroup_extent(const Group& group) {
  std::array<uint32_t, 3> extent = group.dispatch.workgroup;
  for (int axis = 0; axis < 3; ++axis)
    extent[axis] = std::min(extent[axis], group.dispatch.grid[axis] - group.index[axis] * extent[axis]);
  return extent;
}

uint64_t kernel_entry(const Dispatch& dispatch) { return dispatch.descriptor + descriptor_of(dispatch).entry_offset; }

void start_wave(Wave& wave, Group& group, int number) {
  const KernelDescriptor& descriptor = descriptor_of(group.dispatch);
  const std::array<uint32_t, 3> extent = workgroup_extent(group);
  const uint32_t work_items = extent[0] * extent[1] * extent[2], left = work_items - number * lane_count;
  wave.group = &group;
  wave.number = number;
  wave.vector_registers = (field(descriptor.resources3, 0, 6) + 1) * 4;
  wave.state = Wave::State::ready;
  // A kernel with preloaded arguments opens with 256 bytes of code for firmware that cannot preload them.
  wave.pc = kernel_entry(group.dispatch) + (descriptor.preloaded_arguments ? 256 : 0);
  wave.mode.bits = field(descriptor.resources1, 12, 8) | field(descriptor.resources1, 21, 1) << 8 |
                   field(descriptor.resources1, 23, 1) << 9;
  wave.waits.wait(0, 0);
  wave.poll = {};
  wave.global_round.reset();
  wave.scratch.reset(group.dispatch.scratch_bytes);
  fill_with_junk(wave, descriptor);
  set_scalar_registers(wave, descriptor, (work_items + lane_count - 1) / lane_count);
  set_work_item_ids(wave, descriptor, extent);
  wave.set_pair(exec_register, left >= lane_count ? all_lanes : (uint64_t{1} << left) - 1);
}

void note_poll(Wave& wave, uint64_t address) {
  constexpr int most_reads_in_a_loop = 16;
  auto& poll = wave.poll;
  const bool is_same = poll.pc == wave.pc && poll.address == address;
  if (poll.pc == 0 || poll.changes != wave.changes || (!is_same && ++poll.others > most_reads_in_a_loop)) {
    poll = {wave.pc, address, wave.changes, 0, 0};
  } else if (is_same) {
    poll.others = 0;
    const uint64_t registers = digest_of_registers(wave);
    if (std::exchange(poll.registers, registers) == registers) wave.state = Wave::State::polling;
  }
}

std::string hexadecimal(uint64_t value) {
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(digits, digits + sizeof digits, value, 16).ptr);
}

}  // namespace lockstep::emulator
