# shellcheck shell=bash
# What the scripts that build an example share. Their first argument is Lockstep's build folder.

# shellcheck source=tests/driver/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/../driver/expect.sh"
build=$1

skip() {
  echo "skipped: $1"
  exit 77
}

needs() { command -v "$1" >/dev/null || skip "$1 is missing"; }

# compile COMPILER ARGUMENT...: makes ./program. The emulator is for the program alone.
compile() {
  needs "$1"
  succeeds env -u LD_PRELOAD "$@" -O2 "-I$repository/kernels/include" "-L$build/lib" -llockstep_c \
    -Xlinker -rpath -Xlinker "$build/lib" -o program
}
