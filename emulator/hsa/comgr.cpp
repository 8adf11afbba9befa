// The functions of comgr that the machine calls, passed on to the copy that the program's own ROCm has loaded. Were the
// emulator linked to comgr, preloading it would put LLVM into every child process, and perhaps that of another ROCm.
#include <amd_comgr.h>
#include <dlfcn.h>

#include "support.hpp"

namespace {

template <class Function>
Function* load(const char* name) {
  static const std::string file = "libamd_comgr.so." + std::to_string(AMD_COMGR_INTERFACE_VERSION_MAJOR);
  void* library = dlopen(file.c_str(), RTLD_LAZY);
  void* function = library ? dlsym(library, name) : nullptr;
  if (!function)
    lockstep::emulator::give_up(std::string("instructions cannot be decoded without ROCm's comgr: ") + dlerror());
  return reinterpret_cast<Function*>(function);
}

struct Comgr {
  decltype(&amd_comgr_create_disassembly_info) create_disassembly_info =
      load<decltype(amd_comgr_create_disassembly_info)>("amd_comgr_create_disassembly_info");
  decltype(&amd_comgr_destroy_disassembly_info) destroy_disassembly_info =
      load<decltype(amd_comgr_destroy_disassembly_info)>("amd_comgr_destroy_disassembly_info");
  decltype(&amd_comgr_disassemble_instruction) disassemble_instruction =
      load<decltype(amd_comgr_disassemble_instruction)>("amd_comgr_disassemble_instruction");
};

const Comgr& comgr() {
  static const Comgr loaded;
  return loaded;
}

}  // namespace

void lockstep::emulator::load_comgr() { comgr(); }

amd_comgr_status_t amd_comgr_create_disassembly_info(const char* isa_name,
                                                     uint64_t (*read_memory_callback)(uint64_t, char*, uint64_t, void*),
                                                     void (*print_instruction_callback)(const char*, void*),
                                                     void (*print_address_annotation_callback)(uint64_t, void*),
                                                     amd_comgr_disassembly_info_t* disassembly_info) {
  return comgr().create_disassembly_info(isa_name, read_memory_callback, print_instruction_callback,
                                         print_address_annotation_callback, disassembly_info);
}

amd_comgr_status_t amd_comgr_destroy_disassembly_info(amd_comgr_disassembly_info_t disassembly_info) {
  return comgr().destroy_disassembly_info(disassembly_info);
}

amd_comgr_status_t amd_comgr_disassemble_instruction(amd_comgr_disassembly_info_t disassembly_info, uint64_t address,
                                                     void* user_data, uint64_t* size) {
  return comgr().disassemble_instruction(disassembly_info, address, user_data, size);
}
