lockstep_add_test(library_operations DEVICE SOURCES
  collectives.cu custom.cu elementwise.cpp errors.cpp filters.cpp gpu_shapes.cu graphs.cpp histograms.cpp norm.cpp products.cpp
  reductions.cpp scans.cpp scratch.cpp streams.cpp transpose.cpp tuning.cu LIBRARIES lockstep)
target_include_directories(library_operations PRIVATE "${PROJECT_SOURCE_DIR}/kernels")
# These are the library's kernels, and so take its flags. The SIMD engine would take several times as long to build them.
set_source_files_properties(gpu_shapes.cu PROPERTIES COMPILE_OPTIONS "--fmad=false;-fno-strict-aliasing;--engine=fibers")
if(BACKEND STREQUAL "hip" AND LOCKSTEP_HIP_PLATFORM STREQUAL "amd")
  # The shape that suits CPUs gives one thread 1,024 sums. LLVM 19 takes minutes to order that code's branches for a GPU.
  set_source_files_properties(tuning.cu PROPERTIES COMPILE_OPTIONS --rocm-compiler)
endif()
lockstep_add_test(library_huge DEVICE SOURCES huge.cpp huge_matrices.cpp LIBRARIES lockstep)
if(BACKEND STREQUAL "omp")
  lockstep_add_test(library_long_double SOURCES long_double.cu LIBRARIES lockstep)
endif()
