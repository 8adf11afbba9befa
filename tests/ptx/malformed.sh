#!/usr/bin/env bash
# Usage: malformed.sh LOCKSTEP_CC PTX_READ
# A wrong module gets an error with its line, and so does each mutant of a right one unless it is right too.
set -euo pipefail
tests=$(realpath "$(dirname "$0")")
# shellcheck source=tests/driver/expect.sh
source "$tests/../driver/expect.sh"
read=("$2" library.bc)

echo '#include <lockstep/ptx_library.hpp>' >library.cu
succeeds "$1" -dc library.cu
succeeds objcopy --dump-section .lockstep.device=library.bc library.o rest.o

heading='.version 8.0 .target sm_80 .address_size 64'
# wrong_text MESSAGE TEXT: the fault is in the text's first line, which is the file's third.
wrong_text() {
  printf '\xef\xbb\xbf/*\r\n*/\r\n%s\r\n' "$2" >wrong.ptx
  fails timeout 20 "${read[@]}" wrong.ptx
  says "ptx:3: error: "
  says "$1"
}
wrong_module() { wrong_text "$1" "$heading $2"; }
wrong_body() { wrong_module "$1" "${3:-} .entry k(.param .u64 out) { .reg .b32 r<2>; .reg .b64 d; $2 }"; }
times() { printf "%$1s" '' | sed "s/ /$2/g"; }

wrong_text "expected '.version'" '.target sm_80'
wrong_text ".version 99.0 is not offered" '.version 99.0 .target sm_80'
wrong_text "expected a target such as sm_80, and found 'gfx90a'" '.version 8.0 .target gfx90a'
wrong_text "expected an .address_size of 64" '.version 8.0 .target sm_80 .address_size 32'
wrong_module "expected '}', and found the end" '.entry k() { ret;'
wrong_module "found '/* open" '/* open'
wrong_module "'k' is declared twice" '.entry k() {} .entry k() {}'
wrong_module "'x' is declared twice" '.global .u32 x; .const .u32 x;'
wrong_module "the PTX directive '.texref' is not offered" '.global .texref t;'
wrong_module "the PTX directive '.maxclusterrank' is not offered" '.entry k() .maxclusterrank 2 {}'
wrong_module "'.reg' belongs in a function" '.reg .b32 r;'
wrong_module "an alignment must be a power of two" '.global .align 3 .b8 x[3];'
wrong_module "the array 'x' needs a length" '.global .b8 x[];'
wrong_module "'x' has too many initial values" '.global .b8 x[2][2] = {{1}, {2, 3, 4}};'
wrong_module "may have an initial value" '.shared .b32 x = 1;'
wrong_module "an initial value must be a constant" '.global .u32 x = 1 / 0;'
wrong_module "'y' is no .func, and no .global or .const variable" '.global .u64 x = generic(y);'
wrong_module "an address has 64 bits" '.global .u32 x = x;'
wrong_module ".alias takes a function" '.func f(); .alias f, f;'
wrong_module "'free' is not declared as CUDA has it" '.extern .func free();'
wrong_module "a kernel's parameter must be .param" '.entry k(.reg .b32 x) {}'
wrong_module "'k' may reach 'exit' through a recursion" '.func f() { call f; exit; } .entry k() { call f; }'
wrong_body "the PTX instruction 'nonsense' is not offered" 'nonsense;'
wrong_body "'r2' is no operand" 'mov.b32 r2, 0;'
wrong_body "'d' is declared twice" '.reg .b32 d;'
wrong_body "a register has 64 bits, and should have 32" 'add.u32 r0, r1, d;'
wrong_body "a register has 32 bits, and should have 1" '@r0 ret;'
wrong_body "there is no label 'L'" 'bra L;'
wrong_body "there is no label 'L'" 'list: .branchtargets L; brx.idx r0, list;'
wrong_body "there is no function 'k'" 'call k, (d);'
wrong_body "the function has 0 results and 0 parameters" 'call f, (r0);' '.func f() {}'
wrong_body "'out' has 8 bytes, and should have 4" 'call f, (out);' '.func f(.param .b32 x) {}'
wrong_body "'r0' is no prototype" 'call d, (), r0;'
wrong_body "'f' is used, and this module does not define it" 'call f;' '.extern .func f();'
wrong_body "'x' is used, and this module does not define it" 'ld.global.u32 r0, [x];' '.extern .global .u32 x;'

# The limits.
wrong_body "braces nest more than 256 deep" "$(times 100000 '{')"
wrong_body "more than 500 terms" "mov.b32 r0, $(times 100000 '-')1;"
wrong_body "expected a count of at most 2^20" '.reg .b32 many<4000000000>;'
wrong_body "more than 2^20 bytes" '.local .b64 large[1048576][1048576][1048576][1048576];'
wrong_module "more than 2^32 bytes" '.global .b64 large[4294967296];'
wrong_module "more than 2^28 bytes" '.global .b8 large[4][1073741824] = {{1}, {2}, {3}, {4}};'
wrong_module "more than 32 dimensions" ".global .b8 x$(times 100000 '[1]');"
wrong_module "more than 32764 bytes" '.entry k(.param .b8 large[32765]) {}'
truncate -s 65M long.ptx
fails "${read[@]}" long.ptx
says "more than 64 MiB"

for module in module images tiles; do
  succeeds "${read[@]}" "$tests/$module.ptx" 0 250
  shows '^[1-9][0-9]+ accepted, [1-9][0-9]+ refused$'
done
