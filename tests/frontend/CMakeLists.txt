if(BACKEND STREQUAL "omp")
  lockstep_add_test(frontend_declarations DEVICE SOURCES declarations.cu repairs.cu)
endif()
