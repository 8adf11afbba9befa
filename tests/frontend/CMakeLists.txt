if(BACKEND STREQUAL "omp")
  lockstep_add_test(frontend_declarations DEVICE SOURCES declarations.cu partial_loads.cu repairs.cu)
endif()
