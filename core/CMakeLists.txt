add_library(lockstep_core STATIC device.cpp error.cpp launch.cpp memory.cpp stream.cpp view.cpp)
target_include_directories(lockstep_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(lockstep_core PUBLIC lockstep_backend)

if(BACKEND STREQUAL "hip" AND LOCKSTEP_HIP_PLATFORM STREQUAL "amd")
  include("${PROJECT_SOURCE_DIR}/backends/hip/library/sources.cmake")
endif()
