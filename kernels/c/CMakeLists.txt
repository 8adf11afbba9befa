# The shared library behind <lockstep/lockstep.h>. Its kernels are the objects of the static one.
add_library(lockstep_c SHARED operations.cpp runtime.cpp)
add_library(lockstep::c ALIAS lockstep_c)
target_include_directories(lockstep_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels/include>
                                             $<INSTALL_INTERFACE:include>)
target_compile_definitions(lockstep_c PRIVATE LOCKSTEP_BACKEND_NAME="${BACKEND}")
target_link_libraries(lockstep_c PRIVATE lockstep)
# The pool of work space lasts as long as the process, so the library does too.
target_link_options(lockstep_c PRIVATE LINKER:-z,nodelete "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(lockstep_c PROPERTIES EXPORT_NAME c SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>" INSTALL_RPATH_USE_LINK_PATH ON
                      LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
_lockstep_keep_runtime_path(lockstep_c)
install(TARGETS lockstep_c EXPORT LockstepTargets LIBRARY DESTINATION lib)
