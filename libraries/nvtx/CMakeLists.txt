# NVTX is all headers, so its names after -l link nothing.
lockstep_generate_library(nvtx "${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/nvtx" "")
add_library(lockstep_nvtx INTERFACE)
add_library(lockstep::nvtx ALIAS lockstep_nvtx)
target_link_libraries(lockstep_nvtx INTERFACE lockstep_backend)
