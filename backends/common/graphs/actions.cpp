#include "actions.hpp"

#include "../runtime/image_memory.hpp"

namespace lockstep::detail::graphs {
namespace {

// `extra` lists pairs of a tag and an address, as for cuLaunchKernel: 1 for a buffer, and 2 for its size.
std::vector<void*> addresses_in(void* const* extra, const Signature& signature) {
  char* buffer = nullptr;
  size_t bytes = 0;
  for (; extra[0] != nullptr; extra += 2) {
    const auto tag = reinterpret_cast<uintptr_t>(extra[0]);
    require(tag <= 2);
    if (tag == 1) buffer = static_cast<char*>(extra[1]);
    if (tag == 2) bytes = input(static_cast<const size_t*>(extra[1]));
  }
  require(bytes >= signature.bytes() && (buffer != nullptr || signature.sizes.empty()));
  std::vector<void*> addresses;
  addresses.reserve(signature.offsets.size());
  for (const size_t offset : signature.offsets) addresses.push_back(buffer + offset);
  return addresses;
}

void require_rows(const void* first, size_t pitch, size_t slice_pitch, cudaExtent extent, bool must_be_known) {
  const size_t span = multiply_add(slice_pitch, extent.depth - 1, multiply_add(pitch, extent.height - 1, extent.width));
  const Room room = room_at(first, span);
  require(first != nullptr && (must_be_known ? room == Room::enough : room != Room::too_little));
}

CopyAction checked(const cudaMemcpy3DParms& parameters, const Copy& rows) {
  const cudaMemcpyKind kind = parameters.kind;
  const cudaExtent extent{rows.width, rows.height, rows.depth};
  require(is_at_most(kind, cudaMemcpyDefault), cudaErrorInvalidMemcpyDirection);
  require(!is_empty(extent));
  require(rows.to_pitch >= rows.width && rows.from_pitch >= rows.width, cudaErrorInvalidPitchValue);
  const bool both = kind == cudaMemcpyDeviceToDevice;
  require_rows(rows.to, rows.to_pitch, rows.to_slice_pitch, extent, both || kind == cudaMemcpyHostToDevice);
  require_rows(rows.from, rows.from_pitch, rows.from_slice_pitch, extent, both || kind == cudaMemcpyDeviceToHost);
  return {parameters, rows};
}

}  // namespace

Launch make_action(const cudaKernelNodeParams& parameters) {
  require(parameters.kernelParams == nullptr || parameters.extra == nullptr);
  const Signature signature = signature_of(parameters.func);
  const Arguments arguments = parameters.extra != nullptr
                                  ? Arguments(signature, addresses_in(parameters.extra, signature).data())
                                  : Arguments(signature, parameters.kernelParams);
  Launch launch{parameters.func, parameters.gridDim, parameters.blockDim, parameters.sharedMemBytes, arguments};
  require_launchable(launch);
  return launch;
}

CopyAction make_action(const cudaMemcpy3DParms& parameters) { return checked(parameters, rows_of(parameters)); }

CopyAction make_copy(const Copy& rows, cudaMemcpyKind kind) {
  const auto pitched = [&](const void* first, size_t pitch, size_t slice_pitch) {
    const size_t height = slice_pitch != 0 && pitch != 0 ? slice_pitch / pitch : rows.height;
    return cudaPitchedPtr{const_cast<void*>(first), pitch, rows.width, height};
  };
  cudaMemcpy3DParms parameters{};
  parameters.dstPtr = pitched(rows.to, rows.to_pitch, rows.to_slice_pitch);
  parameters.srcPtr = pitched(rows.from, rows.from_pitch, rows.from_slice_pitch);
  parameters.extent = {rows.width, rows.height, rows.depth};
  parameters.kind = kind;
  return checked(parameters, rows);
}

SetAction make_action(const cudaMemsetParams& parameters) {
  const unsigned unit = parameters.elementSize;
  require(unit == 1 || unit == 2 || unit == 4);
  const size_t width = multiply_add(parameters.width, unit, 0),
               pitch = parameters.height > 1 ? parameters.pitch : width;
  require(width != 0 && parameters.height != 0 && pitch >= width);
  require((reinterpret_cast<uintptr_t>(parameters.dst) | pitch) % unit == 0);
  require_rows(parameters.dst, pitch, 0, {width, parameters.height, 1}, true);
  return {parameters};
}

SetAction make_set(const cudaPitchedPtr& to, Pattern pattern, cudaExtent extent) {
  SetAction action = make_action(cudaMemsetParams{to.ptr, to.pitch, pattern.value, static_cast<unsigned>(pattern.bytes),
                                                  extent.width / pattern.bytes, extent.height});
  if (extent.depth == 1) return action;
  require(to.ysize >= extent.height && to.pitch >= extent.width);
  require_rows(to.ptr, to.pitch, multiply_add(to.pitch, to.ysize, 0), extent, true);
  return {action.parameters, extent.depth, to.ysize};
}

cudaHostNodeParams make_action(const cudaHostNodeParams& parameters) {
  require(parameters.fn != nullptr);
  return parameters;
}

}  // namespace lockstep::detail::graphs
