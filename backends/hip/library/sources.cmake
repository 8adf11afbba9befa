# The mapping's functions are part of lockstep_core, which every program links.
foreach(name allocations copies devices errors events graphs kernels memory pool_calls pools properties signatures streams symbols variables)
  target_sources(lockstep_core PRIVATE "${CMAKE_CURRENT_LIST_DIR}/${name}.cpp")
endforeach()
foreach(name arrays batches box_copies copies derived_calls memory pool_sharing sampling settings stream_attributes symbol_copies textures)
  target_sources(lockstep_core PRIVATE "${PROJECT_SOURCE_DIR}/backends/common/runtime/${name}.cpp")
endforeach()
include("${PROJECT_SOURCE_DIR}/backends/common/graphs/sources.cmake")
target_sources(lockstep_core PRIVATE ${LOCKSTEP_GRAPH_SOURCES})
target_link_libraries(lockstep_core PRIVATE $<BUILD_INTERFACE:lockstep::json>)
target_compile_definitions(lockstep_core PRIVATE nlohmann=lockstep_nlohmann)
target_link_libraries(lockstep_backend INTERFACE lockstep_core)

# Kernels that launch kernels.
foreach(name common/runtime/family hip/library/children hip/library/descendants hip/library/links)
  target_sources(lockstep_core PRIVATE "${PROJECT_SOURCE_DIR}/backends/${name}.cpp")
endforeach()

# Modules. A program finds lockstep-cc by way of its search path for libraries.
foreach(name common/runtime/compiler common/runtime/libraries common/runtime/module_images hip/library/modules)
  target_sources(lockstep_core PRIVATE "${PROJECT_SOURCE_DIR}/backends/${name}.cpp")
endforeach()
set_source_files_properties("${PROJECT_SOURCE_DIR}/backends/common/runtime/compiler.cpp" PROPERTIES
                            COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")
target_link_options(lockstep_core INTERFACE "$<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/lib>")
