# Makes the hip backend's generated headers: the mapping, from backends/common/names, and the renaming that
# keeps some of HIP's own declarations out of the way.

function(lockstep_generate_hip_mapping folder)
  foreach(text macros errors functions on_nvidia)
    set(${text} "")
  endforeach()

  foreach(row IN LISTS LOCKSTEP_API_ROWS)
    _lockstep_read_row("${row}")
    if(kind MATCHES "^(type|constant)$")
      if(NOT is_own)
        # On the NVIDIA platform some of CUDA's names are macros already, and HIP's macros lead back to CUDA's names.
        string(APPEND macros "#if !defined(${cuda}) && !(defined(__HIP_PLATFORM_NVIDIA__) && defined(${hip}))\n"
                             "#define ${cuda} ${hip}\n#endif\n")
      endif()
    elseif(kind STREQUAL "error")
      # The includer's default gives this one.
      if(NOT cuda STREQUAL "cudaErrorUnknown")
        string(APPEND errors "case ${hip}: return ${cuda};\n")
      endif()
    elseif(kind STREQUAL "function" AND rest MATCHES "^\\((.*)\\)$")
      _lockstep_argument_names(arguments "${CMAKE_MATCH_1}")
      string(APPEND on_nvidia "#undef ${cuda}\n#define ${cuda} ${cuda}ThroughHip\n"
                              "inline cudaError_t ${cuda}${rest} {\n  return hipErrorToCudaError(${hip}(${arguments}));\n}\n")
      if(NOT is_own)
        string(REGEX REPLACE " = [^,)]*" "" parameters "${rest}")
        string(APPEND functions "cudaError_t ${cuda}${parameters} {\n  return call([&] { return finish(${hip}(${arguments})); });\n}\n")
      endif()
    elseif(NOT kind STREQUAL "adapted")
      message(FATAL_ERROR "backends/common/names: the row '${row}' has none of the forms listed at the top.")
    endif()
  endforeach()

  _lockstep_write_header("${folder}/names.hpp" "CUDA's names as macros for HIP's." "#pragma once\n${macros}")
  if(LOCKSTEP_HIP_PLATFORM STREQUAL "amd")
    _lockstep_write_header("${folder}/errors.inc" "The cases that turn HIP's codes into CUDA's." "${errors}")
    _lockstep_write_header("${folder}/functions.inc" "The CUDA functions that pass their arguments to HIP unchanged." "${functions}")
  else()
    _lockstep_write_header("${folder}/functions.hpp" "CUDA's functions through HIP's, under names that CUDA's own leave free."
                           "#pragma once\n${on_nvidia}")
  endif()
endfunction()

# hide_GROUP.hpp and reveal_GROUP.hpp go round a HIP header. What it declares under these names gets others, which
# leaves them free for definitions that behave as CUDA's do.
function(_lockstep_generate_hiding folder group)
  set(hide "")
  set(reveal "")
  foreach(name IN LISTS ARGN)
    string(APPEND hide "#define ${name} __hip_own_${name}\n")
    string(APPEND reveal "#undef ${name}\n")
  endforeach()
  _lockstep_write_header("${folder}/hide_${group}.hpp" "Renames HIP's ${group}." "${hide}")
  _lockstep_write_header("${folder}/reveal_${group}.hpp" "Ends the renaming of HIP's ${group}." "${reveal}")
endfunction()

function(lockstep_generate_hip_hiding folder)
  # HIP's vectors have operators, which clash with those that CUDA programs define.
  set(types dim3)
  foreach(scalar char uchar short ushort int uint long ulong longlong ulonglong float double)
    foreach(count 1 2 3 4)
      list(APPEND types ${scalar}${count} make_${scalar}${count})
    endforeach()
  endforeach()
  _lockstep_generate_hiding("${folder}" types ${types})

  set(builtins threadIdx blockIdx blockDim gridDim warpSize __activemask __syncwarp __ldg)
  foreach(name shfl shfl_up shfl_down shfl_xor ballot any all match_any match_all
               reduce_add reduce_min reduce_max reduce_and reduce_or reduce_xor)
    list(APPEND builtins __${name}_sync)
  endforeach()
  foreach(name Add Sub Exch Min Max Inc Dec CAS And Or Xor)
    list(APPEND builtins atomic${name} atomic${name}_system)
  endforeach()
  list(APPEND builtins tex1Dfetch tex2Dgather)
  foreach(shape 1D 2D 3D 1DLayered 2DLayered Cubemap CubemapLayered)
    list(APPEND builtins tex${shape} tex${shape}Lod tex${shape}Grad surf${shape}read surf${shape}write)
  endforeach()
  _lockstep_generate_hiding("${folder}" builtins ${builtins})
endfunction()
