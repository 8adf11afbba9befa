# A CUDA project that knows nothing of Lockstep.
cmake_minimum_required(VERSION 3.22)
project(Plugins LANGUAGES CXX CUDA)

add_executable(program program.cu)
target_link_libraries(program PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS program)

foreach(runtime Static Shared)
  add_library(${runtime} MODULE plugin.cu)
  set_target_properties(${runtime} PROPERTIES CUDA_RUNTIME_LIBRARY ${runtime} CUDA_VISIBILITY_PRESET hidden)
endforeach()
