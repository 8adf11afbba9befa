// The memory of allocation nodes. A node has real memory from the moment that it is made, so its address never changes,
// and a launch only notes whether the program may use it.
#pragma once

#include "graph.hpp"

namespace lockstep::detail::graphs {

struct DeviceMemory;

// It goes back to its device's pool when it is destroyed, so whatever may still use it holds it.
struct Block {
  Block(size_t size, int device);
  Block(const Block&) = delete;
  ~Block();

  int device() const;
  // After a reset of its device.
  bool is_gone() const;

  std::shared_ptr<DeviceMemory> home;
  void* address = nullptr;
  size_t bytes;
  cudaGraph_t owner = nullptr;
  bool outlives_launch = true;  // Its owner does not free it.
};

// It takes the block of a node that frees, if there is one among those that it follows.
Node& add_allocation(Graph& graph, const std::vector<Node*>& before, int device, size_t bytes,
                     std::vector<cudaMemAccessDesc> accesses);
Node& add_free(Graph& graph, const std::vector<Node*>& before, void* address);

// The value of a conditional node, on the current device. Its handle is its address.
std::shared_ptr<Block> add_condition();
std::shared_ptr<Block> find_condition(cudaGraphConditionalHandle handle);

// What one launch does to a block.
struct Use {
  std::shared_ptr<Block> block;
  bool begins_allocated, ends_allocated;
};

// Throws if a block is not in the state that the launch needs.
void note_launch(const std::vector<Use>& uses, bool frees_first);

// For memory that a launch has left allocated. Null for any other.
std::shared_ptr<Block> take_allocated(void* address);

void forget_memory_of(int device);

}  // namespace lockstep::detail::graphs
