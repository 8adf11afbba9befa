// The functions that libamdhip64 imports and the emulator does not offer. Their parameters differ between releases of
// ROCm, so this file includes none of its headers.
#include <cstdio>

namespace {

int refuse(const char* function, const char* feature) {
  constexpr int generic_error = 0x1000;
  std::fprintf(stderr, "lockstep emulator: %s fails, because the emulator has no %s\n", function, feature);
  return generic_error;
}

constexpr const char* images = "images or textures";
constexpr const char* graphics = "buffers shared with graphics libraries";
constexpr const char* sharing = "memory shared between processes";

}  // namespace

#define REFUSE(function, feature) \
  extern "C" int function() { return refuse(#function, feature); }

REFUSE(hsa_amd_image_create, images)
REFUSE(hsa_ext_image_create, images)
REFUSE(hsa_ext_image_create_with_layout, images)
REFUSE(hsa_ext_image_data_get_info, images)
REFUSE(hsa_ext_image_destroy, images)
REFUSE(hsa_ext_image_export, images)
REFUSE(hsa_ext_image_import, images)
REFUSE(hsa_ext_sampler_create, images)
REFUSE(hsa_ext_sampler_destroy, images)
REFUSE(hsa_amd_interop_map_buffer, graphics)
REFUSE(hsa_amd_interop_unmap_buffer, graphics)
REFUSE(hsa_amd_ipc_memory_attach, sharing)
REFUSE(hsa_amd_ipc_memory_create, sharing)
REFUSE(hsa_amd_ipc_memory_detach, sharing)
REFUSE(hsa_amd_coherency_set_type, "choice of coherency")
REFUSE(hsa_memory_register, "agents with HSA's full profile")
REFUSE(hsa_memory_deregister, "agents with HSA's full profile")
