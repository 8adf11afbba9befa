# The functions that add tests. A test that exits with 77 shows as skipped.

set(LOCKSTEP_TEST_SUPPORT "${CMAKE_CURRENT_LIST_DIR}")

# The ways in which Lockstep's own compiler builds a kernel on this backend, and the flags of each.
set(LOCKSTEP_TEST_ENGINES amdgpu)
if(BACKEND STREQUAL "omp")
  set(LOCKSTEP_TEST_ENGINES simd fibers)
endif()
set(LOCKSTEP_FLAGS_FOR_simd --engine=simd)
set(LOCKSTEP_FLAGS_FOR_fibers --engine=fibers)

# Tests stay out of bin/, which holds what an install does.
function(lockstep_keep_in_own_folder target)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

function(lockstep_register_test name needs_device)
  if(needs_device)
    add_test(NAME ${name} COMMAND with_device ${ARGN})
  else()
    add_test(NAME ${name} COMMAND ${ARGN})
  endif()
  # Tests leave the user's own cache of modules alone.
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
                       ENVIRONMENT "CUDA_CACHE_PATH=${PROJECT_BINARY_DIR}/tests/cache")
endfunction()

function(lockstep_skip_test name reason)
  lockstep_register_test(${name} FALSE bash -c "echo 'skipped: ${reason}' && exit 77")
endfunction()

# lockstep_add_test_program(<name> <files>...). Few need the kernel library, which is slow to build, so they name it.
function(lockstep_add_test_program name)
  add_executable(${name} ${ARGN})
  lockstep_compile_kernels(${name})
  target_link_libraries(${name} PRIVATE lockstep_core)
  lockstep_keep_in_own_folder(${name})
endfunction()

# lockstep_add_test(<name> [DEVICE] SOURCES <files>... [LIBRARIES <targets>...]): a doctest program.
function(lockstep_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DEVICE" "" "SOURCES;LIBRARIES")
  lockstep_add_test_program(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE lockstep_test_main ${arg_LIBRARIES})
  lockstep_register_test(${name} ${arg_DEVICE} $<TARGET_FILE:${name}>)
endfunction()

# lockstep_add_output_test(<name> TARGET <program> EXPECTED <file> [SORTED] [ARGS <arguments>...])
function(lockstep_add_output_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SORTED" "TARGET;EXPECTED" "ARGS")
  get_filename_component(expected "${arg_EXPECTED}" ABSOLUTE)
  lockstep_register_test(${name} TRUE bash "${LOCKSTEP_TEST_SUPPORT}/expect_output.sh"
                         $<IF:$<BOOL:${arg_SORTED}>,sort,cat> "${expected}" $<TARGET_FILE:${arg_TARGET}> ${arg_ARGS})
endfunction()

# lockstep_add_script_test(<name> <script> [DEVICE] [ARGS <arguments>...])
function(lockstep_add_script_test name script)
  cmake_parse_arguments(PARSE_ARGV 2 arg "DEVICE" "" "ARGS")
  get_filename_component(script "${script}" ABSOLUTE)
  lockstep_register_test(${name} ${arg_DEVICE} bash "${script}" ${arg_ARGS})
endfunction()

add_library(lockstep_test_main STATIC "${LOCKSTEP_TEST_SUPPORT}/main.cpp")
target_link_libraries(lockstep_test_main PUBLIC lockstep::doctest)
# doctest's runner is large, and gains nothing from optimisation.
target_compile_options(lockstep_test_main PRIVATE -O0)
target_compile_definitions(lockstep_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

add_executable(with_device "${LOCKSTEP_TEST_SUPPORT}/with_device.cpp")
target_link_libraries(with_device PRIVATE lockstep_backend)
lockstep_keep_in_own_folder(with_device)
if(TARGET lockstep_emulator AND CMAKE_HIP_ARCHITECTURES MATCHES "gfx90a")
  target_compile_definitions(with_device PRIVATE EMULATOR_FILE="$<TARGET_FILE:lockstep_emulator>")
  add_dependencies(with_device lockstep_emulator)
else()
  target_compile_definitions(with_device PRIVATE EMULATOR_FILE="")
endif()
