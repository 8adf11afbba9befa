// Answers that follow from the backends' other answers.
#pragma once

#include <cuda_runtime.h>

namespace lockstep::detail::runtime {

// For cudaMemRangeGetAttribute: the kind or the number of a location. False for any other attribute.
bool describe_location(void* value, size_t value_bytes, cudaMemRangeAttribute attribute, const void* pointer,
                       size_t bytes);

}  // namespace lockstep::detail::runtime
