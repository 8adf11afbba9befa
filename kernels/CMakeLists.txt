add_library(lockstep STATIC
  add.cu convolve.cu copy.cu dot.cu fill.cu gemm.cu gemv.cu histogram.cu min_max.cu norm.cu scale.cu scan.cu stencil.cu
  sum.cu transpose.cu triad.cu primitives/checks.cpp primitives/scratch.cu)
add_library(lockstep::lockstep ALIAS lockstep)
lockstep_compile_kernels(lockstep)
target_include_directories(lockstep PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(lockstep PUBLIC lockstep_core)
# Compilers differ in what they fuse. The library's every fma is written out, and nothing else may become one. It also
# reads a caller's `long long` as `long`, and elements as packs.
target_compile_options(lockstep PRIVATE --fmad=false --vectorise-at=build -fno-strict-aliasing ${LOCKSTEP_LIBRARY_FLAGS})
# Some build types give no -O, which lockstep-cc would take as asking for signed overflow to wrap.
target_compile_options(lockstep PRIVATE -fno-wrapv)

add_subdirectory(c)
