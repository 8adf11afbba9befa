# The emulator's own tests.

if(NOT TARGET lockstep_comgr)
  return()
endif()

include(machine.cmake OPTIONAL)
