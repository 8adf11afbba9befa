// The API for batches of copies and of hints. CUDA leaves the order within a batch open, so each is a plain call here.
#include <algorithm>
#include <functional>

#include "arrays.hpp"
#include "calls.hpp"

using namespace lockstep::detail::runtime;

namespace {

void require_batch(size_t count, cudaStream_t stream) {
  require(count != 0 && stream != nullptr && stream != cudaStreamLegacy);
}

// Calls `use(item, run)` for each item. A run of items shares its settings, and `firsts` says where each run begins.
template <class Use>
void for_each_item(size_t count, const size_t* firsts, size_t runs, Use use) {
  require(runs != 0 && runs <= count && input(firsts) == 0 && firsts[runs - 1] < count);
  require(std::adjacent_find(firsts, firsts + runs, std::greater_equal()) == firsts + runs);
  for (size_t run = 0; run < runs; ++run) {
    const size_t end = run + 1 < runs ? firsts[run + 1] : count;
    for (size_t item = firsts[run]; item < end; ++item) use(item, run);
  }
}

// Whether the call must wait for this copy. A copy has read pageable memory by the time that it is queued.
bool must_wait(cudaMemcpySrcAccessOrder order, unsigned flags, const void* from) {
  require(order >= cudaMemcpySrcAccessOrderStream && order <= cudaMemcpySrcAccessOrderAny);
  require(flags <= cudaMemcpyFlagPreferOverlapWithCompute);
  return order == cudaMemcpySrcAccessOrderDuringApiCall && room_at(from, 1) != Room::unknown;
}

size_t texel_bytes_of(const cudaMemcpy3DOperand& end) {
  require(end.type == cudaMemcpyOperandTypePointer || end.type == cudaMemcpyOperandTypeArray);
  return end.type == cudaMemcpyOperandTypeArray ? find_array(end.op.array.array).layout.texel_bytes() : 1;
}

// Lengths count texels if either end is an array, and otherwise bytes.
cudaMemcpy3DParms as_box(const cudaMemcpy3DBatchOp& copy) {
  const size_t unit = std::max(texel_bytes_of(copy.src), texel_bytes_of(copy.dst));
  const cudaExtent extent = copy.extent;
  require(extent.width != 0 && extent.height != 0 && extent.depth != 0);
  const auto describe = [&](const cudaMemcpy3DOperand& end, cudaArray_t& array, cudaPos& at, cudaPitchedPtr& memory) {
    if (end.type == cudaMemcpyOperandTypeArray) {
      array = end.op.array.array;
      at = {end.op.array.offset.x, end.op.array.offset.y, end.op.array.offset.z};
      return;
    }
    const size_t width = end.op.ptr.rowLength != 0 ? end.op.ptr.rowLength : extent.width;
    const size_t height = end.op.ptr.layerHeight != 0 ? end.op.ptr.layerHeight : extent.height;
    require(width >= extent.width && height >= extent.height);
    memory = {end.op.ptr.ptr, multiply_add(width, unit, 0), width, height};
  };
  cudaMemcpy3DParms box{};
  describe(copy.src, box.srcArray, box.srcPos, box.srcPtr);
  describe(copy.dst, box.dstArray, box.dstPos, box.dstPtr);
  box.extent = extent;
  box.kind = cudaMemcpyDefault;
  return box;
}

}  // namespace

cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* sizes, size_t count,
                                 cudaMemcpyAttributes* attributes, size_t* firsts, size_t runs, cudaStream_t stream) {
  return call([&] {
    require_batch(count, stream);
    require(to != nullptr && from != nullptr && sizes != nullptr && attributes != nullptr);
    bool waits = false;
    for_each_item(count, firsts, runs, [&](size_t item, size_t run) {
      require(sizes[item] != 0);
      waits |= must_wait(attributes[run].srcAccessOrder, attributes[run].flags, from[item]);
    });
    for (size_t i = 0; i < count; ++i)
      require_success(cudaMemcpyAsync(to[i], from[i], sizes[i], cudaMemcpyDefault, stream));
    return waits ? cudaStreamSynchronize(stream) : cudaSuccess;
  });
}

cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp* copies, unsigned long long flags,
                                   cudaStream_t stream) {
  return call([&] {
    require_batch(count, stream);
    require(copies != nullptr && flags == 0);
    bool waits = false;
    for (size_t i = 0; i < count; ++i) {
      waits |= must_wait(copies[i].srcAccessOrder, copies[i].flags, as_box(copies[i]).srcPtr.ptr);
    }
    for (size_t i = 0; i < count; ++i) {
      const cudaMemcpy3DParms box = as_box(copies[i]);
      require_success(cudaMemcpy3DAsync(&box, stream));
    }
    return waits ? cudaStreamSynchronize(stream) : cudaSuccess;
  });
}

cudaError_t cudaMemPrefetchBatchAsync(void** pointers, size_t* sizes, size_t count, cudaMemLocation* locations,
                                      size_t* firsts, size_t runs, unsigned long long flags, cudaStream_t stream) {
  return call([&] {
    require_batch(count, stream);
    require(pointers != nullptr && sizes != nullptr && locations != nullptr && flags == 0);
    for_each_item(count, firsts, runs, [&](size_t item, size_t run) {
      require_success(cudaMemPrefetchAsync_v2(pointers[item], sizes[item], locations[run], 0, stream));
    });
  });
}

// Discarded memory may hold anything, so it keeps what it has.
cudaError_t cudaMemDiscardBatchAsync(void** pointers, size_t* sizes, size_t count, unsigned long long flags,
                                     cudaStream_t stream) {
  return call([&] {
    require_batch(count, stream);
    require(pointers != nullptr && sizes != nullptr && flags == 0);
    int device = 0;
    require_success(cudaStreamGetDevice(stream, &device));
    for (size_t i = 0; i < count; ++i) {
      cudaPointerAttributes memory{};
      require_success(cudaPointerGetAttributes(&memory, pointers[i]));
      require(memory.type == cudaMemoryTypeManaged && room_at(pointers[i], sizes[i]) == Room::enough);
    }
  });
}

cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void** pointers, size_t* sizes, size_t count,
                                                cudaMemLocation* locations, size_t* firsts, size_t runs,
                                                unsigned long long flags, cudaStream_t stream) {
  return cudaMemPrefetchBatchAsync(pointers, sizes, count, locations, firsts, runs, flags, stream);
}
