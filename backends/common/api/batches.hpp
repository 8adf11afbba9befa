// The calls on batches with typed pointers, with one set of attributes, and in CUDA 12's forms.
// The includer declares the rest of the runtime API.
#pragma once

template <class To, class From>
cudaError_t cudaMemcpyBatchAsync(To* const* to, From* const* from, const size_t* sizes, size_t count,
                                 cudaMemcpyAttributes* attributes, size_t* firsts, size_t runs, cudaStream_t stream) {
  using lockstep::detail::untyped;
  void* const* const targets = untyped(to);
  const void* const* const sources = untyped(from);
  return cudaMemcpyBatchAsync(targets, sources, sizes, count, attributes, firsts, runs, stream);
}
template <class To, class From>
cudaError_t cudaMemcpyBatchAsync(To* const* to, From* const* from, const size_t* sizes, size_t count,
                                 cudaMemcpyAttributes attributes, cudaStream_t stream) {
  size_t first = 0;
  return cudaMemcpyBatchAsync(to, from, sizes, count, &attributes, &first, 1, stream);
}

// CUDA 12's forms may tell which copy failed. These give the index that stands for none in particular.
template <class To, class From>
cudaError_t cudaMemcpyBatchAsync(To* const* to, From* const* from, const size_t* sizes, size_t count,
                                 cudaMemcpyAttributes* attributes, size_t* firsts, size_t runs, size_t* failed,
                                 cudaStream_t stream) {
  if (failed != nullptr) *failed = ~size_t{0};
  return cudaMemcpyBatchAsync(to, from, sizes, count, attributes, firsts, runs, stream);
}
template <class To, class From>
cudaError_t cudaMemcpyBatchAsync(To* const* to, From* const* from, const size_t* sizes, size_t count,
                                 cudaMemcpyAttributes attributes, size_t* failed, cudaStream_t stream) {
  size_t first = 0;
  return cudaMemcpyBatchAsync(to, from, sizes, count, &attributes, &first, 1, failed, stream);
}
inline cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp* copies, size_t* failed,
                                          unsigned long long flags, cudaStream_t stream) {
  if (failed != nullptr) *failed = ~size_t{0};
  return cudaMemcpy3DBatchAsync(count, copies, flags, stream);
}

#define LOCKSTEP_PREFETCH_FORMS(name)                                                                                  \
  template <class T>                                                                                                   \
  cudaError_t name(T** pointers, size_t* sizes, size_t count, cudaMemLocation* locations, size_t* firsts, size_t runs, \
                   unsigned long long flags, cudaStream_t stream) {                                                    \
    return name(lockstep::detail::untyped(pointers), sizes, count, locations, firsts, runs, flags, stream);            \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  cudaError_t name(T** pointers, size_t* sizes, size_t count, cudaMemLocation location, unsigned long long flags,      \
                   cudaStream_t stream) {                                                                              \
    size_t first = 0;                                                                                                  \
    return name(pointers, sizes, count, &location, &first, 1, flags, stream);                                          \
  }
LOCKSTEP_PREFETCH_FORMS(cudaMemPrefetchBatchAsync)
LOCKSTEP_PREFETCH_FORMS(cudaMemDiscardAndPrefetchBatchAsync)
#undef LOCKSTEP_PREFETCH_FORMS
