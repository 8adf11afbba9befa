# Shared libraries with the names of NVIDIA's, for programs that load them while they run. No search path leads to their
# folder unless LD_LIBRARY_PATH does. toolkit.cmake lets a program that links the driver find that one.

set(folder lib/lockstep/nvidia)

# lockstep_add_named_library(<target> NAME <name> VERSIONS <soname's> <others>... [ARCHIVE <target>] [SOURCES <files>...])
function(lockstep_add_named_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;ARCHIVE" "VERSIONS;SOURCES")
  list(POP_FRONT arg_VERSIONS version)
  add_library(${target} SHARED ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE lockstep_core)
  if(arg_ARCHIVE)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${arg_ARCHIVE}>)
  endif()
  # A program that loads one may have variables with the names of its functions.
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:--no-as-needed)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${arg_NAME} SOVERSION ${version} LINKER_LANGUAGE CXX
                        INSTALL_RPATH "$ORIGIN;$ORIGIN/../.."
                        INSTALL_RPATH_USE_LINK_PATH ON
                        LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${folder}>")
  install(TARGETS ${target} LIBRARY DESTINATION ${folder})
  foreach(other IN LISTS arg_VERSIONS)
    set(link "${PROJECT_BINARY_DIR}/${folder}/lib${arg_NAME}.so.${other}")
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
    file(CREATE_LINK lib${arg_NAME}.so.${version} "${link}" SYMBOLIC)
    install(FILES "${link}" DESTINATION ${folder})
  endforeach()
endfunction()

lockstep_add_named_library(lockstep_named_cuda NAME cuda VERSIONS 1 ARCHIVE lockstep_cuda SOURCES refused.cpp)
lockstep_add_named_library(lockstep_named_nvrtc NAME nvrtc VERSIONS 12 11.2 13 ARCHIVE lockstep_nvrtc)

# It has CUDA 12's parameters and layouts. On omp the loader finds its functions in the runtime that it needs.
set(archive "")
if(BACKEND STREQUAL "hip")
  set(archive lockstep_core)
endif()
lockstep_add_named_library(lockstep_named_cudart NAME cudart VERSIONS 12 ARCHIVE ${archive} SOURCES cudart.cpp)
target_link_libraries(lockstep_named_cudart PRIVATE lockstep_named_cuda)
