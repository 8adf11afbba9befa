# Sets up Lockstep's own compiler for AMD GPUs, if the machine has an LLVM for it. Without one, ROCm's compiles everything.

option(LOCKSTEP_ROCM_COMPILER "Compile CUDA source with ROCm's compiler, even where Lockstep's own could be built" OFF)
set(lacking "-DLOCKSTEP_ROCM_COMPILER=OFF")
if(NOT LOCKSTEP_ROCM_COMPILER)
  include("${CMAKE_CURRENT_LIST_DIR}/llvm.cmake")
endif()

if(NOT lacking)
  # ROCm's compiler cannot do without this linker either.
  file(REAL_PATH "${hip_compiler}" real_compiler)
  get_filename_component(rocm_programs "${real_compiler}" DIRECTORY)
  find_program(LOCKSTEP_AMD_LINKER ld.lld HINTS "${rocm_programs}" DOC "LLVM's linker, for code objects")
  if(NOT LOCKSTEP_AMD_LINKER)
    set(lacking "ld.lld")
  endif()
endif()
foreach(architecture IN LISTS CMAKE_HIP_ARCHITECTURES)
  if(NOT lacking)
    execute_process(COMMAND "${LOCKSTEP_OWN_COMPILER}" --target=amdgcn-amd-amdhsa -mcpu=${architecture} -nogpulib -w -c -emit-llvm
                            "${LOCKSTEP_HIP_DEVICE_LIBRARY_DIR}/ocml.bc" -o /dev/null
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status)
      set(lacking "an LLVM that is as new as ROCm's and knows ${architecture}, which ${LOCKSTEP_LLVM_VERSION} is not")
    endif()
  endif()
endforeach()

if(lacking)
  unset(LOCKSTEP_OWN_COMPILER)
  message(STATUS "ROCm's compiler will build all kernels. They cannot use inline PTX, CCCL, tensor cores or nvcc's "
                 "dialect, and the lanes of a wavefront cannot wait for each other. For those, Lockstep needs ${lacking}.")
  return()
endif()
message(STATUS "CUDA source is compiled by Lockstep's front end, with LLVM ${LOCKSTEP_LLVM_VERSION}")
set(LOCKSTEP_LOWERING amdgpu)
set(LOCKSTEP_CODE_OBJECT_VERSION 5)
if(hip_version VERSION_LESS 6)
  set(LOCKSTEP_CODE_OBJECT_VERSION 4)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/cccl.cmake")
