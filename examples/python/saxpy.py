"""Compiles a kernel with NVRTC and runs it through the driver API, with nothing but ctypes.

On omp and hip, set LD_LIBRARY_PATH to Lockstep's lib/lockstep/nvidia. With NVIDIA's libraries it runs as it is.
"""

import ctypes
from ctypes import byref, c_char_p, c_float, c_int, c_size_t, c_void_p

SOURCE = b"""
extern "C" __global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}
"""

cuda = ctypes.CDLL("libcuda.so.1")
cudart = ctypes.CDLL("libcudart.so")
nvrtc = ctypes.CDLL("libnvrtc.so")


def call(library: ctypes.CDLL, name: str, *arguments: object) -> None:
    """Each of the three libraries returns zero for success."""
    if status := library[name](*arguments):
        raise RuntimeError(f"{name} failed with status {status}")


def compile_to_ptx(source: bytes) -> bytes:
    program, size = c_void_p(), c_size_t()
    call(nvrtc, "nvrtcCreateProgram", byref(program), source, b"saxpy.cu", 0, None, None)
    call(nvrtc, "nvrtcCompileProgram", program, 0, None)
    call(nvrtc, "nvrtcGetPTXSize", program, byref(size))
    ptx = ctypes.create_string_buffer(size.value)
    call(nvrtc, "nvrtcGetPTX", program, ptx)
    call(nvrtc, "nvrtcDestroyProgram", byref(program))
    return ptx.raw


def copy_to_device(values: ctypes.Array[c_float]) -> c_void_p:
    pointer, size = c_void_p(), c_size_t(ctypes.sizeof(values))
    call(cuda, "cuMemAlloc_v2", byref(pointer), size)
    call(cuda, "cuMemcpyHtoD_v2", pointer, values, size)
    return pointer


def main() -> None:
    context, module, kernel = c_void_p(), c_void_p(), c_void_p()
    call(cuda, "cuInit", 0)
    call(cuda, "cuDevicePrimaryCtxRetain", byref(context), 0)
    call(cuda, "cuCtxSetCurrent", context)
    call(cuda, "cuModuleLoadData", byref(module), c_char_p(compile_to_ptx(SOURCE)))
    call(cuda, "cuModuleGetFunction", byref(kernel), module, b"saxpy")

    n, block = 1000, 256
    x, y = (c_float * n)(*range(n)), (c_float * n)(*[1] * n)
    y_on_device = copy_to_device(y)
    arguments: list[c_int | c_float | c_void_p] = [c_int(n), c_float(2), copy_to_device(x), y_on_device]
    addresses = (c_void_p * len(arguments))(*map(ctypes.addressof, arguments))
    call(cuda, "cuLaunchKernel", kernel, (n + block - 1) // block, 1, 1, block, 1, 1, 0, None, addresses, None)

    # The runtime API works on the same memory and streams.
    device_to_host = 2
    call(cudart, "cudaMemcpy", y, y_on_device, c_size_t(ctypes.sizeof(y)), device_to_host)
    print(f"y[0] = {y[0]}, y[{n - 1}] = {y[n - 1]}, sum = {sum(y)}")


if __name__ == "__main__":
    main()
