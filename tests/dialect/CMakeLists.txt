# Programs in nvcc's dialect of C++. Each .expected file is what its program printed on an H100.

lockstep_add_test(dialect_tokens SOURCES tokens.cpp LIBRARIES lockstep_dialect)

if(NOT BACKEND STREQUAL "omp")
  return()
endif()
file(GLOB recordings CONFIGURE_DEPENDS *.expected)
foreach(recording IN LISTS recordings)
  get_filename_component(name "${recording}" NAME_WE)
  lockstep_add_script_test(dialect_${name} ../support/both_engines.sh
                           ARGS $<TARGET_FILE:lockstep_cc> "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu")
endforeach()
