include(../common/graphs/sources.cmake)

# One shared library, so that a program and all its libraries have the same streams and memory.
add_library(lockstep_runtime SHARED
  ${LOCKSTEP_GRAPH_SOURCES}
  ../common/runtime/arrays.cpp
  ../common/runtime/batches.cpp
  ../common/runtime/box_copies.cpp
  ../common/runtime/compiler.cpp
  ../common/runtime/copies.cpp
  ../common/runtime/derived_calls.cpp
  ../common/runtime/family.cpp
  ../common/runtime/libraries.cpp
  ../common/runtime/memory.cpp
  ../common/runtime/module_images.cpp
  ../common/runtime/pool_sharing.cpp
  ../common/runtime/sampling.cpp
  ../common/runtime/settings.cpp
  ../common/runtime/stream_attributes.cpp
  ../common/runtime/symbol_copies.cpp
  ../common/runtime/textures.cpp
  fibers/block.cpp
  fibers/engine.cpp
  fibers/faults.cpp
  fibers/stack.cpp
  fibers/switcher.cpp
  fibers/warp_functions.cpp
  runtime/allocations.cpp
  runtime/api.cpp
  runtime/builtins.cpp
  runtime/children.cpp
  runtime/configuration.cpp
  runtime/cooperative.cpp
  runtime/copies.cpp
  runtime/crowd.cpp
  runtime/device.cpp
  runtime/events.cpp
  runtime/files.cpp
  runtime/fusion.cpp
  runtime/gate.cpp
  runtime/graphs.cpp
  runtime/host_pointers.cpp
  runtime/image_memory.cpp
  runtime/instruction_set.cpp
  runtime/ipc.cpp
  runtime/kernel_heap.cpp
  runtime/launch.cpp
  runtime/machine.cpp
  runtime/managed.cpp
  runtime/memory.cpp
  runtime/modules.cpp
  runtime/named_barriers.cpp
  runtime/occupancy.cpp
  runtime/ordering.cpp
  runtime/peers.cpp
  runtime/pools.cpp
  runtime/printing.cpp
  runtime/properties.cpp
  runtime/rehearsal.cpp
  runtime/residency.cpp
  runtime/scheduler.cpp
  runtime/shared_memory.cpp
  runtime/streams.cpp
  runtime/symbols.cpp
  runtime/team.cpp
  runtime/territory.cpp
  runtime/topology.cpp
  runtime/unloading.cpp
  runtime/work.cpp
  simd/engine.cpp
  simd/plan.cpp
  simd/postponed.cpp)
target_include_directories(lockstep_runtime SYSTEM PRIVATE "${LOCKSTEP_BOOST_INCLUDE_DIR}")
target_include_directories(lockstep_runtime PRIVATE "${PROJECT_SOURCE_DIR}" include)
target_link_libraries(lockstep_runtime PRIVATE "${LOCKSTEP_BOOST_CONTEXT}" ${OpenMP_CXX_LIBRARIES} -lpthread -ldl)
set_target_properties(lockstep_runtime PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>" INSTALL_RPATH_USE_LINK_PATH ON
                      CXX_VISIBILITY_PRESET default LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# Its threads outlive any library that loaded it, so it is never unloaded, and calls no such library's copy of a function.
target_compile_options(lockstep_runtime PRIVATE -fno-semantic-interposition)
target_link_options(lockstep_runtime PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions LINKER:--exclude-libs,ALL
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

set_source_files_properties(../common/runtime/compiler.cpp PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")

# The version that it reports depends on CCCL's.
set_source_files_properties(../common/runtime/settings.cpp PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/lib/lockstep/cccl")

# Only this file uses OpenMP, so users' code is never compiled with it unasked. Its target region is for the host alone.
separate_arguments(openmp_flags UNIX_COMMAND "${OpenMP_CXX_FLAGS}")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND openmp_flags -foffload=disable)
endif()
set_source_files_properties(runtime/team.cpp PROPERTIES COMPILE_OPTIONS "${openmp_flags}"
                            INCLUDE_DIRECTORIES "${OpenMP_CXX_INCLUDE_DIRS}")
