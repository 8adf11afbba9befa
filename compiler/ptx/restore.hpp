// PTX has lost some of what the source said, and the passes that follow the reader rely on that. These bring it back.
#pragma once

#include "target.hpp"

namespace lockstep::detail::ptx {

// Makes values of the registers, and runs all that follow. It folds nothing that CUDA's meaning has yet to define.
void restore_meaning(Function& function, Target& target);

// Makes pointers of the integers that are addresses.
void restore_pointers(Function& function, Target& target);

// Each operation on floats gives a GPU's one NaN. This skips that choice wherever nothing could tell.
void skip_unseen_nans(Function& function);

}  // namespace lockstep::detail::ptx
