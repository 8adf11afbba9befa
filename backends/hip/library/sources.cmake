# The mapping's functions are part of lockstep_core, which every program links.
foreach(name allocations copies devices errors kernels memory pool_calls pools properties streams symbols variables)
  target_sources(lockstep_core PRIVATE "${CMAKE_CURRENT_LIST_DIR}/${name}.cpp")
endforeach()
foreach(name arrays box_copies copies memory settings symbol_copies textures)
  target_sources(lockstep_core PRIVATE "${PROJECT_SOURCE_DIR}/backends/common/runtime/${name}.cpp")
endforeach()
target_link_libraries(lockstep_backend INTERFACE lockstep_core)
