# Selects the backend, and makes the target lockstep_backend from what the backend's own file finds.
#
# That file, cmake/backends/${BACKEND}.cmake, sets:
#   LOCKSTEP_BACKEND_FOLDER           its folder under backends/
#   LOCKSTEP_COMPILER_STYLE           how lockstep-cc compiles a .cu file: nvcc, clang-hip or host
#   LOCKSTEP_DEVICE_COMPILER          that compiler's path
#   LOCKSTEP_DEVICE_FLAGS             its flags for every .cu file
#   LOCKSTEP_ARCHITECTURE_FLAGS       more of them, left out when the user's command line names an architecture
#   LOCKSTEP_LIBRARY_FLAGS            optional: more of them, for the library's own kernels
#   LOCKSTEP_BACKEND_HEADER_FOLDERS   Lockstep's include folders, relative to backends/, first to be searched first
#   LOCKSTEP_VENDOR_HEADER_FOLDERS    the vendor's include folders, searched last
#   LOCKSTEP_BACKEND_DEFINITIONS      macros for every file that includes <cuda_runtime.h>, without -D
#   LOCKSTEP_BACKEND_LIBRARIES        what the host compiler links after Lockstep's libraries: paths and flags
#   LOCKSTEP_HAS_CCCL_FOLDER          optional: true if it has made lib/lockstep/cccl, which goes before the system's CCCL
#   LOCKSTEP_OWN_COMPILER             optional: the clang that runs Lockstep's own front end and passes
#   LOCKSTEP_LOWERING                 with that: the folder under compiler/ that makes the device's code
#   LOCKSTEP_OPENMP_LINK              optional: the flag that links the OpenMP library of the compiler for .cu files
#   LOCKSTEP_RUNTIME_TARGET           optional: a shared library that implements the runtime

if(NOT BACKEND MATCHES "^(cuda|hip|omp)$")
  message(FATAL_ERROR "BACKEND is '${BACKEND}'. Set -DBACKEND=cuda for NVIDIA GPUs, -DBACKEND=hip for AMD GPUs, "
                      "or -DBACKEND=omp for CPUs.")
endif()

# Searched after the backend's own folders.
set(LOCKSTEP_GENERATED_HEADER_FOLDER "${PROJECT_BINARY_DIR}/generated")
include("${CMAKE_CURRENT_LIST_DIR}/library_tables.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/backends/${BACKEND}.cmake")
if(NOT LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  lockstep_generate_per_thread_calls("${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/per_thread")
  include("${CMAKE_CURRENT_LIST_DIR}/small_headers.cmake")
  list(TRANSFORM LOCKSTEP_LIBRARY_NAMES REPLACE "(.+)" "../libraries/\\1/include" OUTPUT_VARIABLE folders)
  list(APPEND LOCKSTEP_BACKEND_HEADER_FOLDERS ${folders})
endif()
if(NOT BACKEND STREQUAL "hip")
  list(APPEND LOCKSTEP_BACKEND_HEADER_FOLDERS common/hip_spelling)
  lockstep_generate_hip_spelling("${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/hip")
endif()

set(kernel_compiler ${LOCKSTEP_OWN_COMPILER} "${LOCKSTEP_DEVICE_COMPILER}")
list(GET kernel_compiler 0 kernel_compiler)
execute_process(COMMAND "${kernel_compiler}" --version OUTPUT_VARIABLE version_text)
if(version_text MATCHES "release [0-9.]+, V([0-9.]+)")
  set(LOCKSTEP_DEVICE_COMPILER_VERSION "nvcc ${CMAKE_MATCH_1}")
else()
  string(REGEX MATCH "[^\n]*" LOCKSTEP_DEVICE_COMPILER_VERSION "${version_text}")
endif()
message(STATUS "Lockstep backend: ${BACKEND}, with ${LOCKSTEP_DEVICE_COMPILER_VERSION}")

add_library(lockstep_backend INTERFACE)
foreach(folder IN LISTS LOCKSTEP_BACKEND_HEADER_FOLDERS)
  target_include_directories(lockstep_backend INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/backends/${folder}>"
                                                        "$<INSTALL_INTERFACE:include/lockstep/backends/${folder}>")
endforeach()
target_include_directories(lockstep_backend INTERFACE "$<BUILD_INTERFACE:${LOCKSTEP_GENERATED_HEADER_FOLDER}>"
                                                      "$<INSTALL_INTERFACE:include/lockstep/backends/generated>")
# Naming a folder that the compiler searches anyway would break #include_next in the standard library.
list(REMOVE_ITEM LOCKSTEP_VENDOR_HEADER_FOLDERS /usr/include)
target_include_directories(lockstep_backend SYSTEM INTERFACE ${LOCKSTEP_VENDOR_HEADER_FOLDERS})
if(LOCKSTEP_HAS_CCCL_FOLDER)
  target_include_directories(lockstep_backend SYSTEM INTERFACE "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/lib/lockstep/cccl>"
                                                               "$<INSTALL_INTERFACE:lib/lockstep/cccl>")
endif()
target_compile_definitions(lockstep_backend INTERFACE ${LOCKSTEP_BACKEND_DEFINITIONS})
target_link_libraries(lockstep_backend INTERFACE ${LOCKSTEP_OPENMP_LINK} ${LOCKSTEP_RUNTIME_TARGET} ${LOCKSTEP_BACKEND_LIBRARIES})
