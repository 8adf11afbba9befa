// Arrays, textures and surfaces, as CUDA documents them. The expected values are exact in float.
#include <doctest/doctest.h>

#include <cmath>
#include <cstdint>
#include <lockstep/core.hpp>
#include <numeric>
#include <vector>

namespace {

using Floats = std::vector<float>;

void ok(cudaError_t error) { REQUIRE(error == cudaSuccess); }

// Also clears the last error.
cudaError_t refusal(cudaError_t error) {
  CHECK(cudaGetLastError() == error);
  return error;
}

class Array {
 public:
  Array(cudaChannelFormatDesc format, const void* texels, cudaExtent extent, unsigned flags = cudaArrayDefault) {
    ok(cudaMalloc3DArray(&handle, &format, extent, flags));
    cudaMemcpy3DParms box{};
    box.extent = make_cudaExtent(extent.width, extent.height + !extent.height, extent.depth + !extent.depth);
    const size_t pitch = extent.width * (format.x + format.y + format.z + format.w) / 8;
    box.srcPtr = make_cudaPitchedPtr(const_cast<void*>(texels), pitch, extent.width, box.extent.height);
    box.dstArray = handle;
    box.kind = cudaMemcpyHostToDevice;
    ok(cudaMemcpy3D(&box));
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = handle;
  }
  Array(const Floats& texels, cudaExtent extent, unsigned flags = cudaArrayDefault)
      : Array(cudaCreateChannelDesc<float>(), texels.data(), extent, flags) {}
  Array(const Array&) = delete;
  ~Array() { cudaFreeArray(handle); }

