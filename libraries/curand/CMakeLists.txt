# cuRAND is Lockstep's own code on both backends, since rocRAND's streams of numbers are not NVIDIA's.

set(jumps "${LOCKSTEP_GENERATED_HEADER_FOLDER}/lockstep/curand/jumps.hpp")
add_executable(lockstep_curand_jumps write_jumps.cpp)
add_custom_command(OUTPUT "${jumps}" COMMAND "$<TARGET_FILE:lockstep_curand_jumps>" "${jumps}"
                   DEPENDS lockstep_curand_jumps VERBATIM)

# The library serves programs that rehearse for any GPU.
set(LOCKSTEP_AS "")
lockstep_add_vendor_library(curand SOURCES "${jumps}" generate.cu generator.cpp poisson.cpp ${BACKEND}/output.cpp)
