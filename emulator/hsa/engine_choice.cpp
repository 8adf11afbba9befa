// ROCm 6 chooses a copy engine by itself. Only its own hsa_ext_amd.h declares these functions, so this file leaves it
// out.
#include "copies.hpp"

using namespace lockstep::emulator;

extern "C" hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t, hsa_agent_t, uint32_t* idle_engines) {
  return answer<uint32_t>(idle_engines, 0b11);
}

extern "C" hsa_status_t hsa_amd_memory_async_copy_on_engine(void* destination, hsa_agent_t to, const void* source,
                                                            hsa_agent_t from, size_t bytes, uint32_t dependency_count,
                                                            const hsa_signal_t* dependencies, hsa_signal_t completion,
                                                            uint32_t, bool) {
  return submit_copy(destination, to, source, from, bytes, {dependencies, dependencies + dependency_count}, completion);
}