  cudaArray_t handle = nullptr;
  cudaResourceDesc resource{};
};

Floats counting(size_t count) {
  Floats values(count);
  std::iota(values.begin(), values.end(), 0.0f);
  return values;
}

cudaTextureDesc sampling(cudaTextureAddressMode mode, cudaTextureFilterMode filter, bool normalised = false) {
  cudaTextureDesc description{};
  for (cudaTextureAddressMode& axis : description.addressMode) axis = mode;
  description.filterMode = filter;
  description.normalizedCoords = normalised;
  return description;
}

enum class Read { fetch, fetch_integers, line, last_channel, plane, volume, layered_line, layered_plane, cube };

// Each point's w is its layer, and then its result.
__global__ void read_points(Read how, cudaTextureObject_t texture, float4* points) {
  const float4 p = points[threadIdx.x];
  const int layer = static_cast<int>(p.w);
  float& result = points[threadIdx.x].w;
  switch (how) {
    case Read::fetch: result = tex1Dfetch<float>(texture, static_cast<int>(p.x)); break;
    case Read::fetch_integers: result = tex1Dfetch<short2>(texture, static_cast<int>(p.x)).y; break;
    case Read::line: result = tex1D<float>(texture, p.x); break;
    case Read::last_channel: result = tex2D<float4>(texture, p.x, p.y).w; break;
    case Read::plane: tex2D(&result, texture, p.x, p.y); break;
    case Read::volume: result = tex3D<float>(texture, p.x, p.y, p.z); break;
    case Read::layered_line: result = tex1DLayered<float>(texture, p.x, layer); break;
    case Read::layered_plane: result = tex2DLayered<float>(texture, p.x, p.y, layer); break;
    case Read::cube: result = texCubemap<float>(texture, p.x, p.y, p.z); break;
  }
}

struct Point {
  Point(float x, float y = 0, float z = 0, float layer = 0) : value{x, y, z, layer} {}
  float4 value;
};

Floats read(Read how, const cudaResourceDesc& resource, const cudaTextureDesc& description,
            std::initializer_list<Point> points) {
  cudaTextureObject_t texture{};
  ok(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  std::vector<float4> values;
  for (const Point& point : points) values.push_back(point.value);
  lockstep::Buffer<float4> on_device(values);
  read_points<<<1, values.size()>>>(how, texture, on_device.data());
  Floats results;
  for (const float4& value : on_device.to_vector()) results.push_back(value.w);
  ok(cudaDestroyTextureObject(texture));
  return results;
}

const cudaTextureDesc nearest = sampling(cudaAddressModeClamp, cudaFilterModePoint);
const cudaTextureDesc filtered = sampling(cudaAddressModeClamp, cudaFilterModeLinear);

// The last thread reads and writes outside the surface.
__global__ void add_right_neighbours(cudaSurfaceObject_t surface) {
  const int x = static_cast<int>(threadIdx.x * sizeof(float));
  const float own = surf2Dread<float>(surface, x, 0, cudaBoundaryModeZero);
  float neighbour = 0;
  surf2Dread(&neighbour, surface, x + 4, 0, cudaBoundaryModeClamp);
  surf2Dwrite(own + neighbour + surf2Dread<float>(surface, x, -1, cudaBoundaryModeZero), surface, x, 1,
              cudaBoundaryModeZero);
}

}  // namespace

TEST_CASE("address modes decide what lies outside a texture") {
  const Array line({10, 20, 30, 40}, make_cudaExtent(4, 0, 0));
  const auto outside = [&](cudaTextureAddressMode mode) {
    return read(Read::line, line.resource, sampling(mode, cudaFilterModePoint, true), {-0.375f, 0.3f, 1.125f, 2.625f});
  };
  CHECK(outside(cudaAddressModeClamp) == Floats{10, 20, 40, 40});
  CHECK(outside(cudaAddressModeBorder) == Floats{0, 20, 0, 0});
  CHECK(outside(cudaAddressModeWrap) == Floats{30, 20, 10, 30});
  CHECK(outside(cudaAddressModeMirror) == Floats{20, 20, 40, 30});
  // Without normalised coordinates, wrapping is clamping.
  CHECK(read(Read::line, line.resource, sampling(cudaAddressModeWrap, cudaFilterModePoint),
             {-1e30f, 1.99f, 4, INFINITY}) == Floats{10, 20, 40, 40});

  const auto edges = [&](cudaTextureAddressMode mode) {
    return read(Read::line, line.resource, sampling(mode, cudaFilterModeLinear, true), {0, 1});
  };
  CHECK(edges(cudaAddressModeClamp) == Floats{10, 40});
  // As on an H100, the border of the missing second axis takes half the weight.
  CHECK(edges(cudaAddressModeBorder) == Floats{2.5f, 10});
  CHECK(edges(cudaAddressModeWrap) == Floats{25, 25});
  CHECK(edges(cudaAddressModeMirror) == Floats{10, 40});
}

TEST_CASE("linear filtering has weights of eight fractional bits, along each axis but the layers'") {
  const Array line({0, 256}, make_cudaExtent(2, 0, 0));
  CHECK(read(Read::line, line.resource, filtered, {0.5f, 0.75f, 0.7f, 0.501f, 1.5f}) == Floats{0, 64, 51, 0, 256});
  const Array plane(counting(6), make_cudaExtent(3, 2, 0));
  CHECK(read(Read::plane, plane.resource, filtered, {{2.5f, 0.5f}, {1.75f, 1}}) == Floats{2, 2.75f});
  const Array volume(counting(12), make_cudaExtent(3, 2, 2));
  CHECK(read(Read::volume, volume.resource, filtered, {{1, 1, 0.75f}, {9, 9, 9}}) == Floats{3.5f, 11});
  const Array planes(counting(12), make_cudaExtent(3, 2, 2), cudaArrayLayered);
  CHECK(read(Read::layered_plane, planes.resource, filtered, {{1, 1, 0, 0}, {1, 1, 0, 1}}) == Floats{2, 8});
  const Array lines(counting(6), make_cudaExtent(2, 0, 3), cudaArrayLayered);
  CHECK(read(Read::layered_line, lines.resource, filtered, {{1, 0, 0, 2}}) == Floats{4.5f});
}

TEST_CASE("a direction picks a cube's face, and a texel on it") {
  const Array cube(counting(24), make_cudaExtent(2, 2, 6), cudaArrayCubemap);
  // Each points at the second texel of its face's first row.
  CHECK(read(Read::cube, cube.resource, sampling(cudaAddressModeClamp, cudaFilterModePoint, true),
             {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2}, {-1, 1, -2}}) == Floats{1, 5, 9, 13, 17, 21});
}

TEST_CASE("small integers are read as fractions if asked, and halves as floats") {
  cudaTextureDesc fractions = nearest;
  fractions.readMode = cudaReadModeNormalizedFloat;
  const uchar4 colours[] = {{1, 2, 3, 255}, {4, 5, 6, 0}};
  const Array image(cudaCreateChannelDesc<uchar4>(), colours, make_cudaExtent(2, 1, 0));
  CHECK(read(Read::last_channel, image.resource, fractions, {0, 1}) == Floats{1, 0});
  const short shorts[] = {-32768, -32767, 0, 32767};
  const Array signal(cudaCreateChannelDesc<short>(), shorts, make_cudaExtent(4, 0, 0));
  CHECK(read(Read::line, signal.resource, fractions, {0, 1, 2, 3}) == Floats{-1, -1, 0, 1});
  const uint16_t halves[] = {0x3e00, 0xc000, 0x0400, 0x7c00};
  const Array narrow(cudaCreateChannelDescHalf(), halves, make_cudaExtent(4, 0, 0));
  CHECK(read(Read::line, narrow.resource, nearest, {0, 1, 2, 3}) == Floats{1.5f, -2, 0x1p-14f, INFINITY});

  cudaTextureObject_t texture{};
  CHECK(refusal(cudaCreateTextureObject(&texture, &image.resource, &filtered, nullptr)) != cudaSuccess);
}

