// The API for stream-ordered allocation.
//
// A block exists as soon as it is asked for. A freed block lies idle in its pool, with the point at which its stream is
// done with it. That stream may have it again at once, so a host that runs far ahead needs no more memory than one
// that waits. Other streams, and the system, get it only when the point is reached.
#include "pools.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "../../common/runtime/pool_blocks.hpp"
#include "../../common/runtime/pool_sharing.hpp"
#include "api.hpp"
#include "lifetime.hpp"
#include "observer.hpp"
#include "peers.hpp"
#include "streams.hpp"

namespace lockstep::detail::runtime {
namespace {

struct Gauge {
  uint64_t now = 0;
  uint64_t high = 0;

  void add(size_t bytes) { high = std::max(high, now += bytes); }
};

struct IdleBlock {
  void* pointer;
  Point unused_from;
};

struct Pool {
  using Idle = std::multimap<size_t, IdleBlock>;  // By size.

  Home home;
  Idle idle;
  Gauge reserved, used;
  uint64_t release_threshold = 0;
  uint64_t limit = UINT64_MAX;
  std::array<int, 3> reuse{1, 1, 1};  // By cudaMemPoolAttr. Only cudaMemPoolReuseAllowOpportunistic has an effect.
  bool has_handle = true;
};

struct Block {
  Pool* pool;
  size_t bytes, asked;
  int device;
  bool is_idle;
};

// A handle is a number that is never used again. The first pool has none: it takes what cudaMalloc gave.
constexpr uintptr_t foreign_pool = 0;
constexpr uintptr_t default_pool(int device) { return 4096 + 16 * static_cast<uintptr_t>(device); }

cudaMemPool_t handle_of(uintptr_t number) {
  return reinterpret_cast<cudaMemPool_t>(number);  // NOLINT(performance-no-int-to-ptr)
}

// Spares a synchronization the lock in a program that has no idle block.
std::atomic<size_t> idle_blocks{0};

class Pools {
 public:
  Pools() {
    pools_[foreign_pool].has_handle = false;
    for (int device = 0; device < device_count(); ++device) clear(device);
  }

  void clear(int device) {
    for (auto entry = blocks_.begin(); entry != blocks_.end();) {
      const auto& [pointer, block] = *entry;
      const bool goes = block.device == device;
      if (goes && block.is_idle) forget_idle(pointer, block);
      entry = goes ? blocks_.erase(entry) : std::next(entry);
    }
    for (auto entry = pools_.upper_bound(foreign_pool); entry != pools_.end();) {
      const bool goes = entry->second.home.device == device;
      if (goes) revoke_all_access_to(entry->first);
      entry = goes ? pools_.erase(entry) : std::next(entry);
    }
    pools_[default_pool(device)].home = {device, default_pool(device)};
    current[device] = handle_of(default_pool(device));
  }

  Pool& find(cudaMemPool_t handle) {
    const auto entry = pools_.find(reinterpret_cast<uintptr_t>(handle));
    require(entry != pools_.end() && entry->second.has_handle);
    return entry->second;
  }

  cudaMemPool_t create(int device, size_t limit) {
    Pool& pool = pools_[last_ += 16];
    pool.home = {device, last_};
    if (limit != 0) pool.limit = limit;
    return handle_of(last_);
  }

  // The pool lasts until its last block has gone.
  void destroy(cudaMemPool_t handle) {
    Pool& pool = find(handle);
    const int device = pool.home.device;
    require(handle != handle_of(default_pool(device)));
    pool.has_handle = false;
    pool.release_threshold = 0;
    if (current[device] == handle) current[device] = handle_of(default_pool(device));
    trim_all(false);
  }

  void* allocate(Pool& pool, size_t bytes, const Stream* stream) {
    // Under the checker no address is used again.
    if (void* pointer = observer == nullptr ? reuse(pool, bytes, stream) : nullptr) return pointer;
    if (bytes > allocations().total_bytes()) throw std::bad_alloc();
    const size_t block_bytes = size_for_new_block(pool, bytes);
    // Blocks that suit no request must not pile up between synchronizations.
    trim(pool, 2 * std::max<uint64_t>(pool.used.high, pool.used.now + bytes) - block_bytes);
    if (bytes > pool.limit - pool.reserved.now) trim(pool, 0);
    if (bytes > pool.limit - pool.reserved.now) throw std::bad_alloc();
    void* pointer = allocations().allocate(block_bytes, MemoryKind::device, 0, pool.home);
    add(pointer, {&pool, block_bytes, bytes, pool.home.device, false});
    return pointer;
  }

