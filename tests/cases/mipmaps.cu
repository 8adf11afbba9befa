// Mipmaps, gathers and views. A texel holds 1,024 times its level, plus its place in the level.
#include <cmath>
#include <vector>

#include "runtime_report.hpp"

enum class Read { plain, line, plane, volume, lines, planes, cube, cubes, gather, gather_bytes, integer };

struct Query {
  float4 at;  // Its w is the layer, or the channel to gather.
  float level;
  float4 along_x, along_y;
  float4 answer;
};

__device__ float at_level(Read how, cudaTextureObject_t t, float4 p, float level) {
  const int layer = static_cast<int>(p.w);
  float value = 0;
  switch (how) {
    case Read::plain: return tex2D<float>(t, p.x, p.y);
    case Read::line: return tex1DLod<float>(t, p.x, level);
    case Read::plane: tex2DLod(&value, t, p.x, p.y, level); return value;
    case Read::volume: return tex3DLod<float>(t, p.x, p.y, p.z, level);
    case Read::lines: return tex1DLayeredLod<float>(t, p.x, layer, level);
    case Read::planes: return tex2DLayeredLod<float>(t, p.x, p.y, layer, level);
    case Read::cube: return texCubemapLod<float>(t, p.x, p.y, p.z, level);
    case Read::cubes: return texCubemapLayeredLod<float>(t, p.x, p.y, p.z, layer, level);
    default: return static_cast<float>(tex2DLod<int>(t, p.x, p.y, level) >> 12);
  }
}

__device__ float by_gradients(Read how, cudaTextureObject_t t, float4 p, float4 a, float4 b) {
  switch (how) {
    case Read::lines: return tex1DLayeredGrad<float>(t, p.x, static_cast<int>(p.w), a.x, b.x);
    case Read::plane: return tex2DGrad<float>(t, p.x, p.y, make_float2(a.x, a.y), make_float2(b.x, b.y));
    case Read::volume: return tex3DGrad<float>(t, p.x, p.y, p.z, a, b);
    default: return texCubemapGrad<float>(t, p.x, p.y, p.z, a, b);
  }
}

__global__ void answer(Read how, bool has_gradients, cudaTextureObject_t texture, Query* queries) {
  Query& q = queries[threadIdx.x];
  if (how == Read::gather) {
    q.answer = tex2Dgather<float4>(texture, q.at.x, q.at.y);
  } else if (how == Read::gather_bytes) {
    const char4 bytes = tex2Dgather<char4>(texture, q.at.x, q.at.y, static_cast<int>(q.at.w));
    q.answer = make_float4(bytes.x, bytes.y, bytes.z, bytes.w);
  } else {
    q.answer.x =
        has_gradients ? by_gradients(how, texture, q.at, q.along_x, q.along_y) : at_level(how, texture, q.at, q.level);
  }
}

using Queries = std::vector<Query>;

struct Four {
  Four(float x = 0, float y = 0, float z = 0, float w = 0) : value{x, y, z, w} {}
  float4 value;
};

static const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
static constexpr float no_level = -1000;  // The query has gradients instead.
static const float4 somewhere = {0.3f, 0.55f, 0.8f, 1};

// With `are_flat`, every texel holds 256 times its level, so that a read gives the level of detail itself.
static cudaResourceDesc make_mipmap(cudaExtent extent, unsigned flags = 0, bool are_flat = false) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeMipmappedArray;
  cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &floats, extent, 99, flags);
  std::printf("levels:");
  cudaMemcpy3DParms box{};
  for (unsigned level = 0; cudaGetMipmappedArrayLevel(&box.dstArray, resource.res.mipmap.mipmap, level) == cudaSuccess;
       ++level) {
    cudaArrayGetInfo(nullptr, &extent, nullptr, box.dstArray);
    std::printf(" %zux%zux%zu", extent.width, extent.height, extent.depth);
    box.extent = make_cudaExtent(extent.width, extent.height + !extent.height, extent.depth + !extent.depth);
    std::vector<float> texels(extent.width * box.extent.height * box.extent.depth);
    for (size_t i = 0; i < texels.size(); ++i)
      texels[i] = static_cast<float>(are_flat ? 256 * level : 1024 * level + i);
    box.srcPtr = make_cudaPitchedPtr(texels.data(), extent.width * sizeof(float), extent.width, box.extent.height);
    box.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&box);
  }
  std::printf(", then %s\n", cudaGetErrorName(cudaGetLastError()));
  return resource;
}

static cudaTextureDesc sampling(cudaTextureFilterMode between_levels,
                                cudaTextureAddressMode mode = cudaAddressModeClamp) {
  cudaTextureDesc description{};
  for (cudaTextureAddressMode& axis : description.addressMode) axis = mode;
  description.normalizedCoords = 1;
  description.mipmapFilterMode = between_levels;
  description.maxMipmapLevelClamp = 20;
  description.borderColor[0] = -7;
  return description;
}

