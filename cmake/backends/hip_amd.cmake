# Finds ROCm's compiler, device libraries and runtime, beside the headers that hip.cmake found.

get_filename_component(rocm_root "${LOCKSTEP_HIP_INCLUDE_DIR}" DIRECTORY)

# hipcc adds flags of its own, so Lockstep calls the clang behind it. AMD's packages keep that under the root.
# Debian's use one of the system's, which only hipcc knows.
if(NOT CMAKE_HIP_COMPILER AND DEFINED ENV{HIPCXX})
  set(CMAKE_HIP_COMPILER "$ENV{HIPCXX}" CACHE FILEPATH "The clang that compiles HIP" FORCE)
endif()
find_program(CMAKE_HIP_COMPILER clang++ PATHS ENV HIP_CLANG_PATH "${rocm_root}/llvm/bin" "${rocm_root}/lib/llvm/bin"
             NO_DEFAULT_PATH DOC "The clang that compiles HIP")
if(CMAKE_HIP_COMPILER)
  find_program(hip_compiler NAMES "${CMAKE_HIP_COMPILER}" NO_CACHE)
else()
  find_program(hip_compiler hipcc HINTS "${rocm_root}/bin" NO_CACHE)
endif()
if(hip_compiler MATCHES "hipcc[^/]*$")
  # Naming a target keeps hipcc from looking for a GPU.
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env HIP_PLATFORM=amd HIPCC_VERBOSE=1 "${hip_compiler}"
                          --offload-arch=gfx90a --version OUTPUT_VARIABLE hipcc_says ERROR_QUIET)
  unset(hip_compiler)
  if(hipcc_says MATCHES "hipcc-cmd: *\"?([^ \"]+)")
    find_program(hip_compiler NAMES "${CMAKE_MATCH_1}" NO_CACHE)
  endif()
endif()
if(NOT hip_compiler)
  _lockstep_hip_missing("ROCm's clang" "CMAKE_HIP_COMPILER=/path/to/clang++")
endif()

find_library(LOCKSTEP_HIP_LIBRARY amdhip64 HINTS "${rocm_root}" ${rocm_roots} NO_DEFAULT_PATH
             PATH_SUFFIXES lib lib64 "lib/${CMAKE_LIBRARY_ARCHITECTURE}" DOC "HIP's runtime library")
if(NOT LOCKSTEP_HIP_LIBRARY)
  _lockstep_hip_missing("libamdhip64.so" "LOCKSTEP_HIP_LIBRARY=/path/to/libamdhip64.so")
endif()

execute_process(COMMAND "${hip_compiler}" -print-resource-dir OUTPUT_VARIABLE clang_resources
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_path(LOCKSTEP_HIP_DEVICE_LIBRARY_DIR ocml.bc
          HINTS "${rocm_root}" ${rocm_roots} "${rocm_root}/lib/${CMAKE_LIBRARY_ARCHITECTURE}" "${clang_resources}"
          PATH_SUFFIXES amdgcn/bitcode lib/amdgcn/bitcode NO_DEFAULT_PATH DOC "The folder of ROCm's device libraries")
if(NOT LOCKSTEP_HIP_DEVICE_LIBRARY_DIR)
  _lockstep_hip_missing("ROCm's ocml.bc" "LOCKSTEP_HIP_DEVICE_LIBRARY_DIR=/path/to/amdgcn/bitcode")
endif()

# For host OpenMP in .cu files. Debian has one release of it at a time, which need not be this clang's.
file(GLOB other_resources /usr/lib/llvm-*/lib/clang/*)
find_path(LOCKSTEP_CLANG_OPENMP_INCLUDE_DIR omp.h HINTS "${clang_resources}" "${clang_resources}/../../.." ${other_resources}
          PATH_SUFFIXES include NO_DEFAULT_PATH DOC "The folder of LLVM's omp.h")
if(LOCKSTEP_CLANG_OPENMP_INCLUDE_DIR)
  find_library(LOCKSTEP_CLANG_OPENMP omp HINTS "${LOCKSTEP_CLANG_OPENMP_INCLUDE_DIR}" PATH_SUFFIXES ../../.. ../lib
               NO_DEFAULT_PATH DOC "LLVM's OpenMP library")
  # The cache gives it back in this form, and a change would compile every kernel again.
  cmake_path(NORMAL_PATH LOCKSTEP_CLANG_OPENMP)
endif()

set(CMAKE_HIP_ARCHITECTURES gfx90a CACHE STRING "AMD architectures to compile for")
if(NOT CMAKE_HIP_ARCHITECTURES MATCHES "^gfx[^;]+(;gfx[^;]+)*$")
  message(FATAL_ERROR "CMAKE_HIP_ARCHITECTURES is '${CMAKE_HIP_ARCHITECTURES}'. Give AMD's names, such as "
                      "\"gfx90a;gfx942\".")
endif()
list(TRANSFORM CMAKE_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE LOCKSTEP_ARCHITECTURE_FLAGS)

set(LOCKSTEP_COMPILER_STYLE clang-hip)
set(LOCKSTEP_DEVICE_COMPILER "${hip_compiler}")
# The last two are clang's defaults, but the same bits on every backend depend on them.
set(LOCKSTEP_DEVICE_FLAGS "--rocm-path=${rocm_root}" "--rocm-device-lib-path=${LOCKSTEP_HIP_DEVICE_LIBRARY_DIR}"
                          --hip-version=${hip_version} -fhip-fp32-correctly-rounded-divide-sqrt
                          -fno-gpu-flush-denormals-to-zero)
get_filename_component(hip_library_folder "${LOCKSTEP_HIP_LIBRARY}" DIRECTORY)
set(LOCKSTEP_BACKEND_LIBRARIES "${LOCKSTEP_HIP_LIBRARY}" -lpthread -ldl)
if(NOT hip_library_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  list(APPEND LOCKSTEP_BACKEND_LIBRARIES "-Wl,-rpath,${hip_library_folder}")
endif()

# An architecture that this ROCm does not know is better reported now than by every file of the build.
set(hip_probe "${LOCKSTEP_DEVICE_COMPILER}" -x hip ${LOCKSTEP_DEVICE_FLAGS} ${LOCKSTEP_ARCHITECTURE_FLAGS})
execute_process(COMMAND ${hip_probe} "-###" -c /dev/null RESULT_VARIABLE hip_status ERROR_VARIABLE hip_messages)
string(REGEX MATCH "[^\n]*error: [^\n]*" hip_error "${hip_messages}")
if(hip_error OR NOT hip_status EQUAL 0)
  message(FATAL_ERROR "${hip_compiler} cannot compile HIP for ${CMAKE_HIP_ARCHITECTURES}:\n  ${hip_error}\nSet "
                      "-DCMAKE_HIP_ARCHITECTURES to targets that it knows, or -DROCM_PATH to a newer ROCm.")
endif()
