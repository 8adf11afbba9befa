lockstep_add_vendor_library(nvml SOURCES devices.cpp library.cpp)
