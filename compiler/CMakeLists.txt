add_subdirectory(driver)
if(LOCKSTEP_SIMD_COMPILER)
  add_subdirectory(cpu)
endif()
