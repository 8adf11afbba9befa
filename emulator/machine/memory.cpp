#include "emulator/machine/memory.hpp"

#include <algorithm>

namespace lockstep::emulator {
namespace {

void* place_of(uint64_t address) { return bit_cast<void*>(address & ~alias_bit); }

template <class Visit>
void with_size(int bytes, Visit visit) {
  switch (bytes) {
    case 1: return visit(std::integral_constant<int, 1>());
    case 2: return visit(std::integral_constant<int, 2>());
    case 4: return visit(std::integral_constant<int, 4>());
    case 8: return visit(std::integral_constant<int, 8>());
    case 12: return visit(std::integral_constant<int, 12>());
    default: return visit(std::integral_constant<int, 16>());
  }
}

template <class Visit>
void for_lanes_quickly(uint64_t lanes, Visit visit) {
  if (lanes != all_lanes) return for_lanes(lanes, visit);
#pragma GCC unroll 8
  for (int lane = 0; lane < lane_count; ++lane) visit(lane);
}

// One access of the host, so that no other thread sees a part of it.
template <int bytes>
__m128i read_at_once(const void* from) {
  if constexpr (bytes == 12) {
    return _mm_insert_epi32(read_at_once<8>(from),
                            _mm_cvtsi128_si32(read_at_once<4>(static_cast<const char*>(from) + 8)), 2);
  } else {
    __m128i value = bytes == 16  ? _mm_loadu_si128(static_cast<const __m128i*>(from))
                    : bytes == 8 ? _mm_loadu_si64(from)
                                 : _mm_loadu_si32(from);
    // Without this, the compiler could fetch each word by itself.
    asm("" : "+x"(value));
    return value;
  }
}

uint32_t extend(const Access& access, uint32_t value) {
  const int unused = 32 - 8 * access.bytes;
  if (access.is_signed) value = int32_t(value << unused) >> unused;
  return access.is_high_half ? value << 16 : access.is_half ? value & 0xffff : value;
}

template <class Locate>
void load(const Access access, uint64_t lanes, Row* result, Locate locate) {
  with_size(access.bytes, [&](auto size) {
    constexpr int bytes = size;
    for_lanes_quickly(lanes, [&](int lane) {
      if constexpr (bytes <= 4) {
        uint32_t value = 0;
        std::memcpy(&value, locate(lane), bytes);
        result[0][lane] = bytes < 4 ? extend(access, value) : value;
      } else {
        const auto words = bit_cast<__v4su>(read_at_once<bytes>(locate(lane)));
        for (int i = 0; i < bytes / 4; ++i) result[i][lane] = words[i];
      }
    });
  });
}

template <class Locate>
void store(const Access& access, uint64_t lanes, const Row* data, Locate locate) {
  const int shift = access.is_high_half ? 16 : 0;
  with_size(access.bytes, [&](auto size) {
    constexpr int bytes = size;
    for_lanes_quickly(lanes, [&](int lane) {
      if constexpr (bytes <= 8) {
        const uint64_t value = bytes == 8 ? wide_lane(data, lane) : data[0][lane] >> (bytes < 4 ? shift : 0);
        std::memcpy(locate(lane), &value, bytes);
      } else {
        __m128i value = _mm_setr_epi32(data[0][lane], data[1][lane], data[2][lane], data[bytes / 4 - 1][lane]);
        asm("" : "+x"(value));
        std::memcpy(locate(lane), &value, bytes);
      }
    });
  });
}

// Gives whether it changed anything.
template <class T, bool is_shared, class Locate>
bool update_as(const Wave& wave, const Access& access, uint64_t lanes, Row* result, Locate locate) {
  const auto operand = [&](int index, int lane) {
    return sizeof(T) == 8 ? wide_lane(wave.v + index, lane) : wave.v[index][lane];
  };
  bool has_changed = false;
  for_lanes(lanes, [&](int lane) {
    T* const place = static_cast<T*>(locate(lane));
    const uint64_t data = operand(access.data, lane), second = operand(access.second, lane);
    T old = __atomic_load_n(place, __ATOMIC_RELAXED), value = access.atomic.update(old, data, second);
    if constexpr (is_shared) {
      while (!__atomic_compare_exchange_n(place, &old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        value = access.atomic.update(old, data, second);
    } else {
      *place = value;
    }
    has_changed |= value != old;
    for (size_t i = 0; i < sizeof(T) / 4; ++i) result[i][lane] = uint64_t{old} >> 32 * i;
  });
  return has_changed;
}

// `locate` gives a lane's place in the host's memory. The result says whether memory may have changed.
template <bool is_shared, class Locate>
bool transfer(const Wave& wave, const Access& access, uint64_t lanes, Row* result, Locate locate) {
  switch (access.kind) {
    case Access::Kind::load: load(access, lanes, result, locate); return false;
    case Access::Kind::store: store(access, lanes, wave.v + access.data, locate); return true;
    default:
      return access.bytes == 8 ? update_as<uint64_t, is_shared>(wave, access, lanes, result, locate)
                               : update_as<uint32_t, is_shared>(wave, access, lanes, result, locate);
  }
}

// For all lanes, whose words follow one another.
void transfer_row(const Wave& wave, const Access& access, void* place, Row* result) {
  auto* const parts = static_cast<__m256i*>(place);
  for (int i = 0; i < 8; ++i) {
    if (access.kind == Access::Kind::load) {
      result->parts()[i] = _mm256_loadu_si256(parts + i);
    } else {
      _mm256_storeu_si256(parts + i, wave.v[access.data].parts()[i]);
    }
  }
}

template <class T>
bool is_row(const Access& access, const T* addresses, uint64_t lanes) {
  if (lanes != all_lanes || access.bytes != 4 || access.kind == Access::Kind::update) return false;
  T differences = addresses[0] % 4;
  for (int lane = 0; lane < lane_count; ++lane) differences |= addresses[lane] ^ (addresses[0] + 4 * lane);
  return differences == 0;
}

[[noreturn]] void refuse(const Access& access, int lane, const std::string& place, const std::string& reason) {
  static constexpr const char* verbs[] = {" reads ", " writes ", " atomically changes "};
  throw Fault(Fault::Kind::memory, "lane " + std::to_string(lane) + verbs[int(access.kind)] +
                                       std::to_string(access.bytes) + (access.bytes == 1 ? " byte at " : " bytes at ") +
                                       place + ", " + reason);
}

const Allocation& allocation_at(Group& group, uint64_t address) {
  for (const Allocation& known : group.allocations)
    if (address - known.begin < known.end - known.begin) return known;
  return group.allocations[group.next_allocation++ % group.allocations.size()] =
             group.dispatch.find_allocation(address);
}

// Gives the allocation, or throws Fault.
const Allocation& check_global(Group& group, const Access& access, uint64_t address, int lane) {
  const Allocation& allocation = allocation_at(group, address);
  const auto fail = [&](const std::string& reason) { refuse(access, lane, "address " + hexadecimal(address), reason); };
  if (allocation.begin == allocation.end) fail("which is outside every allocation");
  // Compilers widen a load as far as its alignment, which keeps it within one page.
  const bool may_be_widened =
      access.kind == Access::Kind::load && address % (access.bytes == 12 ? 16 : access.bytes) == 0;
  if (address + access.bytes > allocation.end && !may_be_widened)
    fail("but its allocation ends at " + hexadecimal(allocation.end));
  if (access.kind != Access::Kind::load && !allocation.is_writable) fail("which is read-only");
  if (access.kind == Access::Kind::update && address % access.bytes != 0) fail("which is not aligned to that size");
  if (access.atomic.is_float && allocation.is_fine_grained)
    fail("which is fine-grained memory, where an MI250X ignores this instruction");
  return allocation;
}

// The lanes in which a row's value exceeds the limit.
uint64_t lanes_above(const Row& row, uint32_t limit) {
  Row truths;
  for (int lane = 0; lane < lane_count; ++lane) truths[lane] = row[lane] > limit ? ~0u : 0;
  return gather_signs(truths);
}

uint64_t lanes_outside(const Access& access, const Row& offsets, uint32_t bytes) {
  return bytes < uint32_t(access.bytes) ? all_lanes : lanes_above(offsets, bytes - access.bytes);
}

uint64_t lanes_outside(const Access& access, const Addresses& addresses, const Allocation& allocation) {
  if (allocation.end - allocation.begin < uint64_t(access.bytes)) return all_lanes;
  const uint64_t first = allocation.begin, last = allocation.end - access.bytes;
  uint64_t outside = 0;
  for (int lane = 0; lane < lane_count; lane += 4) {
    const auto four = bit_cast<__v4du>(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(&addresses[lane])));
    outside |= uint64_t(_mm256_movemask_pd(bit_cast<__m256d>((four - first) | (last - four)))) << lane;
  }
  return outside;
}

}  // namespace

void access_global(Wave& wave, const Access& access, const Addresses& addresses, uint64_t lanes, Row* result) {
  if (lanes == 0) return;
  Group& group = *wave.group;
  for (uint64_t unchecked = lanes; unchecked;) {
    const int lane = first_lane(unchecked);
    const Allocation& allocation = check_global(group, access, addresses[lane], lane);
    unchecked &= unchecked - 1;
    if (access.kind != Access::Kind::update) unchecked &= lanes_outside(access, addresses, allocation);
  }

  if (access.is_coherent) fence(group);
  bool has_changed = access.kind == Access::Kind::store;
  if (is_row(access, addresses.data(), lanes)) {
    transfer_row(wave, access, place_of(addresses[0]), result);
  } else {
    has_changed = transfer<true>(wave, access, lanes, result, [&](int lane) { return place_of(addresses[lane]); });
  }
  group.has_unfenced_store |= access.kind == Access::Kind::store;
  wave.changes += has_changed;
  if (!has_changed && (access.is_coherent || access.kind == Access::Kind::update))
    note_poll(wave, addresses[first_lane(lanes)]);
}

void access_lds(Wave& wave, const Access& access, const Row& offsets, uint64_t lanes, Row* result) {
  uint8_t* const lds = wave.group->lds.data();
  const uint32_t bytes = wave.group->lds.size();
  if (const uint64_t outside = lanes & lanes_outside(access, offsets, bytes)) {
    if (access.kind != Access::Kind::load) {
      refuse(access, first_lane(outside), "offset " + std::to_string(offsets[first_lane(outside)]) + " of LDS",
             "but the workgroup has " + std::to_string(wave.group->dispatch.lds_bytes) + " bytes");
    }
    // Compilers rely on such reads being harmless.
    for (int i = 0; i < access.rows(); ++i) copy(result[i], Row{}, outside);
    lanes &= ~outside;
  }
  if (is_row(access, offsets.lanes, lanes)) return transfer_row(wave, access, lds + offsets[0], result);
  transfer<false>(wave, access, lanes, result, [&offsets, lds](int lane) -> void* { return lds + offsets[lane]; });
}

void access_scratch(Wave& wave, const Access& access, const Row& offsets, uint64_t lanes, Row* result) {
  if (lanes == 0) return;
  Scratch& scratch = wave.scratch;
  const auto fail = [&](int lane, const std::string& reason) {
    refuse(access, lane, "offset " + std::to_string(offsets[lane]) + " of its scratch memory", reason);
  };
  if (const uint64_t outside = lanes & lanes_outside(access, offsets, scratch.lane_bytes()))
    fail(first_lane(outside), "which has " + std::to_string(scratch.lane_bytes()) + " bytes");
  if (access.kind == Access::Kind::update) {
    if (access.bytes == 8) fail(first_lane(lanes), "where an MI250X ignores atomics of this size");
    transfer<false>(wave, access, lanes, result,
                    [&](int lane) -> void* { return &scratch.row(offsets[lane] / 4)[lane]; });
    return;
  }

  const uint32_t first = offsets[first_lane(lanes)];
  Row differences;
  for (int lane = 0; lane < lane_count; ++lane) differences[lane] = offsets[lane] ^ first;
  const bool is_load = access.kind == Access::Kind::load;
  if (access.bytes >= 4 && first % 4 == 0 && (lanes & lanes_above(differences, 0)) == 0) {
    for (int i = 0; i < access.rows(); ++i) {
      Row& row = scratch.row(first / 4 + i);
      is_load ? copy(result[i], row, lanes) : copy(row, wave.v[access.data + i], lanes);
    }
    return;
  }

  // A lane's bytes are not next to one another, so they pass through a buffer.
  uint8_t buffer[lane_count][16];
  const auto locate = [&](int lane) -> void* { return buffer[lane]; };
  if (!is_load) store(access, lanes, wave.v + access.data, locate);
  for_lanes(lanes, [&](int lane) {
    const int step = access.bytes >= 4 && offsets[lane] % 4 == 0 ? 4 : 1;
    for (int i = 0; i < access.bytes; i += step) {
      const uint32_t offset = offsets[lane] + i;
      uint8_t *const place = reinterpret_cast<uint8_t*>(&scratch.row(offset / 4)[lane]) + offset % 4, *const held =
                                                                                                          buffer[lane] +
                                                                                                          i;
      uint8_t *const to = is_load ? held : place, *const from = is_load ? place : held;
      step == 4 ? std::memcpy(to, from, 4) : std::memcpy(to, from, 1);
    }
  });
  if (is_load) load(access, lanes, result, locate);
}

void load_scalars(Wave& wave, uint64_t address, int count, uint32_t* result) {
  const Allocation& allocation = allocation_at(*wave.group, address);
  if (allocation.begin == allocation.end) {
    throw Fault(Fault::Kind::memory, "it reads " + std::to_string(4 * count) + " bytes at address " +
                                         hexadecimal(address) + ", which is outside every allocation");
  }
  const int inside = std::min<uint64_t>(count, (allocation.end - address + 3) / 4);
  std::copy_n(static_cast<const uint32_t*>(place_of(address)), inside, result);
  for (int i = inside; i < count; ++i) result[i] = junk(i);
}

}  // namespace lockstep::emulator
