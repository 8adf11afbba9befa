# Writes lib/lockstep/toolkit, a folder laid out as the CUDA Toolkit is, for build systems that look for one. Its headers
# include the backend's, and its libraries are linker scripts that name Lockstep's. One is for the build folder, and one
# to install, whose paths are relative.

if(LOCKSTEP_COMPILER_STYLE STREQUAL "nvcc")
  return()
endif()

# A linker script cannot give a program a search path for the runtime. But a library with no soname is recorded by the
# path at which the linker found it. So the scripts name such a library, an ELF filter: it shows the linker the runtime's
# symbols, and sends the loader to the runtime for each.
if(LOCKSTEP_RUNTIME_TARGET)
  set(symbols "${PROJECT_BINARY_DIR}/forwarder.cpp")
  add_custom_command(OUTPUT "${symbols}" VERBATIM
                     COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DLIBRARY=$<TARGET_FILE:${LOCKSTEP_RUNTIME_TARGET}>"
                             "-DOUTPUT=${symbols}" -P "${CMAKE_CURRENT_LIST_DIR}/forwarder.cmake"
                     DEPENDS ${LOCKSTEP_RUNTIME_TARGET} "${CMAKE_CURRENT_LIST_DIR}/forwarder.cmake")
  add_library(lockstep_forwarder SHARED "${symbols}")
  target_link_libraries(lockstep_forwarder PRIVATE ${LOCKSTEP_RUNTIME_TARGET})
  target_compile_options(lockstep_forwarder PRIVATE -fno-lto)
  target_link_options(lockstep_forwarder PRIVATE LINKER:--no-as-needed
                      "LINKER:--filter=$<TARGET_SONAME_FILE_NAME:${LOCKSTEP_RUNTIME_TARGET}>")
  set_target_properties(lockstep_forwarder PROPERTIES NO_SONAME ON INSTALL_RPATH "$ORIGIN/.."
                        LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/lockstep>")
endif()

macro(_lockstep_spell_for_linker list)
  list(FILTER ${list} EXCLUDE REGEX "^-[^l]")
  list(TRANSFORM ${list} REPLACE "^([^-].*)" "\"\\1\"")
  list(JOIN ${list} " " ${list})
endmacro()

# The script of a library that this build lacks is empty. Its header has the error, and many builds link more than they use.
function(_lockstep_write_library_scripts folder library runtime)
  set(script "/* Nothing to link. */\n")
  lockstep_get_library_link(${library} ../../..)
  if(first)
    _lockstep_spell_for_linker(needs)
    set(script "EXTERN(${first})\nGROUP(${needs} ${runtime})\n")
  endif()
  lockstep_read_library_table(${library})
  foreach(name IN LISTS links)
    foreach(file lib${name}.so lib${name}_static.a)
      file(CONFIGURE OUTPUT "${folder}/${file}" CONTENT "${script}" @ONLY)
    endforeach()
  endforeach()
endfunction()

function(_lockstep_write_guards path)
  set(advice "which cannot serve Lockstep's code. Run `lockstep env`, as docs/porting.md shows, then configure in a new \
folder. Give no path into NVIDIA's toolkit")
  set(known_by libcublas:cublasXtGetNumBoards libcublasLt:cublasLtGetCudartVersion libcufft:cufftXtSetWorkAreaPolicy
               libcurand:curandGetScrambleConstants64 libcusolver:cusolverRfCreate libcusparse:cusparseLoggerForceDisable
               libcudnn:cudnnGetCudartVersion libnppc:nppGetLibVersion)
  # ROCm's library has all of this one's names.
  if(BACKEND STREQUAL "omp")
    list(APPEND known_by libnccl:pncclGetVersion)
  endif()
  list(TRANSFORM known_by REPLACE "(.+):(.+)" "ASSERT(!DEFINED(\\2), \"Lockstep: this link has NVIDIA's \\1, ${advice}\")")
  list(JOIN known_by "\n" other_libraries)
  configure_file("${PROJECT_SOURCE_DIR}/tools/toolkit/guards/guards.ld.in" "${path}" @ONLY)
endfunction()

# `backends` and `generated` are where headers lie: absolute, or relative to the toolkit's include folder.
function(lockstep_write_toolkit top backends generated)
  file(MAKE_DIRECTORY "${top}/bin" "${top}/include" "${top}/lib" "${top}/nvvm/libdevice")
  file(CREATE_LINK lib "${top}/lib64" SYMBOLIC)
  file(CREATE_LINK ../../../../bin/lockstep-cc "${top}/bin/hipcc" SYMBOLIC)
  file(REMOVE "${top}/bin/nvcc")
  file(COPY "${PROJECT_SOURCE_DIR}/tools/toolkit/nvcc" "${PROJECT_SOURCE_DIR}/tools/toolkit/__nvcc_device_query"
       DESTINATION "${top}/bin")
  _lockstep_write_guards("${top}/../guards.ld")

  set(seen "")
  foreach(folder IN LISTS LOCKSTEP_BACKEND_HEADER_FOLDERS ITEMS generated)
    set(source "${PROJECT_SOURCE_DIR}/backends/${folder}")
    set(target "${backends}/${folder}")
    if(folder STREQUAL "generated")
      set(source "${LOCKSTEP_GENERATED_HEADER_FOLDER}")
      set(target "${generated}")
    endif()
    file(GLOB_RECURSE headers RELATIVE "${source}" "${source}/*.h" "${source}/*.hpp")
    list(REMOVE_ITEM headers "" ${seen})
    list(APPEND seen ${headers})
    foreach(header IN LISTS headers)
      set(up "")
      if(NOT IS_ABSOLUTE "${target}")
        string(REGEX MATCH ".*/" up "${header}")
        string(REGEX REPLACE "[^/]+" ".." up "${up}")
      endif()
      _lockstep_write_header("${top}/include/${header}" "Leads to Lockstep's header." "#include \"${up}${target}/${header}\"\n")
    endforeach()
  endforeach()
  if(BACKEND STREQUAL "hip" AND NOT LOCKSTEP_HIP_INCLUDE_DIR STREQUAL "/usr/include")
    file(CREATE_LINK "${LOCKSTEP_HIP_INCLUDE_DIR}/hip" "${top}/include/hip" SYMBOLIC)
  endif()
  foreach(part IN LISTS LOCKSTEP_CCCL_PARTS)
    file(REMOVE "${top}/include/${part}")
    if(LOCKSTEP_HAS_CCCL_FOLDER)
      file(CREATE_LINK ../../cccl/${part} "${top}/include/${part}" SYMBOLIC)
    endif()
  endforeach()
  # Where CUDA 13 keeps them.
  file(REMOVE "${top}/include/cccl")
  if(LOCKSTEP_HAS_CCCL_FOLDER)
    file(CREATE_LINK ../../cccl "${top}/include/cccl" SYMBOLIC)
  endif()

  set(libraries lockstep_harness lockstep lockstep_cuda lockstep_core)
  list(TRANSFORM libraries REPLACE "(.+)" "../../../lib\\1.a")
  if(LOCKSTEP_RUNTIME_TARGET)
    list(APPEND libraries ../../liblockstep_forwarder.so)
  endif()
  list(APPEND libraries ../../guards.ld ${LOCKSTEP_BACKEND_LIBRARIES} -lstdc++ -lm)
  _lockstep_spell_for_linker(libraries)
  if(LOCKSTEP_OPENMP_LINK)
    string(PREPEND libraries "AS_NEEDED(\"${LOCKSTEP_CLANG_OPENMP}\") ")
  endif()
  foreach(library libcudart.so libcudart_static.a libamdhip64.so)
    file(CONFIGURE OUTPUT "${top}/lib/${library}" CONTENT "GROUP(${libraries})\n" @ONLY)
  endforeach()
  foreach(library libcudadevrt.a libculibos.a)
    file(CONFIGURE OUTPUT "${top}/lib/${library}" CONTENT "!<arch>\n" @ONLY)
  endforeach()
  foreach(library IN LISTS LOCKSTEP_LIBRARY_NAMES)
    _lockstep_write_library_scripts("${top}/lib" ${library} "${libraries}")
  endforeach()
  # Builds look for the driver's library here too.
  file(CREATE_LINK . "${top}/lib/stubs" SYMBOLIC)
  # CMake prefers this folder, and gives it to the loader. So a program that links the driver can also load it by name.
  set(current "${top}/lib/nvidia/current")
  file(CONFIGURE OUTPUT "${current}/libcuda.so" CONTENT "INPUT(\"../../libcuda.so\")\n" @ONLY)
  file(CREATE_LINK ../../../../nvidia/libcuda.so.1 "${current}/libcuda.so.1" SYMBOLIC)
  if(LOCKSTEP_RUNTIME_TARGET)
    set(runtime lib${LOCKSTEP_RUNTIME_TARGET}.so.${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    file(CREATE_LINK ../../../../../${runtime} "${current}/${runtime}" SYMBOLIC)
  endif()
endfunction()

lockstep_write_toolkit("${PROJECT_BINARY_DIR}/lib/lockstep/toolkit" "${PROJECT_SOURCE_DIR}/backends"
                       "${LOCKSTEP_GENERATED_HEADER_FOLDER}")
set(installed ../../../../include/lockstep/backends)
lockstep_write_toolkit("${PROJECT_BINARY_DIR}/package/toolkit" "${installed}" "${installed}/generated")