  bool has(void* pointer) const { return blocks_.count(pointer) != 0; }

  cudaMemPool_t pool_of(void* pointer) const {
    require(has(pointer) && !blocks_.at(pointer).is_idle);
    return handle_of(blocks_.at(pointer).pool->home.pool);
  }

  void adopt(const Allocation& block) {
    Pool& pool = pools_[foreign_pool];
    trim(pool, 0);
    add(block.begin, {&pool, block.bytes, block.bytes, block.home.device, false});
  }

  void free(void* pointer, const Point& unused_from) {
    Block& block = blocks_.at(pointer);
    require(!block.is_idle);
    block.pool->idle.emplace(block.bytes, IdleBlock{pointer, unused_from});
    block.pool->used.now -= block.asked;
    block.is_idle = true;
    ++idle_blocks;
  }

  // Stops once the pool has no more than `bytes_to_keep`.
  void trim(Pool& pool, uint64_t bytes_to_keep) {
    for (auto entry = pool.idle.begin(); entry != pool.idle.end() && pool.reserved.now > bytes_to_keep;) {
      entry = entry->second.unused_from.reached() ? release(pool, entry) : std::next(entry);
    }
  }

  // Never leaves the pool with less than `bytes_to_keep`.
  void trim_above(Pool& pool, uint64_t bytes_to_keep) {
    for (auto entry = pool.idle.begin(); entry != pool.idle.end();) {
      const bool may_go = pool.reserved.now - entry->first >= bytes_to_keep && entry->second.unused_from.reached();
      entry = may_go ? release(pool, entry) : std::next(entry);
    }
  }

  void trim_all(bool past_thresholds) {
    for (auto entry = pools_.begin(); entry != pools_.end();) {
      Pool& pool = entry->second;
      trim(pool, past_thresholds ? 0 : pool.release_threshold);
      const bool is_spent = entry->first != foreign_pool && !pool.has_handle && pool.reserved.now == 0;
      entry = is_spent ? pools_.erase(entry) : std::next(entry);
    }
  }

  std::vector<Point> pending_frees() const {
    std::vector<Point> points;
    for (const auto& [number, pool] : pools_) {
      for (const auto& [bytes, block] : pool.idle) points.push_back(block.unused_from);
    }
    return points;
  }

  cudaMemPool_t current[max_devices] = {};

 private:
  void forget_idle(const void* pointer, const Block& block) {
    auto entry = block.pool->idle.lower_bound(block.bytes);
    while (entry->second.pointer != pointer) ++entry;
    block.pool->idle.erase(entry);
    block.pool->reserved.now -= block.bytes;
    --idle_blocks;
  }

  void add(void* pointer, const Block& block) {
    blocks_.emplace(pointer, block);
    block.pool->reserved.add(block.bytes);
    block.pool->used.add(block.asked);
  }

  // Exact for the checker, and wherever room to grow might be missed by a later request.
  static size_t size_for_new_block(const Pool& pool, size_t bytes) {
    const auto large_enough = pool.idle.lower_bound(bytes);
    if (observer != nullptr || pool.limit != UINT64_MAX || large_enough == pool.idle.begin()) return bytes;
    const size_t roomy = new_block_bytes(bytes, std::prev(large_enough)->first);
    return roomy <= allocations().free_bytes(pool.home.device) / 2 ? roomy : bytes;
  }

  // The smallest idle block that will do.
  void* reuse(Pool& pool, size_t bytes, const Stream* stream) {
    const bool across_streams = pool.reuse[cudaMemPoolReuseAllowOpportunistic - 1] != 0;
    for (auto entry = pool.idle.lower_bound(bytes); entry != pool.idle.end() && block_suits(entry->first, bytes);
         ++entry) {
      const Point& point = entry->second.unused_from;
      if (point.stream.get() != stream && !(across_streams && point.reached())) continue;
      void* pointer = entry->second.pointer;
      Block& block = blocks_.at(pointer);
      block.is_idle = false;
      pool.used.add(block.asked = bytes);
      pool.idle.erase(entry);
      --idle_blocks;
      return pointer;
    }
    return nullptr;
  }

