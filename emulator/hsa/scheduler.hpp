// Runs the workgroups of every queue's kernel on the host's cores, in turns.
#pragma once

#include "../machine/machine.hpp"

namespace lockstep::emulator {

// Returns once all workgroups have ended, or throws what the first to fail has thrown. It sets `interrupt` itself.
void run_grid(Dispatch dispatch);

}  // namespace lockstep::emulator
