#!/usr/bin/env bash
# driver.sh LOCKSTEP_CC: --check across files, with the library, and with flags that it must refuse.
set -euo pipefail
compiler=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/a folder"
cd "$work/a folder"

fail() {
  echo "$1" >&2
  cat log >&2
  exit 1
}

# The library is not checked, and what it writes must count as written.
cat >kernel.cu <<'END'
#include <lockstep/lockstep.hpp>
__global__ void twice(float* x) { x[threadIdx.x] *= 2; }
float* prepare(lockstep::Buffer<float>& x) {
  lockstep::fill(x, 0.f);
  twice<<<1, 32>>>(x.data());
  return lockstep::sum(x) == 0 ? x.data() : nullptr;
}
END
cat >main.cpp <<'END'
#include <lockstep/core.hpp>
float* prepare(lockstep::Buffer<float>& x);
int main(int argc, char**) {
  lockstep::Buffer<float> x(32);
  const float* result = prepare(x);
  return argc > 1 ? static_cast<int>(*result) : result == nullptr;
}
END
"$compiler" --check --as=mi250x -O3 -c kernel.cu main.cpp
"$compiler" main.o kernel.o -o app
./app 2>log || fail "a correct program fails"
[[ ! -s log ]] || fail "a correct program has a report"
! ./app bug 2>log || fail "an error leaves the exit status zero"
grep -q 'a folder/main.cpp:6, on the host' log || fail "the host's line is not named"
grep -q 'allocated at .*main.cpp:4$' log || fail "the buffer's line is not named"

! "$compiler" --check -fsanitize=address -c main.cpp 2>log || fail "a sanitizer is accepted"
grep -q "does not combine with '-fsanitize=address'" log || fail "the refusal does not name the flag"
