// The passes that bring a kernel into the form of thread.hpp, in the order in which they run. All work on scalar code.
#pragma once

#include "../thread.hpp"
#include "compiler/entry_points.hpp"

namespace llvm {
class ScalarEvolution;
}

namespace lockstep::detail::simd {

// Makes copies of functions with their callees inlined, and erases the copies when it ends.
class Inliner {
 public:
  Inliner() = default;
  Inliner(const Inliner&) = delete;
  Inliner& operator=(const Inliner&) = delete;
  ~Inliner();

  // Left as calls: the primitives, recursive functions, and those that compute in long double.
  Function& flatten(Function& function);

 private:
  bool inline_call(CallBase& call);

  DenseMap<const Function*, Function*> copies_;
  SmallPtrSet<const Function*, 8> in_progress_, recursive_;
};

bool uses_long_double(const Function& function);

// Makes values of the local variables whose address goes nowhere.
void promote_variables(Function& function);

// LLVM's own clean-ups, without those that would hide an index's form or part a warp's lanes.
void simplify(Function& function);

// Gives a function the form that Structure needs: no switch, only natural loops, each simplified and closed.
void canonicalise_flow(Function& function);

// Why the kernel cannot be vectorised, if it cannot.
std::optional<std::string> find_obstacle(Function& function);

// Puts a yield on the back edge of each loop that may wait for another thread.
void yield_in_spin_loops(Function& function);

// For fibers: makes a wavefront's lanes meet in the order of the control flow where they ask which are active, and at
// volatile accesses. False, with nothing changed, if they never ask.
bool rank_meeting_places(Function& function);

// The attribute of a function whose meeting places have ranks.
inline constexpr StringLiteral ranked = "lockstep-ranked";

// Copies a flattened function into one that has the built-in variables as parameters.
Function* bind_builtins(Function& flattened);

// Moves __shared__ variables into the memory that the input points to, and gives its size.
uint64_t place_shared_variables(Function& thread);

// Computes the runtime's offsets in shared memory in place, and says which memory a pointer leads to where that shows.
void resolve_spaces(Function& thread);

// Replaces C's math calls by intrinsics, or marks them as free of effects: a GPU has no errno.
void purify_math(Function& thread);

// Reads in place the arguments that a thread copies and never changes.
void forward_argument_copies(Function& thread);

// Unrolls the short loops over a private array, a run, a shuffle or a vote, and those that run once.
bool is_worth_unrolling(const Loop& loop, const LoopInfo& loops, ScalarEvolution& evolution);
void unroll_short_loops(Function& thread);

// The largest word in which a memcpy, memmove or memset can be done, or zero if it must stay a call.
uint64_t copy_word_bytes(const MemIntrinsic& call);

// Replaces it by loads and stores of `unit` bytes, which divide that word.
void expand_copy(MemIntrinsic& call, uint64_t unit);

// A call would copy lane by lane. In lock step, lanes that move an array's elements about all read before any writes.
void expand_copies_within_arrays(Function& thread);

// Moves private arrays into the warp's memory, interleaving the lanes' elements where their address is never kept.
// Gives the bytes for each lane.
uint64_t place_private_arrays(Function& thread);

// Turns short divergent branches into selects.
void flatten_short_branches(Function& thread);

// Replaces gathers that walk along rows by transposed pieces of those rows. Gives the private bytes with their buffers.
uint64_t read_rows_ahead(Function& thread, uint64_t private_bytes);

// Makes a tiled product ask for its next stage of global memory in advance.
void prefetch_stages(Function& thread);

// Asks early for the memory from which a one-dimensional block loads its tile, and for that to which it stores it.
void prefetch_tiles(Function& thread);

// Makes `i = start; ...; i += step` into `start + offset` where `start` is guarded, a shape that no phi can carry.
void split_inductions(Function& thread);

// A copy in which thread_index counts through the block, and the kernel's indices are computed from it.
Function* linearise_threads(Function& thread);

}  // namespace lockstep::detail::simd
