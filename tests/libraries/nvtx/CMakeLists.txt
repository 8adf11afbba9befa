lockstep_add_library_test(nvtx SOURCES events.cpp)
if(TARGET libraries_nvtx)
  # The program stands in for rocTX.
  set_target_properties(libraries_nvtx PROPERTIES ENABLE_EXPORTS ON)
endif()
