// Streams that write a word of memory, or wait for one.
#include <chrono>
#include <thread>

#include "../api.hpp"
#include "../backend.hpp"
#include "backends/openmp/runtime/gate.hpp"
#include "backends/openmp/runtime/work.hpp"

namespace lockstep::detail::cuda {
namespace {

template <class Word>
Word* word_at(void* pointer, CUmemAccess_flags access) {
  const std::optional<Extent> extent = extent_at(pointer);
  if (!extent) fail(CUDA_ERROR_INVALID_VALUE);
  require(extent->access >= access && key_of(pointer) % sizeof(Word) == 0);
  require(key_of(pointer) - key_of(extent->begin) + sizeof(Word) <= extent->bytes);
  return static_cast<Word*>(pointer);
}

template <class Word>
bool is_met(Word found, Word value, unsigned condition) {
  switch (condition) {
    case CU_STREAM_WAIT_VALUE_GEQ: return static_cast<std::make_signed_t<Word>>(found - value) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ: return found == value;
    case CU_STREAM_WAIT_VALUE_AND: return (found & value) != 0;
    default: return ~(found | value) != 0;
  }
}

}  // namespace

template <class Word>
void write_value(cudaStream_t stream, void* pointer, Word value, unsigned flags) {
  require(flags <= CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
  Word* const word = word_at<Word>(pointer, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  check(runtime::queue_work(stream, "cuStreamWriteValue", [=](runtime::Work& work) {
    work.writes("pointer", {word, sizeof value});
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
  }));
}

// When the stream gets there, a thread begins to watch the word. No worker is held up.
template <class Word>
void wait_for_value(cudaStream_t stream, void* pointer, Word value, unsigned flags) {
  require(flags <= CU_STREAM_WAIT_VALUE_NOR,
          (flags & CU_STREAM_WAIT_VALUE_FLUSH) != 0 ? CUDA_ERROR_NOT_SUPPORTED : CUDA_ERROR_INVALID_VALUE);
  const Word* const word = word_at<Word>(pointer, CU_MEM_ACCESS_FLAGS_PROT_READ);
  const runtime::Gate gate;
  queue_callback(stream, [=](CUresult status) {
    const auto is_over = [=] {
      return status != CUDA_SUCCESS || is_met(__atomic_load_n(word, __ATOMIC_ACQUIRE), value, flags);
    };
    std::thread([=] {
      while (!is_over()) std::this_thread::sleep_for(std::chrono::microseconds(20));
      gate.open();
    }).detach();
  });
  check(gate.hold(stream));
}

template void write_value(cudaStream_t, void*, cuuint32_t, unsigned);
template void write_value(cudaStream_t, void*, cuuint64_t, unsigned);
template void wait_for_value(cudaStream_t, void*, cuuint32_t, unsigned);
template void wait_for_value(cudaStream_t, void*, cuuint64_t, unsigned);

}  // namespace lockstep::detail::cuda
