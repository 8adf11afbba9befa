add_library(lockstep_machine STATIC workgroup.cpp)
target_include_directories(lockstep_machine PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(lockstep_machine PRIVATE lockstep_comgr)
set_target_properties(lockstep_machine PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                                  VISIBILITY_INLINES_HIDDEN ON)
# Unoptimized, the loops over lanes would be too slow to use. x86-64-v3 has AVX2, FMA and F16C.
target_compile_options(lockstep_machine PRIVATE -O3 -march=x86-64-v3
                                                -ffp-contract=off -fno-math-errno -fno-trapping-math)
