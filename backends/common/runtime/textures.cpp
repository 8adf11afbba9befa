// The API for texture and surface objects.
#include "textures.hpp"

#include <map>
#include <mutex>

#include "arrays.hpp"
#include "calls.hpp"
#include "immortal.hpp"
#include "sampling.hpp"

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
  image::Texture description;
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
  cudaResourceViewDesc view;
};

struct Surface {
  image::Layout layout;
  cudaResourceDesc resource;
};

Objects<Texture>& textures() { return immortal<Objects<Texture>>(); }
Objects<Surface>& surfaces() { return immortal<Objects<Surface>>(); }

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
    *texture = textures().add({describe_texture(*resource, *sampling, view), *resource, *sampling,
                               view != nullptr ? *view : cudaResourceViewDesc{}});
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

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view, cudaTextureObject_t texture) {
  return call([&] { output(view) = textures().find(texture).view; });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return call([&] {
    require(surface != nullptr && input(resource).resType == cudaResourceTypeArray);
    // Every array has the layout that a surface needs, with or without cudaArraySurfaceLoadStore.
    *surface = surfaces().add({find_array(resource->res.array.array).layout, *resource});
  });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  return call([&] { output(resource) = surfaces().find(surface).resource; });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return call([&] { surfaces().destroy(surface); });
}
