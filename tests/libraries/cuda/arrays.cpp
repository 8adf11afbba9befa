// The driver's arrays, and the descriptions of its textures and surfaces. streams.cu samples one.
#include "fixture.hpp"

TEST_CASE_FIXTURE(InContext, "an array is copied by bytes") {
  CUDA_ARRAY_DESCRIPTOR shape{4, 0, CU_AD_FORMAT_SIGNED_INT16, 3}, described{};
  CUarray first = nullptr, second = nullptr;
  CHECK(cuArrayCreate(&first, &shape) == CUDA_ERROR_INVALID_VALUE);
  shape.NumChannels = 2;
  ok(cuArrayCreate(&first, &shape));
  ok(cuArrayCreate(&second, &shape));
  ok(cuArrayGetDescriptor(&described, first));
  CHECK((described.Width == 4 && described.Format == shape.Format && described.NumChannels == 2));

  Numbers texels{1, 2, 3, 4, 5};
  CHECK(cuMemcpyHtoA(first, 0, texels.data(), 20) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemcpyHtoA(first, 0, texels.data(), 16));
  ok(cuMemcpyHtoAAsync(second, 0, &texels[4], 4, stream));
  ok(cuMemcpyAtoA(second, 4, first, 8, 8));
  ok(cuMemcpyAtoD(values, first, 4, 4));
  ok(cuMemcpyDtoA(second, 12, values, 4));
  ok(cuMemcpyAtoHAsync(texels.data(), second, 0, 16, stream));
  ok(cuMemcpyAtoH(&texels[4], first, 0, 4));
  CHECK(texels == Numbers{5, 3, 4, 2, 1});
  ok(cuArrayDestroy(first));
}

TEST_CASE_FIXTURE(InContext, "textures and surfaces keep their descriptions") {
  CUDA_ARRAY3D_DESCRIPTOR shape{8, 4, 2, CU_AD_FORMAT_UNSIGNED_INT8, 4, CUDA_ARRAY3D_SURFACE_LDST}, described{};
  CUDA_RESOURCE_DESC resource{}, found{};
  ok(cuArray3DCreate(&resource.res.array.hArray, &shape));
  CUsurfObject surface = 0;
  ok(cuSurfObjectCreate(&surface, &resource));
  ok(cuSurfObjectGetResourceDesc(&found, surface));
  CHECK(found.res.array.hArray == resource.res.array.hArray);
  ok(cuSurfObjectDestroy(surface));

  CUmipmappedArray mipmap = nullptr;
  CUarray level = nullptr;
  ok(cuMipmappedArrayCreate(&mipmap, &shape, 2));
  ok(cuMipmappedArrayGetLevel(&level, mipmap, 1));
  ok(cuArray3DGetDescriptor(&described, level));
  CHECK((described.Width == 4 && described.Height == 2 && described.Depth == 1 && described.NumChannels == 4));
  ok(cuMipmappedArrayDestroy(mipmap));

  resource.resType = CU_RESOURCE_TYPE_PITCH2D;
  resource.res.pitch2D = {values, CU_AD_FORMAT_UNSIGNED_INT16, 2, 8, 4, 512};
  CUDA_TEXTURE_DESC sampling{}, kept{};
  sampling.addressMode[1] = CU_TR_ADDRESS_MODE_MIRROR;
  sampling.flags = CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES;
  CUtexObject texture = 0;
  ok(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  ok(cuTexObjectGetResourceDesc(&found, texture));
  ok(cuTexObjectGetTextureDesc(&kept, texture));
  CHECK((found.res.pitch2D.format == CU_AD_FORMAT_UNSIGNED_INT16 && found.res.pitch2D.pitchInBytes == 512));
  CHECK((kept.flags == sampling.flags && kept.addressMode[1] == CU_TR_ADDRESS_MODE_MIRROR));
  ok(cuTexObjectDestroy(texture));
}
