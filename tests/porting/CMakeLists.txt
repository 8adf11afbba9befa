# What ported programs lean on: __CUDA_ARCH__, groups, pools, textures, HIP's spelling, and the traps of porting reports.

lockstep_add_test(porting DEVICE SOURCES shared_side.cpp architecture.cu groups.cu per_thread.cu resources.cu traps.cu)
# Unoptimised, each keeps its copy of an inline function, and the linker takes the first.
if(BACKEND STREQUAL "omp")
  set_source_files_properties(shared_side.cpp architecture.cu PROPERTIES COMPILE_OPTIONS -O0)
endif()
# A lane shuffles a variable that it has not set.
set_source_files_properties(groups.cu PROPERTIES COMPILE_OPTIONS -Wno-uninitialized)
lockstep_add_test(porting_textures DEVICE SOURCES textures.cu)
set_source_files_properties(per_thread.cu PROPERTIES COMPILE_OPTIONS --default-stream=per-thread)
lockstep_add_test(porting_advice DEVICE SOURCES advice.cu)
set_tests_properties(porting_advice PROPERTIES LABELS managed)
lockstep_add_test(porting_blocking DEVICE SOURCES blocking.cu)
set_tests_properties(porting_blocking PROPERTIES ENVIRONMENT CUDA_LAUNCH_BLOCKING=1)
lockstep_add_test(porting_hip_spelling DEVICE SOURCES hip_spelling.cu)
lockstep_add_script_test(porting_support_table support_table.sh ARGS "${CMAKE_COMMAND}")

if(NOT LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  find_path(LOCKSTEP_NVIDIA_HEADERS fatbinary_section.h HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES include)
  if(LOCKSTEP_NVIDIA_HEADERS)
    lockstep_add_script_test(porting_nvidia_names nvidia_names.sh
                             ARGS $<TARGET_FILE:lockstep_cc> ${BACKEND} "${LOCKSTEP_NVIDIA_HEADERS}")
  else()
    lockstep_skip_test(porting_nvidia_names "it needs the headers of the CUDA Toolkit")
  endif()
  if(EXISTS "${LOCKSTEP_NVIDIA_HEADERS}/../bin/nvcc")
    lockstep_add_script_test(porting_nvidia_flags nvidia_flags.sh
                             ARGS $<TARGET_FILE:lockstep_cc> "${LOCKSTEP_NVIDIA_HEADERS}/../bin/nvcc")
  else()
    lockstep_skip_test(porting_nvidia_flags "it needs NVIDIA's nvcc")
  endif()
endif()
