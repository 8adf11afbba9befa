if(LOCKSTEP_OWN_COMPILER)
  lockstep_add_test(frontend_declarations DEVICE SOURCES declarations.cu host_overflow.cu partial_loads.cu repairs.cu)
endif()