TEST_CASE("textures read linear and pitched memory in place") {
  char* memory = nullptr;
  size_t pitch = 0;
  ok(cudaMallocPitch(&memory, &pitch, 12, 2));
  ok(cudaMemcpy2D(memory, pitch, counting(6).data(), 12, 12, 2, cudaMemcpyHostToDevice));
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory, cudaCreateChannelDesc<float>(), 3, 2, pitch};
  CHECK(read(Read::plane, resource, nearest, {{2, 0}, {1, 1}, {7, 7}}) == Floats{2, 4, 5});

  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, cudaCreateChannelDesc<float>(), 8};
  CHECK(read(Read::fetch, resource, nearest, {1, 2, -1}) == Floats{1, 0, 0});
  const short2 pairs[] = {{1, -2}, {3, 4}};
  ok(cudaMemcpy(memory, pairs, sizeof pairs, cudaMemcpyHostToDevice));
  resource.res.linear.desc = cudaCreateChannelDesc<short2>();
  CHECK(read(Read::fetch_integers, resource, nearest, {0, 1}) == Floats{-2, 4});
  // The size may pass the end of the allocation.
  resource.res.linear.sizeInBytes = 16 * pitch;
  CHECK(read(Read::fetch_integers, resource, nearest, {0, 1}) == Floats{-2, 4});

  cudaTextureObject_t texture{};
  resource.res.linear.devPtr = memory + 1;
  CHECK(refusal(cudaCreateTextureObject(&texture, &resource, &nearest, nullptr)) == cudaErrorInvalidValue);
  ok(cudaFree(memory));
}

TEST_CASE("a surface is addressed in bytes, and its boundary mode decides what lies outside") {
  const Array plane({1, 2, 4, 0, 0, 0}, make_cudaExtent(3, 2, 0), cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface{};
  ok(cudaCreateSurfaceObject(&surface, &plane.resource));
  add_right_neighbours<<<1, 4>>>(surface);
  Floats found(6);
  ok(cudaMemcpy2DFromArray(found.data(), 12, plane.handle, 0, 0, 12, 2, cudaMemcpyDeviceToHost));
  CHECK(found == Floats{1, 2, 4, 3, 6, 8});
  ok(cudaDestroySurfaceObject(surface));
}

TEST_CASE("2-D copies of arrays count bytes, 3-D copies count texels, and both keep inside") {
  const Array from(counting(6), make_cudaExtent(3, 2, 0));
  const Array to(Floats(6), make_cudaExtent(3, 2, 0));
  const float nine = 9;
  ok(cudaMemcpy2DArrayToArray(to.handle, 0, 0, from.handle, 4, 1, 8, 1));
  ok(cudaMemcpy2DToArray(to.handle, 4, 1, &nine, 4, 4, 1, cudaMemcpyHostToDevice));
  cudaMemcpy3DParms box{};
  box.srcArray = from.handle;
  box.srcPos = make_cudaPos(1, 0, 0);
  box.dstArray = to.handle;
  box.dstPos = make_cudaPos(2, 0, 0);
  box.extent = make_cudaExtent(1, 2, 1);
  box.kind = cudaMemcpyDeviceToDevice;
  ok(cudaMemcpy3D(&box));
  Floats found(6);
  ok(cudaMemcpy2DFromArray(found.data(), 12, to.handle, 0, 0, 12, 2, cudaMemcpyDeviceToHost));
  CHECK(found == Floats{4, 5, 1, 0, 9, 4});

  box.extent.width = 2;
  CHECK(refusal(cudaMemcpy3D(&box)) == cudaErrorInvalidValue);
  CHECK(refusal(cudaMemcpy2DToArray(to.handle, 0, 2, &nine, 4, 4, 1, cudaMemcpyHostToDevice)) == cudaErrorInvalidValue);
}

TEST_CASE("an array needs a texel's format, and a shape that suits its flags") {
  cudaArray_t array = nullptr;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float3>();
  CHECK(format.f == cudaChannelFormatKindNone);
  CHECK(refusal(cudaMallocArray(&array, &format, 4, 4)) == cudaErrorInvalidChannelDescriptor);
  format = cudaCreateChannelDesc<ushort2>();
  CHECK((format.x == 16 && format.y == 16 && format.z == 0 && format.f == cudaChannelFormatKindUnsigned));
  CHECK(refusal(cudaMallocArray(&array, &format, size_t{1} << 30, 4)) == cudaErrorInvalidValue);
  CHECK(refusal(cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 4, 5), cudaArrayCubemap)) ==
        cudaErrorInvalidValue);

  ok(cudaMallocArray(&array, &format, 7));
  cudaExtent extent{};
  ok(cudaArrayGetInfo(&format, &extent, nullptr, array));
  CHECK((extent.width == 7 && extent.height == 0 && extent.depth == 0));
  ok(cudaFreeArray(array));
}
