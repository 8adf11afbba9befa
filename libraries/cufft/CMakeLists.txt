set(shared plans.cpp problem.cpp)

if(NOT BACKEND STREQUAL "omp")
  lockstep_find_rocm_libraries(hipfft)
  if(lacking)
    lockstep_leave_out_vendor_library(cufft hipFFT "hipfft-dev (Debian: libhipfft-dev)")
  else()
    lockstep_add_vendor_library(cufft SOURCES ${shared} hip/transform.cpp LIBRARIES ${found} HEADER_FOLDERS ${folders})
  endif()
  return()
endif()

set(LOCKSTEP_FFT own CACHE STRING "What computes cuFFT's transforms: own, or fftw, whose licence then binds programs")
if(LOCKSTEP_FFT STREQUAL "own")
  lockstep_add_vendor_library(cufft SOURCES ${shared} omp/transform.cpp omp/own/passes.cpp omp/own/kernels.cpp)
  set_source_files_properties(omp/own/kernels.cpp PROPERTIES COMPILE_OPTIONS
                              "${LOCKSTEP_ARCHITECTURE_FLAGS};-ffp-contract=fast")
elseif(LOCKSTEP_FFT STREQUAL "fftw")
  find_path(LOCKSTEP_FFTW_INCLUDE_DIR fftw3.h HINTS ENV FFTW_ROOT PATH_SUFFIXES include REQUIRED)
  find_library(LOCKSTEP_FFTW_DOUBLE_LIBRARY fftw3 HINTS ENV FFTW_ROOT PATH_SUFFIXES lib lib64 REQUIRED)
  find_library(LOCKSTEP_FFTW_FLOAT_LIBRARY fftw3f HINTS ENV FFTW_ROOT PATH_SUFFIXES lib lib64 REQUIRED)
  lockstep_add_vendor_library(cufft SOURCES ${shared} omp/transform.cpp omp/fftw.cpp
                              LIBRARIES ${LOCKSTEP_FFTW_DOUBLE_LIBRARY} ${LOCKSTEP_FFTW_FLOAT_LIBRARY}
                              HEADER_FOLDERS ${LOCKSTEP_FFTW_INCLUDE_DIR})
else()
  message(FATAL_ERROR "LOCKSTEP_FFT is '${LOCKSTEP_FFT}'. Set -DLOCKSTEP_FFT=own, or -DLOCKSTEP_FFT=fftw for a library "
                      "with FFTW's interface.")
endif()
