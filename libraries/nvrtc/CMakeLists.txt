lockstep_add_vendor_library(nvrtc SOURCES library.cpp programs.cpp)
