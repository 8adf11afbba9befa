if(BACKEND STREQUAL "omp")
  set(sources calls.cpp collectives.cpp communicator.cpp door.cpp errors.cpp exchange.cpp groups.cpp handles.cpp
              joining.cpp links.cpp reduction.cpp secret.cpp sockets.cpp waiting.cpp)
  list(TRANSFORM sources PREPEND omp/)
  lockstep_add_vendor_library(nccl SOURCES ${sources} LIBRARIES -lpthread)
  # Ranks on different processors must get the same bits.
  target_compile_options(lockstep_nccl PRIVATE -ffp-contract=off)
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    set_target_properties(lockstep_nccl PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  return()
endif()

# <nccl.h> leads to RCCL's header if it finds this one.
set(lead "${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/nccl/rccl.h")
lockstep_find_rocm_libraries(rccl)
if(lacking)
  file(REMOVE "${lead}")
  lockstep_leave_out_vendor_library(nccl RCCL "rccl-dev (Debian: librccl-dev)")
  return()
endif()
_lockstep_write_header("${lead}" "Leads to RCCL's header." "#pragma GCC system_header\n#include \"${folders}/rccl/rccl.h\"\n")
lockstep_add_vendor_library(nccl ONLY ncclAlltoAll SOURCES hip/all_to_all.cpp LIBRARIES ${found})
