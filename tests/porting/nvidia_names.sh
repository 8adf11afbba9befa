#!/usr/bin/env bash
# Usage: nvidia_names.sh LOCKSTEP_CC BACKEND NVIDIA_HEADER_FOLDER
# Each function and each constant in NVIDIA's runtime headers is either offered, or refused by name, and not both.
# So is each header.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"
compiler=$1 backend=$2 headers=$3

without_comments() { (cd "$headers" && cat "$@") | perl -0pe 's{/\*.*?\*/|//[^\n]*}{}gs'; }

grep -oP '"\Kcuda[A-Z]\w*' "$repository/compiler/driver/missing_runtime.def" | sed 's/^/^/' >refused
without_comments cuda_runtime_api.h cuda_runtime.h |
  grep -oP '(CUDARTAPI|__host__ cudaError_t) +\Kcuda\w+(?=\s*\()' | grep -v _ptsz | sort -u >functions
without_comments driver_types.h texture_types.h surface_types.h |
  perl -ne 'print "$1 $2\n" if /^[\s,]*(cuda\w+)\s*=\s*(-?\w+)[\s,]*$/ or /^#define (cuda\w+) +(0x\w+)\s*$/' |
  grep -vE 'Reserved|(Attr|Attribute|Type)Max ' >constants
(($(wc -l <functions) > 300 && $(wc -l <constants) > 600)) || fail "NVIDIA's headers were not understood"

{
  echo '#include <cuda_runtime.h>'
  echo 'namespace offered {'
  grep -vf refused functions | sed 's/.*/using ::&;/'
  echo '}'
  # Many of hip's constants are HIP's, with HIP's values.
  relation='=='
  [[ $backend == omp ]] || relation='* 0 == 0 *'
  grep -vf refused constants | sed -E "s/(.*) (.*)/static_assert(static_cast<long long>(\1) $relation \2);/"
  # A namespace clashes with any other declaration of its name.
  cat functions constants | grep -f refused | sed -E 's/(\w+).*/#ifdef \1\n#error "\1 is offered"\n#endif\nnamespace \1 {}/'
} >names.cpp
succeeds "$compiler" -c names.cpp

# A system's include folder has other headers too.
[[ ! -e $headers/stdio.h ]] || exit 0
(cd "$headers" && ls -- *.h *.hpp crt/*) | sed 's/.*/#if !__has_include(<&>)\nlacks "&"\n#endif/' >headers.cpp
succeeds "$compiler" -E headers.cpp -o lacking
sed -n 's/^lacks "\(.*\)"/\1/p' lacking | while read -r header; do
  echo "#include <$header>" >one.cpp
  fails "$compiler" -E one.cpp
  says "is not offered"
done
