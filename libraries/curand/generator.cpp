// Creates generators, changes their settings, and launches their kernels.
#include "generator.hpp"

#include "backends/common/api/relaxed_capture.hpp"

namespace lockstep::detail::curand {
namespace {

void create(curandGenerator_t* generator, curandRngType_t type, bool is_on_host) {
  require_object(generator);
  if (type == CURAND_RNG_PSEUDO_DEFAULT) type = CURAND_RNG_PSEUDO_XORWOW;
  require(
      type == CURAND_RNG_PSEUDO_XORWOW || type == CURAND_RNG_PSEUDO_MRG32K3A || type == CURAND_RNG_PSEUDO_PHILOX4_32_10,
      CURAND_STATUS_TYPE_ERROR);
  auto made = std::make_unique<curandGenerator_st>();
  made->type = type;
  made->is_on_host = is_on_host;
  if (!is_on_host) {
    require(cudaEventCreateWithFlags(&made->latest, cudaEventDisableTiming) == cudaSuccess,
            CURAND_STATUS_INITIALIZATION_FAILED);
  }
  *generator = made.release();
}

// As in cuRAND, the states go on undisturbed if the setting is the one that they have.
template <class Setting>
void change(curandGenerator_t generator, Setting curandGenerator_st::* setting, Setting value) {
  require_object(generator);
  if (generator->*setting != value) generator->is_seeded = false;
  generator->*setting = value;
}

}  // namespace

void Release::operator()(void* first) const {
  if (is_on_host) return operator delete(first);
  // This waits for the kernels that use the memory. It fails only on a device that has failed, which others report.
  static_cast<void>(cudaFree(first));
}

Memory allocate(size_t bytes, bool is_on_host) {
  void* first = is_on_host ? operator new(bytes) : nullptr;
  if (!is_on_host) {
    const RelaxedCapture relaxed;
    check(cudaMalloc(&first, bytes));
  }
  return {first, {is_on_host}};
}

void create_on_device(curandGenerator_t* generator, curandRngType_t type) { create(generator, type, false); }

void create_on_host(curandGenerator_t* generator, curandRngType_t type) { create(generator, type, true); }

void destroy(curandGenerator_t generator) {
  require_object(generator);
  if (generator->latest != nullptr) static_cast<void>(cudaEventDestroy(generator->latest));
  delete generator;
}

void set_stream(curandGenerator_t generator, cudaStream_t stream) {
  require_object(generator);
  if (generator->stream != stream) generator->has_new_stream = true;
  generator->stream = stream;
}

void set_seed(curandGenerator_t generator, unsigned long long seed) {
  change(generator, &curandGenerator_st::seed, seed);
}

void set_offset(curandGenerator_t generator, unsigned long long offset) {
  require_object(generator);
  generator->offset = offset;
  generator->is_seeded = false;
}

void set_ordering(curandGenerator_t generator, curandOrdering_t ordering) {
  require_object(generator);
  require(ordering == CURAND_ORDERING_PSEUDO_BEST || ordering == CURAND_ORDERING_PSEUDO_DEFAULT ||
              ordering == CURAND_ORDERING_PSEUDO_LEGACY ||
              (ordering == CURAND_ORDERING_PSEUDO_SEEDED && generator->type == CURAND_RNG_PSEUDO_XORWOW) ||
              (ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && !generator->is_on_host),
          CURAND_STATUS_OUT_OF_RANGE);
  change(generator, &curandGenerator_st::ordering, ordering);
}

void get_version(int* version) {
  require_object(version);
  *version = CURAND_VERSION;
}

void get_property(libraryPropertyType type, int* value) {
  require_object(value);
  require(type == MAJOR_VERSION || type == MINOR_VERSION || type == PATCH_LEVEL, CURAND_STATUS_OUT_OF_RANGE);
  const int parts[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
  *value = parts[type];
}

}  // namespace lockstep::detail::curand

void curandGenerator_st::launch(const void* kernel, size_t threads, void* argument) {
  using namespace lockstep::detail::curand;
  // An event cannot tie a capture to work outside it.
  const lockstep::detail::RelaxedCapture relaxed;
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &capture));
  const bool is_captured = capture != cudaStreamCaptureStatusNone;
  if (has_new_stream) check(is_captured ? cudaEventSynchronize(latest) : cudaStreamWaitEvent(stream, latest, 0));
  has_new_stream = false;
  const auto blocks = static_cast<unsigned>((threads + threads_per_block - 1) / threads_per_block);
  // After <<<>>>, the only way to learn of a failure would clear an error that the program has yet to ask for.
  check(cudaLaunchKernel(kernel, blocks, threads_per_block, &argument, 0, stream));
  if (!is_captured) check(cudaEventRecord(latest, stream));
}
