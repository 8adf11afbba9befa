# Programs in nvcc's dialect of C++. Each .expected file is what its program printed on an H100.

lockstep_add_test(dialect_tokens SOURCES tokens.cpp LIBRARIES lockstep_dialect)

if(BACKEND STREQUAL "cuda")
  return()
elseif(NOT LOCKSTEP_OWN_COMPILER)
  lockstep_skip_test(dialect_programs "ROCm's compiler does not take nvcc's dialect")
  return()
endif()
file(GLOB recordings CONFIGURE_DEPENDS *.expected)
foreach(recording IN LISTS recordings)
  get_filename_component(name "${recording}" NAME_WE)
  foreach(engine IN LISTS LOCKSTEP_TEST_ENGINES)
    lockstep_add_test_program(dialect_${name}_${engine} ${name}.cu)
    # Many of them draw a warning, from nvcc too.
    target_compile_options(dialect_${name}_${engine} PRIVATE ${LOCKSTEP_FLAGS_FOR_${engine}} -w)
    lockstep_add_output_test(dialect_${name}_${engine} TARGET dialect_${name}_${engine} EXPECTED "${recording}")
  endforeach()
endforeach()
