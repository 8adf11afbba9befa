// After cudaDeviceReset a device's variables have their first values again. ROCm keeps its code loaded and leaves them
// as they are. So the mapping notes what each file registers with ROCm, and takes the values from the code, loaded
// anew.
#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "rocm.hpp"

namespace lockstep::detail::runtime {

struct Variable {
  const void* symbol;
  std::string name;
};

struct CodeBundle {
  const void* code;
  std::vector<Variable> variables;
};

struct CodeBundles {
  std::map<void**, CodeBundle> by_handle;
  std::set<int> reset_devices, used_devices;
};

char* address_of_variable(const void* symbol) {
  static auto* const get_address = rocm_function<hipError_t(void**, const void*)>("hipGetSymbolAddress");
  void* address = nullptr;
  check(get_address(&address, symbol));
  return static_cast<char*>(address);
}

namespace {

// What a file's constructor hands to __hipRegisterFatBinary.
struct FatBinary {
  uint32_t magic, version;
  const void* code;
};

class LoadedCode {
 public:
  explicit LoadedCode(const void* code) { check(hipModuleLoadData(&module_, code)); }
  LoadedCode(const LoadedCode&) = delete;
  LoadedCode& operator=(const LoadedCode&) = delete;
  ~LoadedCode() { succeeds(hipModuleUnload(module_)); }

  // Null for a variable that the compiler has dropped.
  char* find(const Variable& variable, size_t& bytes) const {
    void* address = nullptr;
    succeeds(hipModuleGetGlobal(&address, &bytes, module_, variable.name.c_str()));
    return static_cast<char*>(address);
  }

 private:
  hipModule_t module_ = nullptr;
};

// A word that differs between two loads is an address within the code. It is moved to the load that is in use.
void restore(const Variable& variable, const LoadedCode& first_load, const LoadedCode& second_load) {
  constexpr size_t piece_bytes = size_t{1} << 20;
  size_t bytes = 0;
  const char* const first = first_load.find(variable, bytes);
  const char* const second = second_load.find(variable, bytes);
  if (first == nullptr || second == nullptr) return;
  char* const in_use = address_of_variable(variable.symbol);
  const uint64_t distance = reinterpret_cast<uintptr_t>(in_use) - reinterpret_cast<uintptr_t>(first);
  for (size_t offset = 0; offset < bytes; offset += piece_bytes) {
    const size_t count = std::min(piece_bytes, bytes - offset);
    std::vector<uint64_t> words((count + 7) / 8);
    std::vector<uint64_t> others(words.size());
    std::vector<uint64_t> present(words.size());
    check(hipMemcpy(words.data(), first + offset, count, hipMemcpyDeviceToHost));
    check(hipMemcpy(others.data(), second + offset, count, hipMemcpyDeviceToHost));
    check(hipMemcpy(present.data(), in_use + offset, count, hipMemcpyDeviceToHost));
    for (size_t i = 0; i < words.size(); ++i) words[i] += words[i] != others[i] ? distance : 0;
    // A constant lies in read-only memory.
    if (words != present) check(hipMemcpy(in_use + offset, words.data(), count, hipMemcpyHostToDevice));
  }
}

}  // namespace

// Most programs reset a device only as they end, so the work is put off.
void reset_variables(int device) { Locked<CodeBundles>()->reset_devices.insert(device); }

void prepare_variables(int device) {
  Locked<CodeBundles> bundles;
  bundles->used_devices.insert(device);
  if (bundles->reset_devices.erase(device) == 0) return;
  for (const auto& [handle, bundle] : bundles->by_handle) {
    if (bundle.variables.empty()) continue;
    const LoadedCode first(bundle.code);
    const LoadedCode second(bundle.code);
    for (const Variable& variable : bundle.variables) restore(variable, first, second);
  }
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

// The files of this program or library call these in place of ROCm's. They are hidden from all others.
#pragma GCC visibility push(hidden)
extern "C" {

void** __hipRegisterFatBinary(const void* binary) {
  static auto* const own = rocm_function<void**(const void*)>("__hipRegisterFatBinary");
  void** const handle = own(binary);
  Locked<CodeBundles>()->by_handle[handle] = {static_cast<const FatBinary*>(binary)->code, {}};
  return handle;
}

void __hipRegisterVar(void** handle, void* symbol, char* host_name, char* name, int is_extern, size_t bytes,
                      int is_constant, int is_global) {
  static auto* const own = rocm_function<decltype(__hipRegisterVar)>("__hipRegisterVar");
  own(handle, symbol, host_name, name, is_extern, bytes, is_constant, is_global);
  Locked<CodeBundles>()->by_handle[handle].variables.push_back({symbol, name});
}

void __hipUnregisterFatBinary(void** handle) {
  static auto* const own = rocm_function<void(void**)>("__hipUnregisterFatBinary");
  Locked<CodeBundles>()->by_handle.erase(handle);
  // Not every release waits for queued kernels before it unloads their code, and none does on every device.
  const std::set<int> used_devices = Locked<CodeBundles>()->used_devices;
  for (const int device : used_devices) {
    call([&] {
      const OnDevice on_device(device);
      check(hipDeviceSynchronize());
    });
  }
  own(handle);
}
}
#pragma GCC visibility pop
