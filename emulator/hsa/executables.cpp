#include "executables.hpp"

#include <cxxabi.h>
#include <hsa_ven_amd_loader.h>

#include <algorithm>
#include <mutex>
#include <vector>

namespace lockstep::emulator {
namespace {

struct Executable {
  std::map<std::string, uint64_t> externals;
  std::vector<std::shared_ptr<CodeObject>> objects;
};

struct Kernels {
  std::mutex mutex;
  std::map<uint64_t, Kernel> by_descriptor;
};

Executable& executable_of(hsa_executable_t handle) { return *pointer_to<Executable>(handle.handle); }

std::string source_name(const Symbol& descriptor) {
  std::string name = descriptor.name.substr(0, descriptor.name.rfind('.'));
  if (name.rfind("_Z", 0) != 0) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                     std::free);
  return plain ? plain.get() : name;
}

bool has_dynamic_stack(const Symbol& descriptor) {
  constexpr int properties_offset = 56, dynamic_stack_bit = 11;
  return descriptor.is_kernel &&
         (*pointer_to<uint16_t>(descriptor.address + properties_offset) >> dynamic_stack_bit & 1);
}

hsa_status_t query_host_address(const void* device_address, const void** host_address) {
  *host_address = device_address;
  return HSA_STATUS_SUCCESS;
}

}  // namespace

Kernel find_kernel(uint64_t descriptor) {
  Kernels& kernels = the<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  const auto found = kernels.by_descriptor.find(descriptor);
  return found == kernels.by_descriptor.end() ? Kernel{} : found->second;
}

}  // namespace lockstep::emulator

using namespace lockstep::emulator;

hsa_status_t hsa_code_object_reader_create_from_memory(const void* code_object, size_t size,
                                                       hsa_code_object_reader_t* code_object_reader) {
  if (!code_object || size == 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  code_object_reader->handle = address_of(new std::string_view(static_cast<const char*>(code_object), size));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t code_object_reader) {
  delete pointer_to<std::string_view>(code_object_reader.handle);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t, hsa_default_float_rounding_mode_t, const char*,
                                       hsa_executable_t* executable) {
  executable->handle = address_of(new Executable);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t executable) {
  const std::unique_ptr<Executable> destroyed(&executable_of(executable));
  Kernels& kernels = the<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  for (const auto& object : destroyed->objects)
    for (const auto& [name, symbol] : object->symbols) kernels.by_descriptor.erase(symbol.address);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_agent_global_variable_define(hsa_executable_t executable, hsa_agent_t,
                                                         const char* variable_name, void* address) {
  const bool is_new = executable_of(executable).externals.emplace(variable_name, address_of(address)).second;
  return is_new ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_VARIABLE_ALREADY_DEFINED;
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t executable, hsa_agent_t agent,
                                                   hsa_code_object_reader_t code_object_reader, const char*,
                                                   hsa_loaded_code_object_t* loaded_code_object) {
  Executable& target = executable_of(executable);
  try {
    target.objects.push_back(std::make_shared<CodeObject>(*pointer_to<std::string_view>(code_object_reader.handle),
                                                          agent_of(agent), target.externals));
  } catch (const LoadError& error) {
    complain(std::string("a code object cannot be loaded: ") + error.what());
    return error.status;
  }
  if (loaded_code_object) loaded_code_object->handle = address_of(target.objects.back().get());
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_freeze(hsa_executable_t executable, const char*) {
  Kernels& kernels = the<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  for (const auto& object : executable_of(executable).objects)
    for (const auto& [name, symbol] : object->symbols)
      if (symbol.is_kernel) kernels.by_descriptor[symbol.address] = {source_name(symbol), object};
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char* symbol_name,
                                               const hsa_agent_t* agent, hsa_executable_symbol_t* symbol) {
  for (const auto& object : executable_of(executable).objects) {
    const auto found = object->symbols.find(symbol_name);
    if (found == object->symbols.end() || (agent && &agent_of(*agent) != &object->gpu)) continue;
    symbol->handle = address_of(&found->second);
    return HSA_STATUS_SUCCESS;
  }
  return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
}

hsa_status_t hsa_executable_iterate_symbols(hsa_executable_t executable,
                                            hsa_status_t (*callback)(hsa_executable_t, hsa_executable_symbol_t, void*),
                                            void* data) {
  for (const auto& object : executable_of(executable).objects)
    for (const auto& [name, symbol] : object->symbols)
      if (const hsa_status_t status = callback(executable, {address_of(&symbol)}, data)) return status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t executable_symbol,
                                            hsa_executable_symbol_info_t attribute, void* value) {
  const Symbol& symbol = *pointer_to<Symbol>(executable_symbol.handle);
  switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
      return answer(value, symbol.is_kernel ? HSA_SYMBOL_KIND_KERNEL : HSA_SYMBOL_KIND_VARIABLE);
    case HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH: return answer<uint32_t>(value, symbol.name.size());
    case HSA_EXECUTABLE_SYMBOL_INFO_NAME:
      symbol.name.copy(static_cast<char*>(value), symbol.name.size());
      return HSA_STATUS_SUCCESS;
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS: return answer(value, symbol.address);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE: return answer<uint32_t>(value, symbol.bytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_IS_CONST: return answer(value, symbol.is_constant);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK: return answer(value, has_dynamic_stack(symbol));
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

// Of the loader's extension, libamdhip64 calls one function. It tests each entry of the table for null.
hsa_status_t hsa_system_get_major_extension_table(uint16_t extension, uint16_t version_major, size_t table_length,
                                                  void* table) {
  if (extension != HSA_EXTENSION_AMD_LOADER || version_major != 1) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const hsa_ven_amd_loader_1_00_pfn_t functions{query_host_address, nullptr, nullptr};
  std::memset(table, 0, table_length);
  std::memcpy(table, &functions, std::min(table_length, sizeof functions));
  return HSA_STATUS_SUCCESS;
}
