#!/usr/bin/env bash
# Usage: assembly.sh LOCKSTEP_CC ARCHITECTURE
# Reads the machine code that ROCm's compiler makes of assembly.cu over the mapping's headers.
set -euo pipefail

driver=$1 architecture=$2
source=$(dirname "$0")/assembly.cu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failures=0

compile() {
  echo "lockstep-cc $*"
  "$driver" --rocm-compiler -O2 -c "$source" -o "$work/code.s" -Xcompiler --cuda-device-only,-S,-Wno-unused-command-line-argument "$@"
}

# expect KERNEL has|lacks PATTERN
expect() {
  local found=lacks
  sed -n "/^$1:/,/\.end_amdhsa_kernel/p" "$work/code.s" >"$work/kernel.s"
  grep -Eq "$3" "$work/kernel.s" && found=has
  grep -q s_endpgm "$work/kernel.s" || found="is missing, and so lacks"
  if [[ $found != "$2" ]]; then
    echo "FAILED: $1 $found $3"
    cat "$work/kernel.s"
    failures=$((failures + 1))
  fi
}

fused='v_(pk_)?(fma|mad|mac)[a-z]*_f(32|64)'

expect_two_roundings() {
  expect "$1" lacks "$fused"
  expect "$1" has 'v_mul_f(32|64)'
  expect "$1" has 'v_(add|sub|subrev)_f(32|64)'
}

expect_fixed_roundings() {
  for type in float double; do
    for kernel in rn rn_product rn_sum rn_difference; do expect_two_roundings "${kernel}_$type"; done
    expect "fused_$type" has "$fused"
  done
  # The bare reciprocal and root instructions are off by up to one unit in the last place.
  expect quotient has v_div_fixup_f32
  expect root has "$fused"
  expect rn_root has "$fused"
  expect plain_float has 'amdhsa_float_denorm_mode_32 3'
}

compile --offload-arch="$architecture"
expect_fixed_roundings
expect plain_float has "$fused"
expect plain_double has "$fused"
expect float_overload lacks '_f64'
expect lesser has v_min_f32
expect shuffle has ds_bpermute_b32
expect device_pass has 0x1234567

compile --offload-arch="$architecture" --fmad=false
expect_fixed_roundings
expect_two_roundings plain_float
expect_two_roundings plain_double

compile --offload-arch=gfx1030
expect shuffle has 'amdhsa_wavefront_size32 1'
expect shuffle has ds_bpermute_b32
expect vote has v_cmp

compile --offload-arch="$architecture" -Xcompiler -emit-llvm
if ! grep -q '"amdgpu-flat-work-group-size"="1,512".*"amdgpu-waves-per-eu"="6[",]' "$work/code.s"; then
  echo "FAILED: the bounds of the kernel 'bounded' are not 512 threads and 6 wavefronts"
  failures=$((failures + 1))
fi

((failures == 0))
