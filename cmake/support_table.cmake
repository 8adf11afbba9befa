# Usage: cmake -DOUTPUT=docs/support.md -P cmake/support_table.cmake
# Writes the page that lists the names of the runtime and of the libraries, from their tables.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/library_tables.cmake")

set(page [=[# Supported names

## The runtime

Each name here exists on all three backends, and the HIP name beside it works on cuda and omp too. Most constants, and the error
codes, are only in [the tables of names](../backends/common/names), which this page is made from by
`cmake -DOUTPUT=docs/support.md -P cmake/support_table.cmake`. [omp](omp.md) and [hip](hip.md) list the calls that answer
`cudaErrorNotSupported`, and [`lockstep-cc`](compiler.md#what-hip-and-omp-do-not-offer) the features that are left out.

HIP's name is CUDA's with `hip` for `cuda`, unless it stands in brackets. A dash: HIP has none.

| Area | Names |
| --- | --- |
]=])

set(area "")
set(names "")
foreach(line IN LISTS LOCKSTEP_API_LINES ITEMS "# End")
  if(line MATCHES "^# (.*)")
    if(names)
      list(JOIN names ", " names)
      string(APPEND page "| ${area} | ${names} |\n")
    endif()
    set(area "${CMAKE_MATCH_1}")
    set(names "")
    continue()
  endif()
  _lockstep_read_row("${line}")
  string(REPLACE cuda hip regular "${cuda}")
  if(kind MATCHES "^(constant|error)$")
    continue()
  elseif(hip STREQUAL regular)
    list(APPEND names "`${cuda}`")
  elseif(hip STREQUAL "-")
    list(APPEND names "`${cuda}` (–)")
  else()
    list(APPEND names "`${cuda}` (`${hip}`)")
  endif()
endforeach()

string(APPEND page "\n### What hip and omp refuse\n\n`lockstep-cc` gives one line for a header or a name that begins in one of these ways.\n\n"
                   "| Feature | Beginnings |\n| --- | --- |\n")
file(READ "${CMAKE_CURRENT_LIST_DIR}/../compiler/driver/missing_runtime.def" missing)
string(REGEX MATCHALL "\n{\"[^}]*}[^}]*}[^}]*}" missing "${missing}")
foreach(row IN LISTS missing)
  string(REGEX MATCHALL "\"[^\"]+\"" words "${row}")
  list(POP_FRONT words feature)
  list(JOIN words ", " words)
  string(REPLACE "\"" "" feature "${feature}")
  string(REPLACE "\"" "`" words "${words}")
  string(APPEND page "| ${feature} | ${words} |\n")
endforeach()

foreach(library IN LISTS LOCKSTEP_LIBRARY_NAMES)
  lockstep_read_library_table(${library})
  string(APPEND page "\n## ${title}\n\nThese come from [its table](../libraries/${library}/functions.txt). "
                     "[NVIDIA's libraries](nvidia-libraries.md) gives their limits.\n\n| Area | Names |\n| --- | --- |")
  foreach(row IN LISTS rows)
    if(row MATCHES "^# (.*)")
      string(APPEND page "\n| ${CMAKE_MATCH_1} | |")
      set(comma "")
    else()
      lockstep_read_library_row("${row}")
      string(REGEX REPLACE " \\|$" "${comma} `${shown}` |" page "${page}")
      set(comma ",")
    endif()
  endforeach()
  string(APPEND page "\n")
endforeach()
file(WRITE "${OUTPUT}" "${page}")
