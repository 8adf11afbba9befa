#include "host_pointers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <vector>

#include "allocations.hpp"
#include "lifetime.hpp"
#include "observer.hpp"
#include "territory.hpp"

namespace lockstep::detail::runtime {
namespace {

// No process has an address with this bit, and it is below the byte that ARM's processors ignore.
constexpr uintptr_t spoiled = uintptr_t{1} << 55;

bool read_setting() {
  const char* const variable = std::getenv("LOCKSTEP_HOST_POINTERS");
  const std::string setting = variable != nullptr ? variable : "";
  if (!setting.empty() && setting != "0" && setting != "1") {
    give_up("LOCKSTEP_HOST_POINTERS takes 1, to let kernels follow plain host pointers, or 0, not '" + setting + "'");
  }
  return setting == "1";
}

// NOLINTNEXTLINE(performance-no-int-to-ptr)
void* as_pointer(uintptr_t address) { return reinterpret_cast<void*>(address); }

// The end of an array must be judged as its beginning is.
bool is_in_or_after_mapping(uintptr_t address) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const auto is_mapped = [&](uintptr_t byte) { return msync(as_pointer(byte - byte % page), 1, MS_ASYNC) == 0; };
  return is_mapped(address) || is_mapped(address - 1);
}

template <class Visit>
void for_each_pointer(const Kernel& kernel, const void* arguments, Visit visit) {
  if (kernel.is_checked || allows_host_pointers()) return;
  for (size_t i = 0; i < kernel.parameter_count; ++i) {
    if (!kernel.follows_pointer[i]) continue;
    uintptr_t address = 0;
    std::memcpy(&address, static_cast<const char*>(arguments) + kernel.parameter_offsets[i], sizeof address);
    visit(i, address);
  }
}

// "parameter 1 points", "parameters 1 and 3 point"
std::string spell_subject(const std::vector<size_t>& indices) {
  std::string text = indices.size() == 1 ? "parameter " : "parameters ";
  for (size_t i = 0; i < indices.size(); ++i) {
    text.append(i == 0 ? "" : i + 1 == indices.size() ? " and " : ", ") += std::to_string(indices[i] + 1);
  }
  return text + (indices.size() == 1 ? " points" : " point");
}

}  // namespace

bool allows_host_pointers() {
  static const bool allows = read_setting();
  return allows;
}

// Variables and registered memory lie among the host's, so what is near one may have been offset from it.
bool is_host_pointer(const void* pointer) {
  return pointer != nullptr && !may_be_in_territory(pointer) && !allocations().is_near(pointer) &&
         is_in_or_after_mapping(reinterpret_cast<uintptr_t>(pointer));
}

void spoil_host_pointers(const Kernel& kernel, char* arguments) {
  // The checker's memory is not in the territory.
  if (observer != nullptr) return;
  for_each_pointer(kernel, arguments, [&](size_t index, uintptr_t address) {
    if (!is_host_pointer(as_pointer(address))) return;
    address |= spoiled;
    std::memcpy(arguments + kernel.parameter_offsets[index], &address, sizeof address);
  });
}

std::string blame_pointers(const Grid& grid) {
  std::vector<size_t> host, unknown;
  for_each_pointer(*grid.kernel, grid.arguments, [&](size_t index, uintptr_t address) {
    if ((address & spoiled) != 0 && is_in_or_after_mapping(address ^ spoiled)) {
      host.push_back(index);
    } else if (!allocations().find(as_pointer(address))) {
      unknown.push_back(index);
    }
  });
  if (!host.empty()) {
    return spell_subject(host) +
           " to plain host memory. Use cudaMalloc, cudaMallocManaged or cudaHostRegister, or set "
           "LOCKSTEP_HOST_POINTERS=1 for a device that shares the host's memory";
  }
  if (unknown.empty()) return "";
  return spell_subject(unknown) + " into no allocation. Look for a pointer that is null, freed or never set";
}

}  // namespace lockstep::detail::runtime
