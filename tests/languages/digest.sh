#!/usr/bin/env bash
# Usage: digest.sh BUILD_FOLDER c|fortran|python
# The example prints the digest that the C++ library gives.
set -euo pipefail
# shellcheck source=tests/languages/build.sh
source "$(dirname "$0")/build.sh"
stem=$repository/examples/languages/digest

program=(./program)
case $2 in
  c) compile cc -std=c99 -pedantic -Wall -Wextra -Werror "$stem.c" ;;
  fortran) compile gfortran -std=f2008 -Wall -Wextra -Werror "$stem.f90" ;;
  python)
    needs python3
    program=(python3 "$stem.py" "$build/lib/liblockstep_c.so")
    ;;
esac
"${program[@]}" | diff "$stem.expected" -
