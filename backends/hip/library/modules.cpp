// A module is a bundle of code objects, which is registered with ROCm as that of a .cu file is.
#include "../../common/runtime/modules.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <set>

#include "../../common/runtime/compiler.hpp"
#include "allocations.hpp"
#include "links.hpp"

extern "C" {
void** __hipRegisterFatBinary(const void* wrapper);
void __hipUnregisterFatBinary(void** handle);
void __hipRegisterVar(void**, void*, char*, char*, int, size_t, int, int);
}

namespace lockstep::detail::runtime {

// ROCm and the mapping know a kernel or a variable by an address, which is never used for another.
struct SymbolAddresses {
  std::deque<char> bytes;
};

// Only loading makes code for a GPU, so NVRTC needs none.
requests::Texts flags_of_program(requests::Request request) {
  if (request != requests::Request::load) return {};
  std::set<std::string> flags;
  for (int device = 0; device < device_count(); ++device) {
    hipDeviceProp_t properties{};
    check(hipGetDeviceProperties(&properties, device));
    const std::string target = properties.gcnArchName;
    flags.insert("--offload-arch=" + target.substr(0, target.find(':')));
  }
  return {flags.begin(), flags.end()};
}

struct Module::Loaded {
  explicit Loaded(requests::Texts compiled)
      : symbols(requests::unpack_symbols(compiled.at(0))), bundle(std::move(compiled.at(1))) {}
  Loaded(const Loaded&) = delete;
  Loaded& operator=(const Loaded&) = delete;

  ~Loaded() {
    if (!linked.empty()) children::remove_link(linked.data());
    query([&] {
      for (int device = 0; device < device_count() && !variables.empty(); ++device) {
        const OnDevice on_device(device);
        for (const void* variable : variables) remove_allocation(address_of_variable(variable));
      }
    });
    __hipUnregisterFatBinary(handle);
    for (void* memory : managed) {
      remove_allocation(memory);
      succeeds(hipFree(memory));
    }
  }

  static void* new_address() { return &Locked<SymbolAddresses>()->bytes.emplace_back(); }

  const void* add_kernel(const std::string& name) const {
    const void* const stub = new_address();
    __hipRegisterFunction(handle, stub, name.c_str(), name.c_str(), ~0U, nullptr, nullptr, nullptr, nullptr, nullptr);
    note_bundle(stub, bundle.data());
    return stub;
  }

  // Lets the kernels launch each other, if any of them would.
  void link(const std::map<std::string, const void*>& stubs) {
    if (std::none_of(symbols.begin(), symbols.end(), [](const auto& symbol) { return symbol.is_parent; })) return;
    for (const requests::Symbol& symbol : symbols) {
      if (!symbol.space.empty()) continue;
      linked.push_back({symbol.name.c_str(), static_cast<unsigned>(symbol.parameter_count),
                        static_cast<unsigned>(symbol.bytes), symbol.is_parent});
    }
    linked.emplace_back();
    for (const auto& [name, stub] : stubs) children::add_linked_stub(handle, linked.data(), stub, name.c_str());
  }

  const void* add_variable(requests::Symbol& symbol) {
    void* const shadow = new_address();
    __hipRegisterVar(handle, shadow, symbol.name.data(), symbol.name.data(), 0, symbol.bytes,
                     symbol.space == "__constant__", 0);
    return variables.emplace_back(shadow);
  }

  // ROCm sets up its own managed variables only before a device's first launch. A reset must leave these alone.
  const void* add_managed(requests::Symbol& symbol) {
    void* memory = nullptr;
    check(hipMallocManaged(&memory, std::max<size_t>(symbol.bytes, 1)));
    managed.push_back(memory);
    add_allocation({static_cast<char*>(memory), symbol.bytes, MemoryKind::managed, device_in_use(), 0, true});
    if (symbol.first_value.empty()) {
      std::memset(memory, 0, symbol.bytes);
    } else {
      check(hipMemcpy(memory, address_of_variable(add_unnoted(symbol.first_value, symbol.bytes)), symbol.bytes,
                      hipMemcpyDeviceToHost));
    }
    const void* const pointer = add_unnoted(symbol.name, sizeof memory);
    for (int device = 0; device < device_count(); ++device) {
      const OnDevice on_device(device);
      check(hipMemcpy(address_of_variable(pointer), static_cast<void*>(&memory), sizeof memory, hipMemcpyHostToDevice));
    }
    return memory;
  }

  const void* add_unnoted(std::string& name, size_t bytes) const {
    void* const shadow = new_address();
    rocm_function<decltype(__hipRegisterVar)>("__hipRegisterVar")(handle, shadow, name.data(), name.data(), 0, bytes, 0,
                                                                  0);
    return shadow;
  }

  std::vector<requests::Symbol> symbols;
  std::string bundle;
  FatBinaryWrapper wrapper{0x48495046, 1, bundle.data()};
  void** handle = __hipRegisterFatBinary(&wrapper);
  std::vector<const void*> variables;
  std::vector<void*> managed;
  std::vector<children::LinkedKernel> linked;
};

Module::Module(std::string_view image, std::string& log) {
  requests::Texts compiled = compile_images(requests::Request::load, {std::string(image)}, log);
  // An earlier reset is not for this module's variables.
  prepare_variables(device_in_use());
  loaded_ = std::make_unique<Loaded>(std::move(compiled));
  for (requests::Symbol& symbol : loaded_->symbols) {
    if (symbol.space.empty()) {
      kernels_[symbol.name] = loaded_->add_kernel(symbol.name);
    } else {
      variables_[symbol.name] =
          symbol.space == "__managed__" ? loaded_->add_managed(symbol) : loaded_->add_variable(symbol);
    }
  }
  loaded_->link(kernels_);
}

Module::~Module() = default;

}  // namespace lockstep::detail::runtime
