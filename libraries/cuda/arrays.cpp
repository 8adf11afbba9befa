// Arrays, textures and surfaces.
#include <algorithm>

#include "api.hpp"

namespace lockstep::detail::cuda {
namespace {

struct Format {
  CUarray_format name;
  int bits;
  cudaChannelFormatKind kind;
};

constexpr Format formats[] = {{CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
                              {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
                              {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
                              {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
                              {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
                              {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
                              {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
                              {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat}};

cudaChannelFormatDesc channels_of(CUarray_format name, unsigned count) {
  require(count == 1 || count == 2 || count == 4);
  for (const Format& format : formats) {
    const int last_two = count == 4 ? format.bits : 0;
    if (format.name == name) return {format.bits, count > 1 ? format.bits : 0, last_two, last_two, format.kind};
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

void describe_channels(CUarray_format& name, unsigned& count, const cudaChannelFormatDesc& channels) {
  const auto* const format = std::find_if(std::begin(formats), std::end(formats), [&](const Format& one) {
    return one.bits == channels.x && one.kind == channels.f;
  });
  require(format != std::end(formats), CUDA_ERROR_NOT_SUPPORTED);
  name = format->name;
  count = static_cast<unsigned>((channels.x + channels.y + channels.z + channels.w) / channels.x);
}

cudaResourceDesc resource_of(const CUDA_RESOURCE_DESC& given) {
  require(given.flags == 0 && is_at_most(given.resType, CU_RESOURCE_TYPE_PITCH2D));
  cudaResourceDesc resource{};
  resource.resType = static_cast<cudaResourceType>(given.resType);
  const auto& line = given.res.linear;
  const auto& plane = given.res.pitch2D;
  switch (given.resType) {
    case CU_RESOURCE_TYPE_ARRAY: resource.res.array = {to_runtime(given.res.array.hArray)}; break;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY: resource.res.mipmap = {to_runtime(given.res.mipmap.hMipmappedArray)}; break;
    case CU_RESOURCE_TYPE_LINEAR:
      resource.res.linear = {as_pointer(line.devPtr), channels_of(line.format, line.numChannels), line.sizeInBytes};
      break;
    case CU_RESOURCE_TYPE_PITCH2D:
      resource.res.pitch2D = {as_pointer(plane.devPtr), channels_of(plane.format, plane.numChannels), plane.width,
                              plane.height, plane.pitchInBytes};
  }
  return resource;
}

CUDA_RESOURCE_DESC to_driver(const cudaResourceDesc& given) {
  CUDA_RESOURCE_DESC resource{};
  resource.resType = static_cast<CUresourcetype>(given.resType);
  const auto& line = given.res.linear;
  const auto& plane = given.res.pitch2D;
  switch (given.resType) {
    case cudaResourceTypeArray: resource.res.array = {reinterpret_cast<CUarray>(given.res.array.array)}; break;
    case cudaResourceTypeMipmappedArray:
      resource.res.mipmap = {reinterpret_cast<CUmipmappedArray>(given.res.mipmap.mipmap)};
      break;
    case cudaResourceTypeLinear:
      resource.res.linear = {as_address(line.devPtr), {}, 0, line.sizeInBytes};
      describe_channels(resource.res.linear.format, resource.res.linear.numChannels, line.desc);
      break;
    case cudaResourceTypePitch2D:
      resource.res.pitch2D = {as_address(plane.devPtr), {}, 0, plane.width, plane.height, plane.pitchInBytes};
      describe_channels(resource.res.pitch2D.format, resource.res.pitch2D.numChannels, plane.desc);
  }
  return resource;
}

// The members that the two descriptions share by name.
template <class To, class From>
To with_sampling_of(const From& from) {
  To to{};
  using Filter = decltype(to.filterMode);
  std::memcpy(to.addressMode, from.addressMode, sizeof to.addressMode);
  std::memcpy(to.borderColor, from.borderColor, sizeof to.borderColor);
  to.filterMode = with_same_bits<Filter>(from.filterMode);
  to.mipmapFilterMode = with_same_bits<Filter>(from.mipmapFilterMode);
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  return to;
}

constexpr std::pair<unsigned, int cudaTextureDesc::*> switches[] = {
    {CU_TRSF_NORMALIZED_COORDINATES, &cudaTextureDesc::normalizedCoords},
    {CU_TRSF_SRGB, &cudaTextureDesc::sRGB},
    {CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION, &cudaTextureDesc::disableTrilinearOptimization},
    {CU_TRSF_SEAMLESS_CUBEMAP, &cudaTextureDesc::seamlessCubemap}};

// The runtime refuses to read floats and integers of 32 bits as fractions, which the driver leaves as they are.
bool has_fractions(const cudaResourceDesc& resource) {
  cudaChannelFormatDesc channels =
      resource.resType == cudaResourceTypeLinear ? resource.res.linear.desc : resource.res.pitch2D.desc;
  cudaArray_t array = resource.res.array.array;
  if (resource.resType == cudaResourceTypeMipmappedArray)
    check(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, 0));
  if (resource.resType <= cudaResourceTypeMipmappedArray) check(cudaGetChannelDesc(&channels, array));
  return channels.x < 32 && channels.f != cudaChannelFormatKindFloat;
}

}  // namespace

void create_array(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  const CUDA_ARRAY3D_DESCRIPTOR flat{input(shape).Width, shape->Height, 0, shape->Format, shape->NumChannels, 0};
  create_array(array, &flat);
}

void create_array(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  require(input(shape).Width != 0);
  const cudaChannelFormatDesc channels = channels_of(shape->Format, shape->NumChannels);
  check(cudaMalloc3DArray(to_runtime(array), &channels, {shape->Width, shape->Height, shape->Depth}, shape->Flags));
  own(Owned::array, key_of(*array), [made = *array] { cudaFreeArray(to_runtime(made)); });
}

void describe_array(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR whole{};
  describe_array(&whole, array);
  require(whole.Depth == 0);
  output(shape) = {whole.Width, whole.Height, whole.Format, whole.NumChannels};
}

void describe_array(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  cudaChannelFormatDesc channels{};
  cudaExtent extent{};
  unsigned flags = 0;
  check(cudaArrayGetInfo(&channels, &extent, &flags, to_runtime(array)));
  output(shape) = {extent.width, extent.height, extent.depth, {}, 0, flags};
  describe_channels(shape->Format, shape->NumChannels, channels);
}

void destroy_array(CUarray array) {
  disown(Owned::array, key_of(array));
  check(cudaFreeArray(to_runtime(array)));
}

void create_mipmap(CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned levels) {
  const cudaChannelFormatDesc channels = channels_of(input(shape).Format, input(shape).NumChannels);
  check(cudaMallocMipmappedArray(to_runtime(mipmap), &channels, {shape->Width, shape->Height, shape->Depth}, levels,
                                 shape->Flags));
  own(Owned::mipmap, key_of(*mipmap), [made = *mipmap] { cudaFreeMipmappedArray(to_runtime(made)); });
}

void destroy_mipmap(CUmipmappedArray mipmap) {
  disown(Owned::mipmap, key_of(mipmap));
  check(cudaFreeMipmappedArray(to_runtime(mipmap)));
}

void create_texture(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* sampling,
                    const CUDA_RESOURCE_VIEW_DESC* view) {
  const cudaResourceDesc texels = resource_of(input(resource));
  auto same = with_sampling_of<cudaTextureDesc>(input(sampling));
  for (const auto& [flag, member] : switches) same.*member = (sampling->flags & flag) != 0 ? 1 : 0;
  if ((sampling->flags & CU_TRSF_READ_AS_INTEGER) == 0 && has_fractions(texels))
    same.readMode = cudaReadModeNormalizedFloat;
  cudaResourceViewDesc part{};
  if (view != nullptr) {
    part = {with_same_bits<cudaResourceViewFormat>(view->format),
            view->width,
            view->height,
            view->depth,
            view->firstMipmapLevel,
            view->lastMipmapLevel,
            view->firstLayer,
            view->lastLayer};
  }
  check(cudaCreateTextureObject(texture, &texels, &same, view != nullptr ? &part : nullptr));
  own(Owned::texture, *texture, [made = *texture] { cudaDestroyTextureObject(made); });
}

void get_texture_resource(CUDA_RESOURCE_DESC* resource, CUtexObject texture) {
  cudaResourceDesc texels{};
  check(cudaGetTextureObjectResourceDesc(&texels, texture));
  output(resource) = to_driver(texels);
}

void get_texture_sampling(CUDA_TEXTURE_DESC* sampling, CUtexObject texture) {
  cudaTextureDesc same{};
  cudaResourceDesc texels{};
  check(cudaGetTextureObjectTextureDesc(&same, texture));
  check(cudaGetTextureObjectResourceDesc(&texels, texture));
  output(sampling) = with_sampling_of<CUDA_TEXTURE_DESC>(same);
  for (const auto& [flag, member] : switches) sampling->flags |= same.*member != 0 ? flag : 0;
  if (same.readMode == cudaReadModeElementType && has_fractions(texels)) sampling->flags |= CU_TRSF_READ_AS_INTEGER;
}

void destroy_texture(CUtexObject texture) {
  disown(Owned::texture, texture);
  check(cudaDestroyTextureObject(texture));
}

void create_surface(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  const cudaResourceDesc texels = resource_of(input(resource));
  check(cudaCreateSurfaceObject(surface, &texels));
  own(Owned::surface, *surface, [made = *surface] { cudaDestroySurfaceObject(made); });
}

void get_surface_resource(CUDA_RESOURCE_DESC* resource, CUsurfObject surface) {
  cudaResourceDesc texels{};
  check(cudaGetSurfaceObjectResourceDesc(&texels, surface));
  output(resource) = to_driver(texels);
}

void destroy_surface(CUsurfObject surface) {
  disown(Owned::surface, surface);
  check(cudaDestroySurfaceObject(surface));
}

}  // namespace lockstep::detail::cuda
