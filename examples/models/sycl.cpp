// saxpy and a stencil in SYCL, with unified shared memory (USM). A kernel is a lambda, and a queue is a stream.
//
//   icpx -O2 -fsycl -fno-fast-math sycl.cpp -llockstep_c -o sycl && ./sycl
#include <array>
#include <sycl/sycl.hpp>

#include "problem.h"

void saxpy(sycl::queue& queue, float a, const float* x, float* y) {
  queue.parallel_for(sycl::range<1>(cells), [=](sycl::id<1> i) { y[i] = sycl::fma(a, x[i], y[i]); });
}

void stencil(sycl::queue& queue, std::array<float, 5> w, const float* y, float* z) {
  queue.parallel_for(sycl::range<2>(rows, columns), [=](sycl::id<2> cell) {
    const int row = cell[0], column = cell[1];
    const int i = row * columns + column;
    float sum = y[i];
    if (row > 0 && row < rows - 1 && column > 0 && column < columns - 1) {
      sum = w[0] * y[i];
      sum = sycl::fma(w[1], y[i - 1], sum);
      sum = sycl::fma(w[2], y[i + 1], sum);
      sum = sycl::fma(w[3], y[i - columns], sum);
      sum = sycl::fma(w[4], y[i + columns], sum);
    }
    z[i] = sum;
  });
}

void solve(sycl::queue& queue, Arrays arrays) {
  saxpy(queue, factor, arrays.x, arrays.y);
  stencil(queue, {weights[0], weights[1], weights[2], weights[3], weights[4]}, arrays.y, arrays.z);
  queue.wait_and_throw();
}

int main(int argc, char** argv) try {
  const bool gpu_is_wanted = wants_gpu(argc, argv);
  if (sycl::device::get_devices().empty()) skip("SYCL has no device.", gpu_is_wanted);
  // The default is a GPU if there is one.
  sycl::queue queue(sycl::default_selector_v, sycl::property::queue::in_order());
  const sycl::device device = queue.get_device();
  report_device("SYCL", device.get_info<sycl::info::device::name>().c_str(), !device.is_gpu(), gpu_is_wanted);

  const Arrays host = host_arrays();
  float* memory = sycl::malloc_device<float>(3 * cells, queue);
  if (!memory) fail("SYCL's device is out of memory.");
  const Arrays own = {memory, memory + cells, memory + 2 * cells};
  queue.memcpy(own.x, host.x, bytes);
  queue.memcpy(own.y, host.y, bytes);
  solve(queue, own);
  queue.memcpy(host.y, own.y, bytes);
  queue.memcpy(host.z, own.z, bytes);
  queue.wait_and_throw();
  sycl::free(memory, queue);
  check_bits("In its own memory", host);

  // A kernel may use memory that SYCL did not allocate only if it is the host's, and the device has this aspect.
  if (lockstep_is_on_cpu() && device.has(sycl::aspect::usm_system_allocations)) {
    const Arrays shared = lockstep_arrays();
    solve(queue, shared);
    check_bits("In Lockstep's memory", from_lockstep(shared));
  } else {
    puts("Nothing is shared: that needs Lockstep on the CPU, and a SYCL device that can use any host memory");
  }
} catch (const sycl::exception& error) {
  fail(error.what());
}
