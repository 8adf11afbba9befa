#include "launch.hpp"

#include <cstring>

#include "../runtime/calls.hpp"

namespace lockstep::detail::runtime {

Arguments::Arguments(const Signature& signature, void* const* addresses)
    : lines_(signature.bytes() / sizeof(Line) + 1), offsets_(signature.offsets) {
  point_at_lines();
  for (size_t i = 0; i < offsets_.size(); ++i) {
    require(addresses != nullptr && addresses[i] != nullptr);
    std::memcpy(addresses_[i], addresses[i], signature.sizes[i]);
  }
}

Arguments& Arguments::operator=(const Arguments& other) {
  if (this == &other) return *this;
  lines_ = other.lines_;
  offsets_ = other.offsets_;
  point_at_lines();
  return *this;
}

void Arguments::point_at_lines() {
  addresses_.clear();
  for (const size_t offset : offsets_) addresses_.push_back(reinterpret_cast<char*>(lines_.data()) + offset);
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return call([&] { output(name) = signature_of(kernel).name; });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* bytes) {
  return call([&] {
    const Signature signature = signature_of(kernel);
    require(index < signature.sizes.size());
    output(offset) = signature.offsets[index];
    if (bytes != nullptr) *bytes = signature.sizes[index];
  });
}
