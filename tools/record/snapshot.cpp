#include "snapshot.hpp"

#include <cuda_runtime.h>

#include <cstring>

#include "../lockstep/run/digest.hpp"

namespace lockstep::detail::record {
namespace {

// Two for the argument, and one for each pointer that is followed from there.
constexpr std::size_t longest_path = 5;

template <class Word>
Word load(const void* bytes, std::size_t offset) {
  Word word;
  std::memcpy(&word, static_cast<const char*>(bytes) + offset, sizeof word);
  return word;
}

std::string copy_of(const Allocation& allocation) {
  if (allocation.is_on_host) return {allocation.start, allocation.bytes()};
  std::string bytes(allocation.bytes(), '\0');
  const cudaError_t error = allocation.pitch == allocation.width
                                ? cudaMemcpy(bytes.data(), allocation.start, bytes.size(), cudaMemcpyDefault)
                                : cudaMemcpy2D(bytes.data(), allocation.width, allocation.start, allocation.pitch,
                                               allocation.width, allocation.rows, cudaMemcpyDefault);
  if (error != cudaSuccess) throw cudaError_t{error};
  return bytes;
}

std::string digest_of(const std::string& bytes) {
  tool::Digest digest;
  digest.add(bytes.size());
  digest.add(tool::hash_bytes(bytes.data(), bytes.size()));
  return digest.text();
}

std::vector<std::size_t> find_addresses(AddressSpace& memory, const std::string& bytes) {
  std::vector<std::size_t> offsets;
  for (std::size_t offset = 0; offset + 8 <= bytes.size(); offset += 8) {
    if (memory.is_address(load<std::uint64_t>(bytes.data(), offset))) offsets.push_back(offset);
  }
  return offsets;
}

template <class Word>
bool replace_nans(std::string& bytes, std::size_t begin, std::size_t end, tool::NumberType type) {
  bool found = false;
  for (std::size_t offset = begin; offset + sizeof(Word) <= end; offset += sizeof(Word)) {
    if (!type.is_nan(load<Word>(bytes.data(), offset))) continue;
    std::memset(&bytes[offset], 0xff, sizeof(Word));
    found = true;
  }
  return found;
}

// A number may happen to look like an address on one machine alone. That is why both digests are kept.
std::string portable_digest(std::string bytes, const std::string& digest, const std::vector<std::size_t>& addresses,
                            const std::vector<tool::Section>& sections) {
  constexpr std::uint64_t any_address = 0x7373657264646100;
  for (const std::size_t offset : addresses) std::memcpy(&bytes[offset], &any_address, sizeof any_address);
  bool changed = !addresses.empty();
  for (std::size_t i = 0; i < sections.size(); ++i) {
    if (sections[i].type == nullptr || sections[i].type->exponent_bits == 0) continue;
    const tool::NumberType& type = *sections[i].type;
    const auto replace = type.bytes == 2   ? replace_nans<std::uint16_t>
                         : type.bytes == 4 ? replace_nans<std::uint32_t>
                                           : replace_nans<std::uint64_t>;
    changed |=
        replace(bytes, sections[i].offset, i + 1 < sections.size() ? sections[i + 1].offset : bytes.size(), type);
  }
  return changed ? digest_of(bytes) : digest;
}

}  // namespace

bool ValueBudget::take(const std::string& digest, std::size_t bytes) {
  if (bytes > left_ || !kept_.insert(digest).second) return false;
  left_ -= bytes;
  return true;
}

Snapshot::Snapshot(AddressSpace& memory, const Signature& signature, void** arguments) : memory_(memory) {
  memory_.forget_mappings();
  for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    for (std::size_t offset = 0; offset + 8 <= parameter.bytes; offset += 8) {
      const auto word = load<std::uint64_t>(arguments[i], offset);
      reach(word, {i + 1, offset}, parameter);
      const bool is_known = word == 0 || memory_.find(word) != nullptr || memory_.find(word - 1) != nullptr;
      if (parameter.pointer_depth != 0 && !parameter.element.empty() && !is_known) ++unknown_pointers_;
    }
  }
  for (std::size_t index = 0; index < reached_.size(); ++index) read_before(index);
}

Snapshot::Snapshot(AddressSpace& memory, const std::vector<ArgumentWord>& pointers) : memory_(memory) {
  memory_.forget_mappings();
  for (const ArgumentWord& word : pointers) reach(word.value, {word.argument, word.offset}, word.type);
  for (std::size_t index = 0; index < reached_.size(); ++index) read_before(index);
}

void Snapshot::reach(std::uint64_t pointer, std::vector<std::uint64_t> path, const Parameter& type) {
  Allocation* allocation = memory_.find(pointer);
  if (allocation == nullptr) return;
  const auto [entry, is_new] = indices_.try_emplace(allocation, reached_.size());
  if (is_new) reached_.push_back({allocation, std::move(path), {}, {}, {}, {}});
  Reached& reached = reached_[entry->second];
  if (type.pointer_depth > 1 && !type.element.empty()) {
    reached.held = {type.bytes, type.pointer_depth - 1, type.element};
  } else if (const std::size_t offset = allocation->offset_of(pointer); offset < allocation->bytes()) {
    const tool::NumberType*& known = reached.pointers[offset];
    if (known == nullptr) known = tool::find_number_type(type.element);
  }
}

void Snapshot::read_before(std::size_t index) {
  const Reached reached = reached_[index];
  Allocation& allocation = *reached.allocation;
  const std::vector<tool::Section> sections = allocation.layout.sections_given(reached.pointers);
  reached_[index].sections = sections;
  std::string bytes = copy_of(allocation);
  const std::vector<std::size_t> addresses = find_addresses(memory_, bytes);
  if (reached.path.size() < longest_path) {
    for (const std::size_t offset : addresses) {
      std::vector<std::uint64_t> path = reached.path;
      path.push_back(offset);
      reach(load<std::uint64_t>(bytes.data(), offset), std::move(path), reached.held);
    }
  }
  const std::string digest = digest_of(bytes);
  reached_[index].before = {digest, portable_digest(std::move(bytes), digest, addresses, sections)};
}

void Snapshot::complete(tool::RecordedLaunch& launch, ValueBudget& budget) {
  memory_.forget_mappings();
  launch.unknown_pointers = unknown_pointers_;
  for (const Reached& reached : reached_) {
    const Allocation& allocation = *reached.allocation;
    std::string bytes = copy_of(allocation);
    const std::string digest = digest_of(bytes);
    const bool keeps = budget.take(digest, bytes.size());
    launch.allocations.push_back({reached.path,
                                  place_of(allocation.made_at),
                                  bytes.size(),
                                  reached.sections,
                                  reached.before,
                                  reached.before,
                                  {}});
    if (digest == reached.before.digest && !keeps) continue;

    tool::RecordedAllocation& recorded = launch.allocations.back();
    const std::vector<std::size_t> addresses = find_addresses(memory_, bytes);
    if (keeps) {
      recorded.values = {bytes, std::string(addresses.empty() ? 0 : (bytes.size() + 63) / 64, '\0')};
      for (const std::size_t offset : addresses) recorded.values.addresses[offset / 64] |= 1 << offset / 8 % 8;
    }
    recorded.after = {digest, portable_digest(std::move(bytes), digest, addresses, reached.sections)};
  }
}

}  // namespace lockstep::detail::record
