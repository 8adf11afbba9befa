"""Calls Lockstep's library from Python, as digest.c does from C.

python3 digest.py PREFIX/lib/liblockstep_c.so
"""

import ctypes
import sys
from collections.abc import Callable
from ctypes import byref, c_char_p, c_double, c_int, c_size_t, c_void_p
from typing import Any

SIDE = 64
CELLS = SIDE * SIDE
BYTES = CELLS * ctypes.sizeof(c_double)

# The parameters of <lockstep/lockstep.h>. Without them, ctypes would pass every integer as an int.
MATRIX: list[Any] = [c_void_p, c_size_t]
PARAMETERS: dict[str, list[Any]] = {
    "malloc": [c_void_p, c_size_t],
    "free": [c_void_p],
    "memcpy": [c_void_p, c_void_p, c_size_t],
    "stream_create": [c_void_p],
    "stream_destroy": [c_void_p],
    "inclusive_scan_f64": [c_size_t, c_void_p, c_void_p, c_void_p],
    "axpy_f64": [c_size_t, c_double, c_void_p, c_void_p, c_void_p],
    "gemm_f64": [c_int, c_int, c_size_t, c_size_t, c_size_t, c_double, *MATRIX, *MATRIX, c_double, *MATRIX, c_void_p],
    "stencil_2d_f64": [c_size_t, c_size_t, *MATRIX, c_void_p, *MATRIX, c_void_p],
    "sum_f64": [c_size_t, c_void_p, c_void_p, c_void_p],
}


def load(path: str) -> Callable[..., None]:
    """Gives a function that calls lks_NAME, and raises an exception if that fails."""
    library = ctypes.CDLL(path)
    library.lks_last_error.restype = c_char_p

    def call(name: str, *arguments: object) -> None:
        function = library[f"lks_{name}"]
        function.argtypes = PARAMETERS[name]
        if function(*arguments) != 0:
            raise RuntimeError(library.lks_last_error().decode())

    return call


def digest(data: bytes) -> int:
    """The 32-bit FNV-1a hash."""
    result = 2166136261
    for byte in data:
        result = (result ^ byte) * 16777619 % 2**32
    return result


def main() -> None:
    call = load(sys.argv[1] if len(sys.argv) > 1 else "liblockstep_c.so")
    host = (c_double * CELLS)(*((i * 7919 % 1009 - 500) / 1009 for i in range(CELLS)))
    weights = (c_double * 5)(0.4, 0.1, 0.2, 0.17, 0.13)
    total = c_double()

    x, y, z, stream = c_void_p(), c_void_p(), c_void_p(), c_void_p()
    for array in x, y, z:
        call("malloc", byref(array), BYTES)
    call("stream_create", byref(stream))
    call("memcpy", x, host, BYTES)

    call("inclusive_scan_f64", CELLS, x, y, stream)
    call("axpy_f64", CELLS, 0.3, x, y, stream)
    # z = x times the transpose of y.
    call("gemm_f64", 0, 1, SIDE, SIDE, SIDE, 1.0, x, SIDE, y, SIDE, 0.0, z, SIDE, stream)
    call("stencil_2d_f64", SIDE, SIDE, z, SIDE, weights, y, SIDE, stream)
    call("sum_f64", CELLS, y, byref(total), stream)

    call("memcpy", host, y, BYTES)
    print(f"digest {digest(bytes(host) + bytes(total)):08X}")

    call("stream_destroy", stream)
    for array in x, y, z:
        call("free", array)


if __name__ == "__main__":
    main()