  Pool::Idle::iterator release(Pool& pool, Pool::Idle::iterator entry) {
    allocations().remove(entry->second.pointer);
    blocks_.erase(entry->second.pointer);
    pool.reserved.now -= entry->first;
    --idle_blocks;
    return pool.idle.erase(entry);
  }

  std::map<uintptr_t, Pool> pools_;
  std::map<void*, Block> blocks_;
  uintptr_t last_ = default_pool(max_devices);
};

std::mutex pools_mutex;

template <class Use>
auto with_pools(Use use) {
  const std::lock_guard lock(pools_mutex);
  return use(immortal<Pools>());
}

// When memory runs out, releases the idle blocks and tries again. Then it waits for those that are still in use.
template <class Allocate>
void* reclaiming(size_t bytes, Allocate allocate) {
  for (int attempt = 0;; ++attempt) {
    try {
      return allocate();
    } catch (const std::bad_alloc&) {
      if (attempt == 2 || bytes > allocations().total_bytes()) throw;
    }
    if (attempt == 1) {
      for (const Point& point : with_pools([](Pools& pools) { return pools.pending_frees(); })) {
        scheduler().wait(point);
      }
      synchronize(Point{});
    }
    with_pools([](Pools& pools) { pools.trim_all(true); });
  }
}

// With no pool, from the current one of the stream's device.
void allocate_in_order(void** pointer, size_t bytes, std::optional<cudaMemPool_t> pool, cudaStream_t handle) {
  output(pointer) = nullptr;
  if (capture_allocation(handle, pointer, bytes)) return;
  const std::shared_ptr<Stream> stream = find_stream(handle);
  *pointer = reclaiming(bytes, [&] {
    return with_pools([&](Pools& pools) {
      Pool& found = pools.find(pool.value_or(pools.current[stream->device]));
      return bytes != 0 ? pools.allocate(found, bytes, stream.get()) : nullptr;
    });
  });
}

// Marks the place of a cudaFreeAsync in its stream. The checker must learn when the stream gets there.
std::unique_ptr<Task> task_for_free(void* pointer) {
  struct Notice final : Task {
    explicit Notice(std::function<void()> action) : Task(Kind::copy), free(std::move(action)) {}
    cudaError_t run(uint64_t, uint64_t, const Runner&) override {
      free();
      return cudaSuccess;
    }
    std::function<void()> free;
  };
  const std::optional<Allocation> allocation = observer != nullptr ? allocations().find(pointer) : std::nullopt;
  if (!allocation || allocation->begin != pointer || allocation->kind != MemoryKind::device)
    return std::make_unique<Task>(Task::Kind::mark);
  return std::make_unique<Notice>(observer->prepare_free(pointer));
}

bool is_reuse_policy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies && attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

uint64_t size_attribute(const Pool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: return pool.release_threshold;
    case cudaMemPoolAttrReservedMemCurrent: return pool.reserved.now;
    case cudaMemPoolAttrReservedMemHigh: return pool.reserved.high;
    case cudaMemPoolAttrUsedMemCurrent: return pool.used.now;
    case cudaMemPoolAttrUsedMemHigh: return pool.used.high;
    default: throw Failure{cudaErrorInvalidValue};
  }
}

void set_size_attribute(Pool& pool, cudaMemPoolAttr attribute, uint64_t value) {
  if (attribute == cudaMemPoolAttrReleaseThreshold) {
    pool.release_threshold = value;
    return;
  }
  // A high-water mark can only be reset.
  require(value == 0 && (attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh));
  Gauge& gauge = attribute == cudaMemPoolAttrUsedMemHigh ? pool.used : pool.reserved;
  gauge.high = gauge.now;
}

void require_the_device(cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice && location.type <= cudaMemLocationTypeHostNumaCurrent);
  require(location.type == cudaMemLocationTypeDevice, cudaErrorNotSupported);
  require_device(location.id);
}

template <class Use>
cudaError_t call_with_pools(Use use) {
  return call([&] { with_pools(use); });
}

}  // namespace

void* allocate_outside_pools(size_t bytes, MemoryKind kind, unsigned flags) {
  return reclaiming(bytes, [&] { return allocations().allocate(bytes, kind, flags); });
}

