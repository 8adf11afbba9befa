# The `lockstep` tool: a harness that knows no case, the cases, their peers, and the command line.

# Streaming arrays must be far larger than the device's caches.
set(streaming_size_log2_cuda 28)
set(streaming_size_log2_hip 28)
set(streaming_size_log2_omp 25)
set(streaming_size_log2 ${streaming_size_log2_${BACKEND}})
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " kernel_flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${LOCKSTEP_DEVICE_FLAGS}
       ${LOCKSTEP_ARCHITECTURE_FLAGS})
configure_file(commands/build_info.hpp.in build_info.hpp @ONLY)

find_package(Threads REQUIRED)
add_library(lockstep_harness STATIC
  cases/case.cpp cases/guarded_array.cpp cases/parallel.cpp cases/reference.cpp cases/user_program.cpp
  commands/command_line.cpp commands/compare.cpp commands/devices.cpp commands/emulate.cpp commands/env.cpp
  commands/run_cases.cpp
  recordings/comparison.cpp recordings/launches.cpp recordings/reading.cpp recordings/values.cpp
  results/comparison.cpp results/files.cpp results/format.cpp results/json.cpp
  run/bench.cpp run/checker.cpp run/digest.cpp run/statistics.cpp run/timer.cpp run/verify.cpp
  text/base64.cpp text/encoding.cpp text/table.cpp)
set(report_sources charts.cpp csv.cpp figures.cpp findings.cpp html.cpp markdown.cpp slowdowns.cpp text.cpp)
list(TRANSFORM report_sources PREPEND report/)
target_sources(lockstep_harness PRIVATE ${report_sources} run/peaks.cu)
lockstep_compile_kernels(lockstep_harness)
target_link_libraries(lockstep_harness PRIVATE lockstep)
# The peaks are the device's in any build type.
set(peak_flags -O3 --fmad=true ${LOCKSTEP_LIBRARY_FLAGS})
set_source_files_properties(run/peaks.cu PROPERTIES COMPILE_OPTIONS "${peak_flags}")
add_library(lockstep::cases ALIAS lockstep_harness)
target_include_directories(lockstep_harness PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(lockstep_harness PUBLIC lockstep_core
                      PRIVATE "$<BUILD_INTERFACE:lockstep::cli11;lockstep::json;Threads::Threads>")
# Under their own names, the parsers' inline functions would merge with those of another version in a user's program.
set(harness_definitions CLI=lockstep_cli11 nlohmann=lockstep_nlohmann LOCKSTEP_DETAIL_HARNESS)
target_compile_definitions(lockstep_harness PRIVATE ${harness_definitions})

# The harness with its private headers, for the tool and its tests.
add_library(lockstep_harness_internals INTERFACE)
target_include_directories(lockstep_harness_internals INTERFACE . "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(lockstep_harness_internals INTERFACE lockstep_harness)
target_compile_definitions(lockstep_harness_internals INTERFACE ${harness_definitions})
target_include_directories(lockstep_harness PRIVATE . "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")

add_subdirectory(peers)

lockstep_add_library(lockstep_lecture_cases STATIC
  cases/lectures.cpp cases/lectures_blocks.cu cases/lectures_hello.cu cases/lectures_vectors.cu)
target_link_libraries(lockstep_lecture_cases PRIVATE lockstep_harness_internals lockstep_lectures)
target_compile_options(lockstep_lecture_cases PRIVATE --fmad=false)

lockstep_add_library(lockstep_cases STATIC
  cases/all_cases.cpp cases/runtime.cu
  cases/library/filters.cpp cases/library/functors.cu cases/library/histograms.cpp cases/library/matrices.cpp
  cases/library/products.cpp cases/library/reductions.cpp cases/library/scans.cpp cases/library/transposes.cpp
  cases/library/vectors.cpp)
set_source_files_properties(cases/library/functors.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
target_link_libraries(lockstep_cases PUBLIC lockstep_harness_internals PRIVATE lockstep_lecture_cases lockstep_peers)

add_executable(lockstep_tool main.cpp)
set_target_properties(lockstep_tool PROPERTIES OUTPUT_NAME lockstep)
target_link_libraries(lockstep_tool PRIVATE lockstep_cases)
if(TARGET lockstep_emulator)
  add_dependencies(lockstep_tool lockstep_emulator)
endif()
# Options, result files and reports take no time to read or write, and optimising their code does.
set_source_files_properties(commands/command_line.cpp ${report_sources} PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(results/format.cpp results/json.cpp recordings/comparison.cpp recordings/launches.cpp
                            recordings/reading.cpp PROPERTIES COMPILE_OPTIONS -Og)