static Queries at_levels(std::initializer_list<float> levels, float4 at = somewhere) {
  Queries queries;
  for (float level : levels) queries.push_back({at, level, {}, {}, {}});
  return queries;
}

static Queries at_points(std::initializer_list<Four> points) {
  Queries queries;
  for (const Four& at : points) queries.push_back({at.value, 0, {}, {}, {}});
  return queries;
}

static Query with_steps(Four along_x, Four along_y = {}) {
  return {{0, 0, 1, 1}, no_level, along_x.value, along_y.value, {}};
}

static void show(const char* what, Read how, const cudaResourceDesc& resource, const cudaTextureDesc& description,
                 Queries queries, const cudaResourceViewDesc* view = nullptr) {
  cudaTextureObject_t texture = 0;
  const cudaError_t made = cudaCreateTextureObject(&texture, &resource, &description, view);
  if (made != cudaSuccess) return report(what, made);
  Query* on_device = nullptr;
  const size_t bytes = queries.size() * sizeof(Query);
  cudaMalloc(&on_device, bytes);
  cudaMemcpy(on_device, queries.data(), bytes, cudaMemcpyHostToDevice);
  answer<<<1, queries.size()>>>(how, queries[0].level == no_level, texture, on_device);
  cudaMemcpy(queries.data(), on_device, bytes, cudaMemcpyDeviceToHost);
  std::printf("%s:", what);
  for (const Query& query : queries) {
    std::printf(" %.9g", query.answer.x);
    if (how == Read::gather || how == Read::gather_bytes)
      std::printf(" %g %g %g,", query.answer.y, query.answer.z, query.answer.w);
  }
  std::printf("\n");
  cudaFree(on_device);
  cudaDestroyTextureObject(texture);
}

static const cudaTextureDesc nearest = sampling(cudaFilterModePoint), blended = sampling(cudaFilterModeLinear);

static void levels_of_detail() {
  const cudaResourceDesc flat = make_mipmap({64, 64, 0}, 0, true);
  const Queries levels = at_levels({-3, -0.25f, 0.499f, 0.5f, 1.003f, 1.3f, 2.75f, 5.5f, 9, INFINITY, -INFINITY, NAN});
  show("nearest", Read::plane, flat, nearest, levels);
  show("blended", Read::plane, flat, blended, levels);
  cudaTextureDesc limited = blended;
  limited.mipmapLevelBias = -0.3f;
  show("biased", Read::plane, flat, limited, levels);
  limited.minMipmapLevelClamp = 1.3f;
  limited.maxMipmapLevelClamp = 2.7f;
  show("clamped", Read::plane, flat, limited, levels);
  show("clamped, with no level", Read::plain, flat, limited, at_levels({0}));
  limited.maxMipmapLevelClamp = 0;
  show("clamps that cross", Read::plane, flat, limited, levels);

  const float texel = 1.0f / 64;
  const Queries steps = {with_steps({}),
                         with_steps({texel / 2}),
                         with_steps({-4 * texel}),
                         with_steps({3 * texel}),
                         with_steps({}, {5 * texel}),
                         with_steps({4 * texel}, {0, 2 * texel}),
                         with_steps({4 * texel, 4 * texel}),
                         with_steps({4 * texel}, {4 * texel}),
                         with_steps({INFINITY}),
                         with_steps({NAN})};
  show("gradients", Read::plane, flat, blended, steps);
  limited = blended;
  limited.mipmapLevelBias = 1.5f;
  show("biased gradients", Read::plane, flat, limited, steps);
  limited = blended;
  limited.maxAnisotropy = 2;
  show("anisotropic", Read::plane, flat, limited,
       {with_steps({8 * texel}, {0, texel}), with_steps({4 * texel}, {0, 4 * texel})});
  const Queries long_steps = {with_steps({0.25f}), with_steps({}, {0, 0.5f}), with_steps({0, 0, 0.5f})};
  show("gradients of lines", Read::lines, make_mipmap({16, 0, 2}, cudaArrayLayered, true), blended, long_steps);
  show("gradients of a volume", Read::volume, make_mipmap({16, 4, 32}, 0, true), blended, long_steps);
  show("gradients of a cube", Read::cube, make_mipmap({16, 16, 6}, cudaArrayCubemap, true), blended, long_steps);
}

