add_library(lockstep_modules MODULE plugin.cpp)
target_link_libraries(lockstep_modules PRIVATE lockstep_shared_passes)
set_target_properties(lockstep_modules PROPERTIES PREFIX "" OUTPUT_NAME modules
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/lockstep>")
# A program may need it when it runs, so it is built with the plugin that every program waits for.
add_dependencies(lockstep_${LOCKSTEP_LOWERING} lockstep_modules)

add_library(lockstep_ptx_plugin MODULE ptx_plugin.cpp)
target_link_libraries(lockstep_ptx_plugin PRIVATE lockstep_shared_passes)
set_target_properties(lockstep_ptx_plugin PROPERTIES PREFIX "" OUTPUT_NAME ptx
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/lockstep>")
add_dependencies(lockstep_modules lockstep_ptx_plugin)
install(TARGETS lockstep_ptx_plugin LIBRARY DESTINATION lib/lockstep)
