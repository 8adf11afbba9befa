// saxpy and a stencil in OpenCL. The kernels are text that the driver compiles, and a work-item is a thread.
//
//   gcc -O2 opencl.c -llockstep_c -lOpenCL -o opencl && ./opencl
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "problem.h"

static const char* source =
    "kernel void saxpy(float a, global const float* x, global float* y) {\n"
    "  const int i = get_global_id(0);\n"
    "  y[i] = fma(a, x[i], y[i]);\n"
    "}\n"
    "kernel void stencil(constant float* w, global const float* y, global float* z) {\n"
    "  const int row = get_global_id(1), rows = get_global_size(1);\n"
    "  const int column = get_global_id(0), columns = get_global_size(0);\n"
    "  const int i = row * columns + column;\n"
    "  float sum = y[i];\n"
    "  if (row > 0 && row < rows - 1 && column > 0 && column < columns - 1) {\n"
    "    sum = w[0] * y[i];\n"
    "    sum = fma(w[1], y[i - 1], sum);\n"
    "    sum = fma(w[2], y[i + 1], sum);\n"
    "    sum = fma(w[3], y[i - columns], sum);\n"
    "    sum = fma(w[4], y[i + columns], sum);\n"
    "  }\n"
    "  z[i] = sum;\n"
    "}\n";

static void check_at(cl_int status, int line) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "%s:%d: OpenCL gave the error %d\n", __FILE__, line, status);
  exit(EXIT_FAILURE);
}
#define CL_CHECK(status) check_at(status, __LINE__)

// The first device of this type on any platform, or NULL.
static cl_device_id find_device(cl_device_type type) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  if (clGetPlatformIDs(16, platforms, &count) != CL_SUCCESS) return NULL;
  for (cl_uint i = 0; i < count && i < 16; ++i) {
    cl_device_id device;
    if (clGetDeviceIDs(platforms[i], type, 1, &device, NULL) == CL_SUCCESS) return device;
  }
  return NULL;
}

// A buffer whose storage is the memory at `data`. A CPU works on it in place, and a GPU keeps a copy.
static cl_mem wrap(cl_context context, cl_mem_flags access, const float* data, size_t size) {
  cl_int status;
  cl_mem buffer = clCreateBuffer(context, access | CL_MEM_USE_HOST_PTR, size, (void*)data, &status);
  CL_CHECK(status);
  return buffer;
}

// Both kernels have three arguments, of which the last two are buffers.
static void launch(cl_command_queue queue, cl_program program, const char* name, size_t width, size_t height,
                   const void* first, size_t first_size, cl_mem input, cl_mem output) {
  cl_int status;
  cl_kernel kernel = clCreateKernel(program, name, &status);
  CL_CHECK(status);
  CL_CHECK(clSetKernelArg(kernel, 0, first_size, first));
  CL_CHECK(clSetKernelArg(kernel, 1, sizeof input, &input));
  CL_CHECK(clSetKernelArg(kernel, 2, sizeof output, &output));
  const size_t range[2] = {width, height};
  CL_CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, range, NULL, 0, NULL, NULL));
  CL_CHECK(clReleaseKernel(kernel));
}

static void solve(cl_context context, cl_command_queue queue, cl_program program, Arrays arrays) {
  cl_mem w = wrap(context, CL_MEM_READ_ONLY, weights, sizeof weights);
  cl_mem x = wrap(context, CL_MEM_READ_ONLY, arrays.x, bytes);
  cl_mem y = wrap(context, CL_MEM_READ_WRITE, arrays.y, bytes);
  cl_mem z = wrap(context, CL_MEM_WRITE_ONLY, arrays.z, bytes);
  launch(queue, program, "saxpy", cells, 1, &factor, sizeof factor, x, y);
  launch(queue, program, "stencil", columns, rows, &w, sizeof w, y, z);
  // Reading a buffer into its own storage brings that up to date. It is allowed once the kernels have finished.
  CL_CHECK(clFinish(queue));
  CL_CHECK(clEnqueueReadBuffer(queue, y, CL_TRUE, 0, bytes, arrays.y, 0, NULL, NULL));
  CL_CHECK(clEnqueueReadBuffer(queue, z, CL_TRUE, 0, bytes, arrays.z, 0, NULL, NULL));
  const cl_mem buffers[4] = {w, x, y, z};
  for (int i = 0; i < 4; ++i) CL_CHECK(clReleaseMemObject(buffers[i]));
}

int main(int argc, char** argv) {
  const bool gpu_is_wanted = wants_gpu(argc, argv);
  cl_device_id gpu = find_device(CL_DEVICE_TYPE_GPU);
  cl_device_id device = gpu ? gpu : find_device(CL_DEVICE_TYPE_ALL);
  if (!device) skip("OpenCL has no device.", gpu_is_wanted);
  char name[256];
  CL_CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  report_device("OpenCL", name, !gpu, gpu_is_wanted);

  cl_int status;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  CL_CHECK(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  CL_CHECK(status);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  CL_CHECK(status);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
    static char log[1 << 16];
    CL_CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    fail(log);
  }

  const Arrays host = host_arrays();
  solve(context, queue, program, host);
  check_bits("In its own memory", host);

  if (lockstep_is_on_cpu()) {
    const Arrays shared = lockstep_arrays();
    solve(context, queue, program, shared);
    check_bits("In Lockstep's memory", from_lockstep(shared));
  } else {
    puts("Nothing is shared: OpenCL cannot make a buffer of CUDA's or HIP's device memory");
  }

  CL_CHECK(clReleaseProgram(program));
  CL_CHECK(clReleaseCommandQueue(queue));
  CL_CHECK(clReleaseContext(context));
}
