// What graphs need of the CPU, apart from fusing.
#include <thread>

#include "../../common/graphs/backend.hpp"
#include "../simd/postponed.hpp"
#include "api.hpp"
#include "gate.hpp"
#include "launch.hpp"
#include "streams.hpp"
#include "team.hpp"

namespace lockstep::detail::runtime {

int device_of(cudaStream_t stream) { return stream != nullptr ? find_stream(stream)->device : current_device; }

void finish_device() { synchronize_devices(only(current_device)); }

Signature signature_of(const void* kernel) {
  const Kernel* const found = find_kernel(kernel);
  require(found != nullptr, kernel == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle);
  const size_t count = found->parameter_count;
  return {found->mangled_name,
          {found->parameter_offsets, found->parameter_offsets + count},
          {found->parameter_sizes, found->parameter_sizes + count}};
}

void require_launchable(const Launch& launch) {
  launchable(launch.kernel, launch.grid, launch.block, launch.shared_bytes, launch.is_cooperative);
}

void load_kernel(const void* kernel, dim3 block) {
  if (const Kernel* found = find_kernel(kernel)) simd::code_for_block(*found, block);
}

void run_in_order(cudaStream_t stream, std::function<void()> body) {
  const Gate gate;
  // It is called after a failure too, so the gate always opens.
  queue_host_function(stream, [gate, body = std::move(body)](cudaError_t) {
    start_thread([gate, body] {
      body();
      gate.open();
    }).detach();
  });
  require_success(gate.hold(stream));
}

// All work goes through the runtime.
void hold_foreign_work(cudaStream_t /*stream*/) {}

Replay take_foreign_work(cudaStream_t /*stream*/) { return nullptr; }

}  // namespace lockstep::detail::runtime
