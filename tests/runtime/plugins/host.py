"""Loads all the libraries that the arguments name, and calls each on one allocation."""
import ctypes
import sys

libraries = [ctypes.CDLL(name) for name in sys.argv[1:]]
libraries[0].make_zero.restype = ctypes.c_void_p
value = ctypes.c_void_p(libraries[0].make_zero())
status = max(library.add_one(value, None) for library in libraries)
print(f"status {status}, value {libraries[-1].value_of(value)}")
