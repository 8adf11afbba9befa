// A stream's number and attributes. The attributes are hints, which are kept for the program to read back.
#pragma once

#include <cuda_runtime.h>

#include <map>
#include <memory>

namespace lockstep::detail::runtime {

// stream_attributes.cpp has the lock.
struct StreamAttributes {
  unsigned long long id = 0;  // Zero until it is asked for.
  std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> values;
};

// Makes them when they are first used.
std::shared_ptr<StreamAttributes> attributes_in(std::shared_ptr<StreamAttributes>& place);

// The priority that the program has given the stream since it was made, or else `original`.
int priority_of(cudaStream_t stream, int original);

// For an attribute of a launch too.
void require_valid(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value);

// The backend defines these two, which throw for a handle that is not a live stream's.
std::shared_ptr<StreamAttributes> attributes_of_stream(cudaStream_t stream);
int device_of_stream(cudaStream_t stream);

}  // namespace lockstep::detail::runtime
