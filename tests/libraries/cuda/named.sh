#!/usr/bin/env bash
# Usage: named.sh FOLDER
# Python runs a kernel through the libraries that have NVIDIA's names.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../../driver/expect.sh"
export LD_LIBRARY_PATH=$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
command -v python3 >/dev/null || exit 77

succeeds python3 "$repository/examples/python/saxpy.py"
says "y[0] = 1.0, y[999] = 1999.0, sum = 1000000.0"

succeeds python3 -c 'import ctypes; print(ctypes.CDLL("libcuda.so.1").cuTexRefCreate(None))'
says "cuTexRefCreate is not offered"
shows "^801$"
