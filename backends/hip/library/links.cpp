#include "links.hpp"

#include <atomic>
#include <cstring>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "../../common/runtime/child_facts.hpp"
#include "children.hpp"

namespace lockstep::detail::children {

using namespace runtime;

struct Published {
  Answers* answers = nullptr;
  Word* facts = nullptr;
  KernelEntry* kernels = nullptr;
  Word attribute_changes = 0;
};

struct Link {
  std::unordered_map<std::string_view, size_t> indices;
  std::vector<const void*> stubs;
  std::map<int, Published> by_device;
};

struct Links {
  std::map<const LinkedKernel*, Link> by_table;
  std::unordered_map<const void*, LinkedStub> parents;
};

// It has no lock, since its callers hold one that answers_for takes.
inline std::atomic<Word>& attribute_changes() {
  static std::atomic<Word> count{1};
  return count;
}

namespace {

template <class T>
T* allocate(size_t count) {
  return static_cast<T*>(allocate_coherent(count * sizeof(T)));
}

// Finds the answers that never change.
Published publish(const Link& link) {
  const unsigned fact_count = first_attribute_fact + device_count() * attributes_of_a_device;
  const Published made{allocate<Answers>(1), allocate<Word>(fact_count), allocate<KernelEntry>(link.stubs.size())};
  for (unsigned number = first_attribute_fact; number < fact_count; ++number) made.facts[number] = find_fact(number);
  for (size_t i = 0; i < link.stubs.size(); ++i) {
    for (int warps = 1; warps <= 32; ++warps)
      made.kernels[i].resident_blocks[warps - 1] = find_occupancy(link.stubs[i], 32 * warps, 0);
  }
  *made.answers = {made.facts, made.kernels, static_cast<unsigned>(link.stubs.size()),
                   static_cast<unsigned>(properties_of(device_in_use()).sharedMemPerMultiprocessor)};
  return made;
}

}  // namespace

void* allocate_coherent(size_t bytes) {
  static auto* const allocate = rocm_function<hipError_t(void**, size_t, unsigned)>("hipHostMalloc");
  void* begin = nullptr;
  check(allocate(&begin, bytes, hipHostMallocPortable | hipHostMallocCoherent));
  return std::memset(begin, 0, bytes);
}

void add_linked_stub(void** module, const LinkedKernel* table, const void* stub, const char* name) {
  Locked<Links> links;
  Link& link = links->by_table[table];
  for (size_t i = link.stubs.size(); table[i].name != nullptr; ++i) {
    link.indices[table[i].name] = i;
    link.stubs.push_back(nullptr);
    // A launch holds a lock of its kernel's even while it waits for room in a stream that a parent holds. So children
    // are launched under a second registration, by the address of their entry.
    __hipRegisterFunction(module, &table[i], table[i].name, table[i].name, ~0U, nullptr, nullptr, nullptr, nullptr,
                          nullptr);
  }
  const size_t index = link.indices.at(name);
  link.stubs[index] = stub;
  if (table[index].is_parent) links->parents.emplace(stub, LinkedStub{table, &table[index]});
}

void remove_link(const LinkedKernel* table) {
  finish_families();
  Locked<Links> links;
  for (auto entry = links->parents.begin(); entry != links->parents.end();)
    entry = entry->second.table == table ? links->parents.erase(entry) : std::next(entry);
  links->by_table.erase(table);
}

std::optional<LinkedStub> find_parent(const void* stub) {
  Locked<Links> links;
  const auto entry = links->parents.find(stub);
  return entry != links->parents.end() ? std::optional(entry->second) : std::nullopt;
}

bool has_parents() { return !Locked<Links>()->parents.empty(); }

const Answers& answers_for(const LinkedKernel* table) {
  const KeptError kept;
  Locked<Links> links;
  Link& link = links->by_table.at(table);
  Published& published = link.by_device[device_in_use()];
  if (published.answers == nullptr) published = publish(link);
  for (unsigned number = 0; number < first_attribute_fact; ++number) published.facts[number] = find_fact(number);
  const Word changes = attribute_changes();
  for (size_t i = 0; i < link.stubs.size() && published.attribute_changes != changes; ++i) {
    const std::optional<KernelFacts> facts = find_kernel_facts(link.stubs[i], table[i].argument_bytes);
    if (!facts) continue;
    published.kernels[i].facts = *facts;
    published.kernels[i].stub = link.stubs[i];
  }
  published.attribute_changes = changes;
  return *published.answers;
}

void note_changed_kernel_attributes() { ++attribute_changes(); }

}  // namespace lockstep::detail::children
