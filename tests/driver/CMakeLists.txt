# The set-up, the configuration, and an install as its user sees it. Building needs no device; only running does.

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/moved install")
set(programs "${CMAKE_CURRENT_BINARY_DIR}/programs")

lockstep_add_script_test(driver_packages packages.sh)
lockstep_add_script_test(driver_configure configure.sh
                         ARGS "${CMAKE_COMMAND}" "${CMAKE_GENERATOR}" "${PROJECT_BINARY_DIR}")

lockstep_add_script_test(driver_install install.sh ARGS "${prefix}" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}" ${BACKEND})
set_tests_properties(driver_install PROPERTIES FIXTURES_SETUP install)
lockstep_add_script_test(driver_errors errors.sh ARGS "${prefix}" ${LOCKSTEP_COMPILER_STYLE})
lockstep_add_script_test(driver_flags flags.sh ARGS "${prefix}" ${LOCKSTEP_COMPILER_STYLE})
set_tests_properties(driver_errors driver_flags PROPERTIES FIXTURES_REQUIRED install)

# The script builds the program `name`, which must then print the file `expected`.
function(lockstep_add_user_program name expected script)
  lockstep_add_script_test(driver_build_${name} ${script} ARGS "${prefix}" "${programs}/${name}" ${ARGN})
  lockstep_add_script_test(driver_run_${name} "${LOCKSTEP_TEST_SUPPORT}/expect_output.sh" DEVICE
                           ARGS cat "${CMAKE_CURRENT_SOURCE_DIR}/${expected}" "${programs}/${name}")
  set_tests_properties(driver_build_${name} PROPERTIES FIXTURES_REQUIRED install FIXTURES_SETUP ${name})
  set_tests_properties(driver_run_${name} PROPERTIES FIXTURES_REQUIRED ${name})
endfunction()

set(names no_include cuda_header whole_library)
# The cuda backend has the signatures of its own toolkit alone.
if(NOT BACKEND STREQUAL "cuda")
  list(APPEND names signatures)
endif()
foreach(name IN LISTS names)
  lockstep_add_user_program(${name} programs/${name}.expected one_file.sh ${name}.cu)
endforeach()
lockstep_add_user_program(documented documented.expected documented.sh)
lockstep_add_user_program(own_cases own_cases.expected own_cases.sh)
lockstep_add_user_program(separate separate/main.expected separate.sh)
lockstep_add_user_program(recorded recorded.expected recorded.sh)
lockstep_add_user_program(in_steps project/app.expected in_steps.sh)
lockstep_add_user_program(project project/app.expected project.sh "${CMAKE_COMMAND}" -G "${CMAKE_GENERATOR}"
                          "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
                          -DEXPECTED_BACKEND=${BACKEND})
# CMake's own link would lack the sanitizers.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  lockstep_skip_test(driver_build_guide "the guide's commands need a Lockstep without sanitizers")
else()
  lockstep_add_user_program(guide guide.expected guide.sh)
endif()
find_program(LOCKSTEP_MPICXX mpicxx)
find_program(LOCKSTEP_GFORTRAN gfortran)
if(LOCKSTEP_MPICXX AND LOCKSTEP_GFORTRAN AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  lockstep_add_user_program(mixed mixed.expected mixed.sh)
else()
  lockstep_skip_test(driver_build_mixed "it needs mpicxx, gfortran and a build without sanitizers")
endif()
if(BACKEND STREQUAL "omp" AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  lockstep_skip_test(driver_sides "these programs need a Lockstep without sanitizers")
elseif(BACKEND STREQUAL "omp")
  lockstep_add_script_test(driver_sides sides.sh ARGS $<TARGET_FILE:lockstep_cc>)
  lockstep_add_script_test(driver_locks locks.sh ARGS $<TARGET_FILE:lockstep_cc>)
  lockstep_add_script_test(driver_openmp openmp.sh ARGS "${PROJECT_BINARY_DIR}" "${CMAKE_CXX_COMPILER}")
endif()
if(BACKEND STREQUAL "omp" AND PROJECT_IS_TOP_LEVEL)
  lockstep_add_script_test(driver_cpack cpack.sh ARGS "${CMAKE_CPACK_COMMAND}" "${PROJECT_BINARY_DIR}" ${BACKEND})
endif()
if("signatures" IN_LIST names)
  set_tests_properties(driver_run_signatures PROPERTIES LABELS managed)
endif()
