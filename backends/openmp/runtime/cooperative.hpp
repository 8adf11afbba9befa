// Runs a cooperative launch, whose blocks must all be alive at once.
#pragma once

#include "grid.hpp"

namespace lockstep::detail::runtime {

// As many as an H100 takes, or one for each worker. Each block takes a thread of the operating system.
unsigned max_cooperative_blocks(dim3 threads);

// A failure has been reported on standard error.
cudaError_t run_cooperatively(const Grid& grid, Engine& own_engine, const std::atomic<bool>& stop);

}  // namespace lockstep::detail::runtime