bool return_to_pool(void* pointer) {
  return with_pools([&](Pools& pools) {
    if (!pools.has(pointer)) return false;
    pools.free(pointer, {});
    if (observer != nullptr) observer->free(pointer);
    pools.trim_all(false);
    return true;
  });
}

cudaMemPool_t pool_of_block(void* pointer) {
  return with_pools([&](Pools& pools) { return pools.pool_of(pointer); });
}

void trim_pools() {
  if (idle_blocks.load(std::memory_order_relaxed) != 0) with_pools([](Pools& pools) { pools.trim_all(false); });
}

void destroy_pools_of(int device) {
  with_pools([&](Pools& pools) { pools.clear(device); });
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return call([&] { allocate_in_order(pointer, bytes, std::nullopt, stream); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return call([&] {
    require_own_pool(pool);
    allocate_in_order(pointer, bytes, pool, stream);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return call([&] {
    const std::shared_ptr<Stream> found = find_stream(stream);
    if (capture_free(stream, pointer) || pointer == nullptr || free_if_imported(pointer, stream)) return;
    const Point unused_from = scheduler().submit(found, task_for_free(pointer));
    with_pools([&](Pools& pools) {
      if (!pools.has(pointer)) {
        const std::optional<Allocation> allocation = allocations().find(pointer);
        if (!allocation || allocation->begin != pointer || allocation->is_symbol || allocation->is_mapped)
          throw Failure{cudaErrorInvalidValue};
        require(allocation->kind == MemoryKind::device);
        pools.adopt(*allocation);
      }
      pools.free(pointer, unused_from);
    });
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return call([&] {
    require_device(device);
    output(pool) = handle_of(default_pool(device));
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return call_with_pools([&](Pools& pools) {
    require_device(device);
    output(pool) = pools.current[device];
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return call_with_pools([&](Pools& pools) {
    require_device(device);
    require(pools.find(pool).home.device == device);
    require_own_pool(pool);
    pools.current[device] = pool;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return call_with_pools([&](Pools& pools) {
    require(pool != nullptr && input(properties).allocType == cudaMemAllocationTypePinned);
    require_the_device(properties->location);
    require_handle_types(*properties);
    *pool = pools.create(properties->location.id, properties->maxSize);
    note_new_pool(*pool, *properties);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return call_with_pools([&](Pools& pools) { pools.destroy(pool); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
  return call_with_pools([&](Pools& pools) { pools.trim_above(pools.find(pool), bytes_to_keep); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call_with_pools([&](Pools& pools) {
    const Pool& found = pools.find(pool);
    if (is_reuse_policy(attribute)) {
      output(static_cast<int*>(value)) = found.reuse[attribute - 1];
    } else {
      const uint64_t size = size_attribute(found, attribute);
      require(value != nullptr);
      std::memcpy(value, &size, sizeof size);
    }
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call_with_pools([&](Pools& pools) {
    Pool& found = pools.find(pool);
    require(value != nullptr);
    if (is_reuse_policy(attribute)) {
      found.reuse[attribute - 1] = *static_cast<int*>(value) != 0 ? 1 : 0;
    } else {
      size_attribute(found, attribute);  // An unknown attribute's value may be narrower.
      uint64_t size = 0;
      std::memcpy(&size, value, sizeof size);
      set_size_attribute(found, attribute, size);
    }
  });
}

// A pool's own device can always read and write it. Peer access gives no other device that right.

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return call_with_pools([&](Pools& pools) {
    const Home home = pools.find(pool).home;
    require_the_device(input(location));
    const bool is_open = ((only(home.device) | devices_with_access_to(home.pool)) & only(location->id)) != 0;
    output(flags) = is_open ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
  return call_with_pools([&](Pools& pools) {
    const Home home = pools.find(pool).home;
    require(accesses != nullptr || count == 0);
    for (size_t i = 0; i < count; ++i) {
      require_the_device(accesses[i].location);
      require(accesses[i].flags == cudaMemAccessFlagsProtReadWrite ||
              (accesses[i].flags == cudaMemAccessFlagsProtNone && accesses[i].location.id != home.device));
    }
    for (size_t i = 0; i < count; ++i) {
      set_access(accesses[i].location.id, home.pool, accesses[i].flags == cudaMemAccessFlagsProtReadWrite);
    }
  });
}
