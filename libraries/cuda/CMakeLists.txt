include(generate.cmake)
lockstep_generate_driver("${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/cuda")

set(sources "${CMAKE_CURRENT_BINARY_DIR}/entries.cpp" arrays.cpp contexts.cpp copies.cpp devices.cpp from_runtime.cpp graphs.cpp kernels.cpp
            links.cpp mappings.cpp memory.cpp modules.cpp pages.cpp streams.cpp ${BACKEND}/backend.cpp ${BACKEND}/page_tables.cpp)
if(BACKEND STREQUAL "omp")
  list(APPEND sources omp/stream_values.cpp)
endif()
lockstep_add_vendor_library(cuda ONLY cuInit SOURCES ${sources})
target_compile_definitions(lockstep_cuda PRIVATE LOCKSTEP_DEFINES_DRIVER)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/entries.cpp" PROPERTIES COMPILE_OPTIONS "-O0;-Wno-unused-parameter")
# It also holds cudaGetDriverEntryPoint, so lockstep-cc offers the archive to every link.
add_dependencies(lockstep_cc lockstep_cuda)

add_subdirectory(named)
