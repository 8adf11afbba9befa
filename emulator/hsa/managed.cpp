#include "managed.hpp"

#include <dlfcn.h>
#include <hsa_ext_amd.h>
#include <sys/mman.h>

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "copies.hpp"

namespace lockstep::emulator {
namespace {

// An attribute of the range itself has no agent. Access has one for each agent.
using Key = std::pair<uint64_t, uint64_t>;

Key access_key(uint64_t agent) { return {HSA_AMD_SVM_ATTRIB_ACCESS_QUERY, agent}; }

bool is_access(uint64_t attribute) { return attribute >= HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE; }

// Whole pages with the same attributes.
struct Piece {
  uint64_t get(const Key& key) const {
    const auto found = attributes.find(key);
    if (found != attributes.end()) return found->second;
    return is_access(key.first) ? HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS : 0;
  }

  uint64_t begin = 0;
  Allocation whole;  // The exact range that was opened to the GPUs.
  std::map<Key, uint64_t> attributes;
};

std::atomic<bool> is_in_use{false};

struct Managed {
  void split(uint64_t address) {
    const auto piece = pieces.upper_bound(address);
    if (piece == pieces.end() || piece->second.begin >= address) return;
    pieces[address] = piece->second;
    piece->second.begin = address;
  }

  // Makes pieces begin and end with the pages of a range.
  std::pair<uint64_t, uint64_t> cut(uint64_t address, uint64_t bytes) {
    const uint64_t begin = address / page_bytes * page_bytes, end = round_up(address + bytes, page_bytes);
    split(begin);
    split(end);
    return {begin, end};
  }

  // The pieces that cover a range, some of which may be new.
  std::vector<Piece*> cover(uint64_t address, uint64_t bytes) {
    is_in_use = true;
    std::vector<Piece*> covering;
    for (auto [begin, end] = cut(address, bytes); begin < end;) {
      auto piece = pieces.upper_bound(begin);
      if (piece == pieces.end() || piece->second.begin != begin)
        piece = pieces.emplace(piece == pieces.end() ? end : std::min(end, piece->second.begin), Piece{begin, {}, {}})
                    .first;
      covering.push_back(&piece->second);
      begin = piece->first;
    }
    return covering;
  }

  // Recursive, since a program's own allocator may unmap memory while the maps here change.
  std::recursive_mutex mutex;
  std::map<uint64_t, Piece> pieces;  // By their ends.
};

void set_attribute(void* pointer, size_t bytes, hsa_amd_svm_attribute_pair_t pair) {
  Managed& managed = the<Managed>();
  const std::lock_guard lock(managed.mutex);
  const uint64_t address = address_of(pointer);
  for (Piece* piece : managed.cover(address, bytes)) {
    if (!is_access(pair.attribute)) {
      piece->attributes[{pair.attribute, 0}] = pair.value;
      continue;
    }
    piece->attributes[access_key(pair.value)] = pair.attribute;
    if (piece->whole.end == 0) piece->whole = {address, address + bytes};
  }
}

// Empty if the pieces differ.
std::optional<uint64_t> common_value(const std::vector<Piece*>& pieces, const Key& key) {
  const uint64_t value = pieces.front()->get(key);
  for (const Piece* piece : pieces)
    if (piece->get(key) != value) return std::nullopt;
  return value;
}

bool is_mapped(void* pointer, size_t bytes) {
  const uint64_t begin = address_of(pointer) / page_bytes * page_bytes;
  return bytes != 0 && msync(pointer_to(begin), address_of(pointer) + bytes - begin, MS_ASYNC) == 0;
}

}  // namespace

Allocation find_managed(const Agent& gpu, uint64_t address) {
  Managed& managed = the<Managed>();
  const std::lock_guard lock(managed.mutex);
  const auto found = managed.pieces.upper_bound(address);
  if (found == managed.pieces.end() || found->second.begin > address) return {};
  const Piece& piece = found->second;
  if (address < piece.whole.begin || address >= piece.whole.end ||
      piece.get(access_key(gpu.handle().handle)) == HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS)
    return {};

  const Key grain{HSA_AMD_SVM_ATTRIB_GLOBAL_FLAG, 0};
  const auto is_alike = [&](const Piece& other) {
    return other.whole.begin == piece.whole.begin && other.get(grain) == piece.get(grain);
  };
  auto first = found, last = found;
  while (first != managed.pieces.begin() && is_alike(std::prev(first)->second)) --first;
  while (std::next(last) != managed.pieces.end() && is_alike(std::next(last)->second)) ++last;
  return {std::max(first->second.begin, piece.whole.begin), std::min(last->first, piece.whole.end), true,
          piece.get(grain) == HSA_AMD_SVM_GLOBAL_FLAG_FINE_GRAINED};
}

}  // namespace lockstep::emulator

using namespace lockstep::emulator;

// ROCm frees managed memory by unmapping it, and tells nobody: AMD's driver hears of it from Linux.
extern "C" int munmap(void* addr, size_t len) noexcept {
  if (is_in_use) {
    Managed& managed = the<Managed>();
    const std::lock_guard lock(managed.mutex);
    const auto [begin, end] = managed.cut(address_of(addr), len);
    managed.pieces.erase(managed.pieces.upper_bound(begin), managed.pieces.upper_bound(end));
  }
  static const auto next = reinterpret_cast<int (*)(void*, size_t)>(dlsym(RTLD_NEXT, "munmap"));
  return next(addr, len);
}

hsa_status_t hsa_amd_svm_attributes_set(void* ptr, size_t size, hsa_amd_svm_attribute_pair_t* attribute_list,
                                        size_t attribute_count) {
  if (!is_mapped(ptr, size)) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  for (size_t i = 0; i < attribute_count; ++i) set_attribute(ptr, size, attribute_list[i]);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_svm_attributes_get(void* ptr, size_t size, hsa_amd_svm_attribute_pair_t* attribute_list,
                                        size_t attribute_count) {
  if (!is_mapped(ptr, size)) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Managed& managed = the<Managed>();
  const std::lock_guard lock(managed.mutex);
  const std::vector<Piece*> pieces = managed.cover(address_of(ptr), size);
  for (size_t i = 0; i < attribute_count; ++i) {
    auto& [attribute, value] = attribute_list[i];
    if (attribute == HSA_AMD_SVM_ATTRIB_ACCESS_QUERY) {
      attribute = common_value(pieces, access_key(value)).value_or(HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS);
    } else {
      const bool is_grain = attribute == HSA_AMD_SVM_ATTRIB_GLOBAL_FLAG;
      value = common_value(pieces, {attribute, 0}).value_or(is_grain ? HSA_AMD_SVM_GLOBAL_FLAG_INDETERMINATE : 0);
    }
  }
  return HSA_STATUS_SUCCESS;
}

// All memory is the host's, so nothing moves.
hsa_status_t hsa_amd_svm_prefetch_async(void* ptr, size_t size, hsa_agent_t agent, uint32_t num_dep_signals,
                                        const hsa_signal_t* dep_signals, hsa_signal_t completion_signal) {
  if (!is_mapped(ptr, size)) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  set_attribute(ptr, size, {HSA_AMD_SVM_ATTRIB_PREFETCH_LOCATION, agent.handle});
  submit({{}, {dep_signals, dep_signals + num_dep_signals}, completion_signal, [] {}});
  return HSA_STATUS_SUCCESS;
}
