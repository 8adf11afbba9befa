set(sources checked_factorizations.cpp checked_spectra.cpp generic.cpp settings.cpp)
if(BACKEND STREQUAL "omp")
  if(NOT LOCKSTEP_BLAS)
    lockstep_leave_out_vendor_library(cusolver LAPACK "libopenblas-dev (conda-forge: openblas)")
    return()
  endif()
  lockstep_add_vendor_library(cusolver SOURCES ${sources} omp/factorizations.cpp omp/matrices.cpp omp/spectra.cpp
                              LIBRARIES ${LOCKSTEP_BLAS})
else()
  lockstep_find_rocm_libraries(hipsolver)
  # The header includes cuBLAS's.
  if(lacking OR NOT TARGET lockstep_cublas)
    lockstep_leave_out_vendor_library(cusolver "hipSOLVER or hipBLAS"
                                      "hipsolver-dev and hipblas-dev (Debian: libhipsolver-dev and libhipblas-dev)")
    return()
  endif()
  lockstep_add_vendor_library(cusolver SOURCES ${sources} hip/factorizations.cpp hip/spectra.cpp
                              LIBRARIES ${found} HEADER_FOLDERS ${folders})
endif()
