set(sources conversions.cpp descriptors.cpp products.cpp solvers.cpp sparse_products.cpp)
if(BACKEND STREQUAL "omp")
  set(own banded.cpp conversions.cpp factorizations.cpp numbers.cpp pattern.cpp products.cpp sparse_products.cpp
          triangles.cpp vectors.cpp)
  list(TRANSFORM own PREPEND omp/)
  lockstep_add_vendor_library(cusparse SOURCES ${sources} ${own})
else()
  lockstep_leave_out_vendor_library(cusparse hipSPARSE "hipsparse-dev (Debian: libhipsparse-dev)")
endif()
