// The API for texture and surface objects.
#include "textures.hpp"

#include <cstring>
#include <map>
#include <mutex>

#include "arrays.hpp"
#include "calls.hpp"
#include "immortal.hpp"

namespace lockstep::detail::runtime {
namespace {

// Objects that a program knows by the address of the copy that kernels read. They read only its first member.
template <class Object>
class Objects {
 public:
  unsigned long long add(const Object& object) {
    const Entry entry{object, publish(&object, sizeof object), device_in_use()};
    const auto address = reinterpret_cast<uintptr_t>(entry.published);
    const std::lock_guard lock(mutex_);
    objects_.emplace(address, entry);
    return address;
  }

  Object find(unsigned long long address) {
    const std::lock_guard lock(mutex_);
    return entry_at(address).object;
  }

  void destroy(unsigned long long address) {
    if (address == 0) return;
    std::unique_lock lock(mutex_);
    const int device = entry_at(address).device;
    lock.unlock();
    wait_for_device(device);  // Queued kernels may still read it.
    lock.lock();
    void* const published = entry_at(address).published;
    objects_.erase(address);
    lock.unlock();
    withdraw(published);
  }

  void remove_all_of(int device) {
    const std::lock_guard lock(mutex_);
    for (auto entry = objects_.begin(); entry != objects_.end();) {
      const bool goes = entry->second.device == device;
      if (goes) withdraw(entry->second.published);
      entry = goes ? objects_.erase(entry) : std::next(entry);
    }
  }

 private:
  struct Entry {
    Object object;
    void* published;
    int device;
  };

  const Entry& entry_at(unsigned long long address) const {
    const auto entry = objects_.find(address);
    require(entry != objects_.end());
    return entry->second;
  }

