// Starting the runtime, and what it says of itself.
#include <hsa_ext_amd.h>

#include "agents.hpp"

using namespace lockstep::emulator;

hsa_status_t hsa_init() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    give_up("it needs a processor with AVX2 and FMA, and this one lacks them");
  agents();
  load_comgr();
  return HSA_STATUS_SUCCESS;
}

// Everything lasts until the process ends.
hsa_status_t hsa_shut_down() { return HSA_STATUS_SUCCESS; }

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void* value) {
  constexpr int offers_virtual_memory = 0x205;  // ROCm 5.2's headers lack it.
  switch (static_cast<int>(attribute)) {
    case HSA_SYSTEM_INFO_VERSION_MAJOR:
    case HSA_SYSTEM_INFO_VERSION_MINOR: return answer<uint16_t>(value, 1);
    case HSA_SYSTEM_INFO_TIMESTAMP: return answer(value, timestamp());
    case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY: return answer<uint64_t>(value, 1'000'000'000);
    case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
    case offers_virtual_memory: return answer(value, true);
    case HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT: return answer(value, false);
    default: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_system_extension_supported(uint16_t extension, uint16_t version_major, uint16_t version_minor,
                                            bool* result) {
  return answer(result, extension == HSA_EXTENSION_AMD_LOADER && version_major == 1 && version_minor == 0);
}

hsa_status_t hsa_status_string(hsa_status_t status, const char** status_string) {
  switch (static_cast<int>(status)) {
    case HSA_STATUS_SUCCESS: *status_string = "no error"; break;
    case HSA_STATUS_ERROR_EXCEPTION: *status_string = "a kernel ran a trap"; break;
    case HSA_STATUS_ERROR_MEMORY_FAULT: *status_string = "a kernel accessed memory that it may not"; break;
    case HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION: *status_string = "a kernel has an instruction that cannot run"; break;
    case HSA_STATUS_ERROR_INVALID_PACKET_FORMAT: *status_string = "a queue holds an invalid packet"; break;
    case HSA_STATUS_ERROR_OUT_OF_RESOURCES: *status_string = "there is not enough memory"; break;
    default: *status_string = "the emulator refused the call";
  }
  return HSA_STATUS_SUCCESS;
}
