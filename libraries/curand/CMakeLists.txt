# cuRAND is Lockstep's own code on both backends, since rocRAND's streams of numbers are not NVIDIA's.

# A program may include curand_kernel.h and link no library, so its tables must exist before anything is built.
set(jumps "${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/curand/jumps.hpp")
set(program "${CMAKE_CURRENT_SOURCE_DIR}/write_jumps.cpp")
set(recurrences "${CMAKE_CURRENT_SOURCE_DIR}/include/lockstep/curand/recurrences.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${program}" "${recurrences}")
if("${program}" IS_NEWER_THAN "${jumps}" OR "${recurrences}" IS_NEWER_THAN "${jumps}")
  set(writer "${CMAKE_CURRENT_BINARY_DIR}/write_jumps")
  try_compile(LOCKSTEP_HAS_JUMP_WRITER "${writer}_build" "${program}" CXX_STANDARD 17 COPY_FILE "${writer}"
              OUTPUT_VARIABLE log)
  if(NOT LOCKSTEP_HAS_JUMP_WRITER)
    message(FATAL_ERROR "${program} did not compile:\n${log}")
  endif()
  execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} "${writer}" OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE "${jumps}" "${text}")
endif()

lockstep_add_vendor_library(curand SOURCES generate.cu generator.cpp poisson.cpp ${BACKEND}/output.cpp)