  std::mutex mutex_;
  std::map<unsigned long long, Entry> objects_;
};

struct Texture {
  image::Sampler sampler;
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
};

Objects<Texture>& textures() { return immortal<Objects<Texture>>(); }
Objects<image::Layout>& surfaces() { return immortal<Objects<image::Layout>>(); }

// Describes the program's own memory as an array would be.
Array over_memory(void* pointer, const cudaChannelFormatDesc& format, size_t width, size_t height, size_t pitch) {
  image::Layout layout = layout_of(format);
  const size_t row_bytes = width * layout.texel_bytes();
  require(width != 0 && height != 0 && row_bytes <= pitch);
  require(room_at(pointer, (height - 1) * pitch + row_bytes) == Room::enough);
  require(reinterpret_cast<uintptr_t>(pointer) % texture_alignment == 0);
  layout.texels = static_cast<char*>(pointer);
  layout.row_bytes = pitch;
  layout.size[0] = static_cast<int>(width);
  layout.size[1] = static_cast<int>(height);
  return {layout, format, {width, height, 0}, cudaArrayDefault};
}

// CUDA lets linear memory's size pass the end of its allocation. Texels beyond that end read as zero here.
size_t texels_held(const void* first, size_t width, size_t texel_bytes) {
  size_t held = 0;
  for (size_t step = size_t{1} << 31; step > 0; step /= 2) {
    if (held + step <= width && room_at(first, (held + step) * texel_bytes) == Room::enough) held += step;
  }
  return held;
}

Array texels_of(const cudaResourceDesc& resource) {
  switch (resource.resType) {
    case cudaResourceTypeArray: return find_array(resource.res.array.array);
    case cudaResourceTypeLinear: {
      const auto& memory = resource.res.linear;
      const size_t width = memory.sizeInBytes / layout_of(memory.desc).texel_bytes();
      require(width <= max_linear_texels);
      const size_t held = texels_held(memory.devPtr, width, layout_of(memory.desc).texel_bytes());
      return over_memory(memory.devPtr, memory.desc, held, 1, memory.sizeInBytes);
    }
    case cudaResourceTypePitch2D: {
      const auto& memory = resource.res.pitch2D;
      require(memory.width <= max_plane.width && memory.height <= max_plane.height);
      require(memory.pitchInBytes <= max_texture_pitch && memory.pitchInBytes % texture_pitch_alignment == 0);
      return over_memory(memory.devPtr, memory.desc, memory.width, memory.height, memory.pitchInBytes);
    }
    case cudaResourceTypeMipmappedArray: throw Failure{cudaErrorNotSupported};
  }
  throw Failure{cudaErrorInvalidValue};
}

// Only integers of 8 and 16 bits are ever read as fractions.
void choose_conversion(image::Sampler& sampler, const cudaChannelFormatDesc& format, cudaTextureReadMode mode) {
  require(mode == cudaReadModeElementType || mode == cudaReadModeNormalizedFloat);
  if (format.x == 32) return;
  sampler.is_half = format.f == cudaChannelFormatKindFloat;
  if (sampler.is_half) return;
  const bool is_signed = format.f == cudaChannelFormatKindSigned;
  if (is_signed) sampler.sign_shift = 32 - format.x;
  if (mode == cudaReadModeNormalizedFloat) sampler.unit = static_cast<float>((1 << (format.x - is_signed)) - 1);
}

void choose_addressing(image::Sampler& sampler, const cudaTextureDesc& sampling, bool is_cube) {
  // A direction becomes normalised coordinates on one of the cube's faces.
  const bool is_normalised = sampling.normalizedCoords != 0 || is_cube;
  for (int axis = 0; axis < 3; ++axis) {
    const cudaTextureAddressMode mode = sampling.addressMode[axis];
    require(mode >= cudaAddressModeWrap && mode <= cudaAddressModeBorder);
    const bool repeats = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
    sampler.address_modes[axis] = is_cube || (repeats && !is_normalised) ? cudaAddressModeClamp : mode;
    sampler.scales[axis] = is_normalised ? static_cast<float>(sampler.layout.size[axis]) : 1;
  }
  std::memcpy(sampler.border, sampling.borderColor, sizeof sampler.border);
}

image::Sampler make_sampler(const cudaResourceDesc& resource, cudaTextureDesc sampling) {
  // Linear memory is only fetched from by index.
  if (resource.resType == cudaResourceTypeLinear) {
    sampling.filterMode = cudaFilterModePoint;
    for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeBorder;
  }
  const Array array = texels_of(resource);
  const bool is_cube = (array.flags & cudaArrayCubemap) != 0;
  image::Sampler sampler{};
  sampler.layout = array.layout;
  choose_conversion(sampler, array.format, sampling.readMode);
  choose_addressing(sampler, sampling, is_cube);

  sampler.is_filtered = sampling.filterMode == cudaFilterModeLinear;
  require(sampler.is_filtered || sampling.filterMode == cudaFilterModePoint);
  const bool gives_floats = array.format.f == cudaChannelFormatKindFloat || sampler.unit != 0;
  require(gives_floats || !sampler.is_filtered, cudaErrorInvalidFilterSetting);
  require(sampling.seamlessCubemap == 0 || is_cube);
  require(sampling.sRGB == 0 && !(sampling.seamlessCubemap != 0 && sampler.is_filtered), cudaErrorNotSupported);
  return sampler;
}

}  // namespace

void destroy_textures_and_surfaces_of(int device) {
  textures().remove_all_of(device);
  surfaces().remove_all_of(device);
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return call([&] {
    require(texture != nullptr && resource != nullptr && sampling != nullptr);
    require(view == nullptr, cudaErrorNotSupported);
    *texture = textures().add({make_sampler(*resource, *sampling), *resource, *sampling});
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return call([&] { textures().destroy(texture); });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  return call([&] { output(resource) = textures().find(texture).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  return call([&] { output(sampling) = textures().find(texture).sampling; });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return call([&] {
    require(surface != nullptr && input(resource).resType == cudaResourceTypeArray);
    // Every array has the layout that a surface needs, with or without cudaArraySurfaceLoadStore.
    *surface = surfaces().add(find_array(resource->res.array.array).layout);
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return call([&] { surfaces().destroy(surface); });
}
