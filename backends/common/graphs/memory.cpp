#include "memory.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "../runtime/on_device.hpp"
#include "lanes.hpp"

namespace lockstep::detail::graphs {

struct DeviceMemory {
  int device;
  cudaMemPool_t pool = nullptr;
  cudaStream_t stream = nullptr;
  bool is_gone = false;
};

struct Blocks {
  std::map<int, std::shared_ptr<DeviceMemory>> devices;
  std::map<void*, std::weak_ptr<Block>> of_nodes;
  std::map<void*, std::shared_ptr<Block>> allocated;
  std::atomic<size_t> count{0};
};

namespace {

const std::shared_ptr<DeviceMemory>& memory_of(int device) {
  require_device(device);
  std::shared_ptr<DeviceMemory>& known = shared<Blocks>().devices[device];
  if (known != nullptr) return known;
  const OnDevice on_device(device);
  DeviceMemory made{device};
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  require_success(cudaMemPoolCreate(&made.pool, &properties));
  require_success(cudaStreamCreateWithFlags(&made.stream, cudaStreamNonBlocking));
  return known = std::make_shared<DeviceMemory>(made);
}

// It looks only among the nearest nodes, which keeps a long capture quick.
std::shared_ptr<Block> take_freed(Graph& graph, std::vector<Node*> nodes, int device, size_t bytes) {
  constexpr size_t most_nodes = 512;
  std::set<const Node*> seen;
  for (size_t i = 0; i < std::min(nodes.size(), most_nodes) && !graph.spare_frees.empty(); ++i) {
    if (const auto* free = std::get_if<Free>(&nodes[i]->action)) {
      const bool fits = free->block->device() == device && free->block->bytes >= bytes;
      if (fits && graph.spare_frees.erase(nodes[i]) != 0) return free->block;
    }
    for (Node* earlier : nodes[i]->before) {
      if (seen.insert(earlier).second) nodes.push_back(earlier);
    }
  }
  return nullptr;
}

// Memory that the program has freed stays the graph's, and counts as used.
cudaMemPoolAttr pool_attribute(cudaGraphMemAttributeType attribute) {
  static constexpr cudaMemPoolAttr attributes[] = {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                                   cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh};
  require(is_at_most(attribute, cudaGraphMemAttrReservedMemHigh));
  return attributes[attribute];
}

bool has_blocks() { return shared<Blocks>().count.load(std::memory_order_relaxed) != 0; }

}  // namespace

Block::Block(size_t size, int device) : home(memory_of(device)), bytes(size) {
  release_finished();
  const Relaxed relaxed;
  const OnDevice on_device(device);
  require_success(cudaMallocFromPoolAsync(&address, bytes, home->pool, home->stream));
  ++shared<Blocks>().count;
}

Block::~Block() {
  const std::lock_guard lock(graph_mutex());
  const Relaxed relaxed;
  --shared<Blocks>().count;
  if (is_gone()) return;
  shared<Blocks>().of_nodes.erase(address);
  static_cast<void>(cudaFreeAsync(address, home->stream));
}

int Block::device() const { return home->device; }

bool Block::is_gone() const { return home->is_gone; }

Node& add_allocation(Graph& graph, const std::vector<Node*>& before, int device, size_t bytes,
                     std::vector<cudaMemAccessDesc> accesses) {
  require(bytes != 0);
  if (!accesses.empty())
    require_success(cudaMemPoolSetAccess(memory_of(device)->pool, accesses.data(), accesses.size()));
  std::shared_ptr<Block> block = take_freed(graph, before, device, bytes);
  if (block == nullptr) block = std::make_shared<Block>(bytes, device);
  block->owner = graph.handle;
  block->outlives_launch = true;
  shared<Blocks>().of_nodes[block->address] = block;
  graph.blocks.insert(block.get());
  return graph.add(Allocate{block, bytes, std::move(accesses)}, before, device);
}

Node& add_free(Graph& graph, const std::vector<Node*>& before, void* address) {
  const std::shared_ptr<Block> block = entry_of(shared<Blocks>().of_nodes, address).lock();
  const bool is_own = block->owner == graph.handle;
  require(block->outlives_launch && (graph.blocks.insert(block.get()).second || is_own));
  Node& node = graph.add(Free{block}, before, block->device());
  if (is_own) graph.spare_frees.insert(&node);
  block->outlives_launch = !is_own;
  return node;
}

std::shared_ptr<Block> add_condition() {
  auto block = std::make_shared<Block>(sizeof(unsigned), current());
  require_success(cudaMemsetAsync(block->address, 0, block->bytes, block->home->stream));
  require_success(cudaStreamSynchronize(block->home->stream));
  block->outlives_launch = false;
  shared<Blocks>().of_nodes[block->address] = block;
  return block;
}

std::shared_ptr<Block> find_condition(cudaGraphConditionalHandle handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::shared_ptr<Block> block = entry_of(shared<Blocks>().of_nodes, reinterpret_cast<void*>(handle)).lock();
  require(block->owner == nullptr);
  return block;
}

void note_launch(const std::vector<Use>& uses, bool frees_first) {
  auto& allocated = shared<Blocks>().allocated;
  for (const Use& use : uses) {
    const bool is_allocated = allocated.count(use.block->address) != 0;
    require(!use.block->is_gone() && (is_allocated == use.begins_allocated || (is_allocated && frees_first)));
  }
  for (const Use& use : uses) {
    use.ends_allocated ? void(allocated[use.block->address] = use.block) : void(allocated.erase(use.block->address));
  }
}

std::shared_ptr<Block> take_allocated(void* address) {
  if (!has_blocks()) return nullptr;
  const std::lock_guard lock(graph_mutex());
  if (shared<Blocks>().of_nodes.count(address) == 0) return nullptr;
  std::shared_ptr<Block> block = entry_of(shared<Blocks>().allocated, address);
  shared<Blocks>().allocated.erase(address);
  return block;
}

void forget_memory_of(int device) {
  Blocks& blocks = shared<Blocks>();
  const auto known = blocks.devices.extract(device);
  if (known.empty() || known.mapped() == nullptr) return;
  known.mapped()->is_gone = true;
  for (auto entry = blocks.of_nodes.begin(); entry != blocks.of_nodes.end();) {
    const bool goes = entry->second.lock()->is_gone();
    if (goes) blocks.allocated.erase(entry->first);
    entry = goes ? blocks.of_nodes.erase(entry) : std::next(entry);
  }
}

}  // namespace lockstep::detail::graphs

using namespace lockstep::detail::graphs;

bool lockstep::detail::runtime::free_graph_memory(void* pointer) {
  const std::shared_ptr<Block> block = take_allocated(pointer);
  if (block == nullptr) return false;
  const OnDevice on_device(block->device());
  finish_device();
  return true;
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return with_graphs([&] {
    release_finished();
    require_success(cudaStreamSynchronize(memory_of(device)->stream));
    require_success(cudaMemPoolTrimTo(memory_of(device)->pool, 0));
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return with_graphs([&] {
    release_finished();
    require_success(cudaMemPoolGetAttribute(memory_of(device)->pool, pool_attribute(attribute), value));
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return with_graphs(
      [&] { require_success(cudaMemPoolSetAttribute(memory_of(device)->pool, pool_attribute(attribute), value)); });
}