static void shapes_and_views() {
  const Queries levels = at_levels({0, 1, 2, 3, 0.5f, 1.25f});
  const cudaResourceDesc plane = make_mipmap({13, 5, 0}), planes = make_mipmap({8, 8, 4}, cudaArrayLayered);
  show("line", Read::line, make_mipmap({16, 0, 0}), blended, levels);
  show("plane", Read::plane, plane, blended, levels);
  show("volume", Read::volume, make_mipmap({8, 4, 19}), blended, levels);
  show("lines", Read::lines, make_mipmap({16, 0, 3}, cudaArrayLayered), blended, levels);
  show("planes", Read::planes, planes, blended, levels);
  show("cube", Read::cube, make_mipmap({8, 8, 6}, cudaArrayCubemap), blended, levels);
  show("cubes", Read::cubes, make_mipmap({8, 8, 12}, cudaArrayCubemap | cudaArrayLayered), blended, levels);
  cudaTextureDesc other = sampling(cudaFilterModeLinear, cudaAddressModeWrap);
  other.filterMode = cudaFilterModeLinear;
  show("trilinear", Read::planes, planes, other, at_levels({0, 1, 0.5f, 1.25f}, {0.25f, 1, 0, 2}));
  other = blended;
  other.normalizedCoords = 0;
  show("always normalised", Read::plane, plane, other, levels);

  cudaResourceViewDesc view{};
  view.width = 13;
  view.height = 5;
  show("a view of no format", Read::plane, plane, nearest, levels, &view);
  view.format = cudaResViewFormatFloat2;
  show("a view of wider texels", Read::plane, plane, nearest, levels, &view);
  view.format = cudaResViewFormatSignedInt1;
  view.firstMipmapLevel = 1;
  view.lastMipmapLevel = 2;
  show("a view of two levels as integers", Read::integer, plane, nearest, levels, &view);
  show("a view of the wrong size", Read::planes, planes, nearest, levels, &view);
  view.format = cudaResViewFormatFloat1;
  view.width = view.height = 8;
  view.depth = 4;
  view.firstLayer = 1;
  view.lastLayer = 2;
  const Queries layers = at_points({{0, 0, 0, -1}, {0, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 0, 9}});
  show("layers", Read::planes, planes, nearest, layers);
  show("a view of two layers", Read::planes, planes, nearest, layers, &view);
  show("a view of two layers, by level", Read::planes, planes, nearest, levels, &view);

  cudaSurfaceObject_t surface = 0;
  cudaMipmappedArray_t mipmap = nullptr;
  cudaArray_t level = nullptr;
  SHOW(cudaCreateSurfaceObject(&surface, &plane));
  SHOW(cudaMallocMipmappedArray(&mipmap, &floats, make_cudaExtent(32769, 0, 0), 2));
  SHOW(cudaGetMipmappedArrayLevel(&level, nullptr, 0));
  SHOW(cudaGetMipmappedArrayLevel(&level, plane.res.mipmap.mipmap, 1));
  SHOW(cudaFreeArray(level));
  show("a level belongs to its mipmap", Read::plane, plane, blended, levels);
  SHOW(cudaFreeMipmappedArray(plane.res.mipmap.mipmap));
  SHOW(cudaFreeMipmappedArray(nullptr));
}

static void gathers() {
  const cudaResourceDesc plane = make_mipmap({4, 4, 0}, cudaArrayTextureGather);
  const Queries points =
      at_points({{0.25f, 0.5f}, {1.497f / 4, 0.5f}, {1.499f / 4, 0.5f}, {0, 0}, {1, 1}, {1.3f, -0.3f}});
  for (cudaTextureAddressMode mode :
       {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder}) {
    show("gather", Read::gather, plane, sampling(cudaFilterModePoint, mode), points);
  }

  const signed char bytes[] = {1, -2, 3, -4, 5, -6, 7, -8};
  cudaResourceDesc pairs{};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<char2>();
  cudaMallocArray(&pairs.res.array.array, &format, 2, 2, cudaArrayTextureGather);
  cudaMemcpy2DToArray(pairs.res.array.array, 0, 0, bytes, 4, 4, 2, cudaMemcpyHostToDevice);
  show("gather of each channel", Read::gather_bytes, pairs, nearest,
       at_points({{0.5f, 0.5f, 0, 0}, {0.5f, 0.5f, 0, 1}, {0.5f, 0.5f, 0, 2}}));

  format = cudaCreateChannelDesc<cudaChannelFormatKindSignedNormalized8X2>();
  cudaMallocArray(&pairs.res.array.array, &format, 2, 2, cudaArrayTextureGather);
  cudaMemcpy2DToArray(pairs.res.array.array, 0, 0, bytes, 4, 4, 2, cudaMemcpyHostToDevice);
  cudaTextureDesc fractions = nearest;
  show("normalised texels as integers", Read::plain, pairs, fractions, at_levels({0}));
  fractions.readMode = cudaReadModeNormalizedFloat;
  show("normalised texels", Read::plain, pairs, fractions, at_levels({0}));
}

int main() {
  levels_of_detail();
  shapes_and_views();
  gathers();
  SHOW(cudaDeviceReset());
}
