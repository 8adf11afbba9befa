# A script: writes to OUTPUT a source file that defines, with no contents, each symbol that NM finds in LIBRARY.

execute_process(COMMAND "${NM}" --dynamic --defined-only --format=sysv "${LIBRARY}" OUTPUT_VARIABLE table
                COMMAND_ERROR_IS_FATAL ANY)
set(section_FUNC [[.text]])
set(section_OBJECT [[.bss]])
set(section_TLS [[.section .tbss, "awT", %nobits]])
set(row "([A-Za-z0-9_]+) *\\|[^|]*\\|[^|]*\\| *(FUNC|OBJECT|TLS)\\|([0-9a-f]+)")
string(REGEX MATCHALL "\n${row}" symbols "${table}")
set(text "")
foreach(symbol IN LISTS symbols)
  string(REGEX MATCH "${row}" symbol "${symbol}")
  set(name ${CMAKE_MATCH_1})
  # A program may hold a copy of a variable, so those keep their size.
  set(size 0x${CMAKE_MATCH_3})
  if(CMAKE_MATCH_2 STREQUAL "FUNC")
    set(size 4)
  endif()
  string(APPEND text "${section_${CMAKE_MATCH_2}}; .balign 16; .globl ${name}; .type ${name}, STT_${CMAKE_MATCH_2}; "
                     ".size ${name}, ${size}; ${name}: .zero ${size}\n")
endforeach()
file(WRITE "${OUTPUT}" "asm(R\"(\n${text}.text\n)\");\n")
