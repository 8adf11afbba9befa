# The emulator of AMD GPUs. It stands in for ROCm's HSA runtime, and decodes instructions with ROCm's comgr.

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(STATUS "The emulator is left out: it needs an x86-64 processor.")
  return()
endif()

get_filename_component(rocm_library_folder "${LOCKSTEP_HIP_LIBRARY}" DIRECTORY)
set(rocm_prefixes "${rocm_library_folder}/.." "${rocm_library_folder}/../..")
find_path(LOCKSTEP_HSA_INCLUDE_DIR hsa_ext_amd.h PATHS ${rocm_prefixes} PATH_SUFFIXES include/hsa NO_DEFAULT_PATH
          DOC "The folder that holds hsa.h")
find_path(LOCKSTEP_COMGR_INCLUDE_DIR amd_comgr.h PATHS ${rocm_prefixes} PATH_SUFFIXES include/amd_comgr include
          NO_DEFAULT_PATH DOC "The folder that holds amd_comgr.h")
find_library(LOCKSTEP_COMGR_LIBRARY amd_comgr PATHS "${rocm_library_folder}" NO_DEFAULT_PATH DOC "ROCm's libamd_comgr")

set(parts LOCKSTEP_HSA_INCLUDE_DIR LOCKSTEP_COMGR_INCLUDE_DIR LOCKSTEP_COMGR_LIBRARY)
set(files hsa/hsa_ext_amd.h amd_comgr.h libamd_comgr.so)
foreach(part file IN ZIP_LISTS parts files)
  if(NOT ${part})
    message(STATUS "The emulator is left out: ROCm lacks ${file}. Install it (Debian, Ubuntu: apt install "
                   "libhsa-runtime-dev libamd-comgr-dev), or set -D${part}.")
    return()
  endif()
endforeach()

add_library(lockstep_comgr INTERFACE)
target_include_directories(lockstep_comgr SYSTEM INTERFACE "${LOCKSTEP_COMGR_INCLUDE_DIR}")
target_link_libraries(lockstep_comgr INTERFACE "${LOCKSTEP_COMGR_LIBRARY}")

add_subdirectory(machine)
add_subdirectory(hsa)
