# The library that takes the place of ROCm's HSA runtime when it is preloaded.

add_library(lockstep_emulator SHARED agents.cpp code_object.cpp comgr.cpp copies.cpp engine_choice.cpp executables.cpp
            managed.cpp mappings.cpp memory.cpp pools.cpp queues.cpp refused.cpp scheduler.cpp signals.cpp system.cpp)
target_include_directories(lockstep_emulator SYSTEM PRIVATE "${LOCKSTEP_HSA_INCLUDE_DIR}" "${LOCKSTEP_COMGR_INCLUDE_DIR}")
# Every access of a kernel may ask it for an allocation, so it is optimized in any build.
target_compile_options(lockstep_emulator PRIVATE -O2)
target_link_libraries(lockstep_emulator PRIVATE lockstep_machine -lpthread ${CMAKE_DL_LIBS})
target_link_options(lockstep_emulator PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                    LINKER:--as-needed,--no-undefined)
# Preloaded, it would otherwise choose the C++ library for the whole process, and ROCm may need a newer one.
target_link_options(lockstep_emulator PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
set_target_properties(lockstep_emulator PROPERTIES OUTPUT_NAME hsa-runtime64 SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/lockstep/emulator>"
                      LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map" SKIP_BUILD_RPATH ON)
install(TARGETS lockstep_emulator LIBRARY DESTINATION lib/lockstep/emulator)
