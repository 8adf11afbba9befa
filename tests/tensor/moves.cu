// ldmatrix, stmatrix and movmatrix, and the conversions to and from the tensor cores' formats.
#include <mma.h>

#include "digest.hpp"

constexpr unsigned warps = 2, tile_words = 256;

#define REGISTERS_x1 "{%0}"
#define REGISTERS_x2 "{%0, %1}"
#define REGISTERS_x4 "{%0, %1, %2, %3}"
#define OPERANDS "+r"(x[0]), "+r"(x[1]), "+r"(x[2]), "+r"(x[3]) : "r"(offset), "l"(row) : "memory"
#define FORMS(X)             \
  X(x1, "", ".shared", "%4") \
  X(x2, "", ".shared", "%4") \
  X(x4, "", ".shared", "%4") \
  X(x4, "", "", "%5")        \
  X(x1, ".trans", ".shared", "%4") X(x2, ".trans", "", "%5") X(x4, ".trans", ".shared::cta", "%4 + 16")

// The rows lie out of order. The last forms of each kind store.
__global__ void move(int form, const uint32_t* in, uint32_t* out) {
  __shared__ __align__(16) uint32_t tiles[warps][tile_words];
  const unsigned lane = threadIdx.x % 32;
  uint32_t* tile = tiles[threadIdx.x / 32];
  in += 2 * tile_words * (threadIdx.x / 32), out += 2 * tile_words * (threadIdx.x / 32);
  for (unsigned i = lane; i < tile_words; i += 32) tile[i] = in[i];
  uint32_t x[4];
  for (unsigned i = 0; i < 4; ++i) x[i] = in[tile_words + 32 * i + lane];
  uint32_t* row = tile + lane * 23 % 61 * 4;
  const auto offset = static_cast<unsigned>(__cvta_generic_to_shared(row));
  __syncwarp();
#define LOAD(count, order, space, address)                                                                     \
  if (form-- == 0)                                                                                             \
    asm volatile("ldmatrix.sync.aligned.m8n8." #count order space ".b16 " REGISTERS_##count ", [" address "];" \
                 : OPERANDS);
#define STORE(count, order, space, address)                                                                    \
  if (form-- == 0)                                                                                             \
    asm volatile("stmatrix.sync.aligned.m8n8." #count order space ".b16 [" address "], " REGISTERS_##count ";" \
                 : OPERANDS);
  FORMS(LOAD)
  FORMS(STORE)
  if (form == 0) asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : OPERANDS);
  __syncwarp();
  for (unsigned i = lane; i < tile_words; i += 32) out[i] = tile[i];
  for (unsigned i = 0; i < 4; ++i) out[tile_words + 32 * i + lane] = x[i];
}

// clang-format off
#define CONVERSIONS(FROM_FLOATS, FROM_HALVES, TO_HALVES)                                         \
  FROM_FLOATS("cvt.rn.satfinite.e4m3x2.f32") FROM_FLOATS("cvt.rn.satfinite.relu.e4m3x2.f32")     \
  FROM_FLOATS("cvt.rn.satfinite.e5m2x2.f32") FROM_FLOATS("cvt.rn.satfinite.relu.e5m2x2.f32")     \
  FROM_HALVES("cvt.rn.satfinite.e4m3x2.f16x2") FROM_HALVES("cvt.rn.satfinite.relu.e4m3x2.f16x2") \
  FROM_HALVES("cvt.rn.satfinite.e5m2x2.f16x2") FROM_HALVES("cvt.rn.satfinite.relu.e5m2x2.f16x2") \
  TO_HALVES("cvt.rn.f16x2.e4m3x2") TO_HALVES("cvt.rn.relu.f16x2.e4m3x2")                         \
  TO_HALVES("cvt.rn.f16x2.e5m2x2") TO_HALVES("cvt.rn.relu.f16x2.e5m2x2")
// clang-format on

constexpr unsigned patterns = 1 << 16;

// The operands are every pattern of 16 bits, and floats that begin with those or lie just beside them.
__global__ void convert(uint32_t* out) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned short bits = index;
  const float exact = __uint_as_float(index << 16), beside = __uint_as_float((index << 16) + (index % 3 == 0 ? 1 : -1));
  const unsigned halves = index << 16 | (index * 7 & 0xffff);
  unsigned short narrow = 0;
  out += index;
#define FROM_FLOATS(text)                                            \
  asm(text " %0, %1, %2;" : "=h"(narrow) : "f"(exact), "f"(beside)); \
  *out = narrow, out += patterns;
#define FROM_HALVES(text)                            \
  asm(text " %0, %1;" : "=h"(narrow) : "r"(halves)); \
  *out = narrow, out += patterns;
#define TO_HALVES(text)                          \
  asm(text " %0, %1;" : "=r"(*out) : "h"(bits)); \
  out += patterns;
  CONVERSIONS(FROM_FLOATS, FROM_HALVES, TO_HALVES)
  const unsigned ends[] = {0, 1, 0xfff, 0x1000, 0x1001, 0x3000, 0xf000, 0xffff};
  *out = __float_as_uint(
      nvcuda::wmma::__float_to_tf32(__uint_as_float((index / 8 * 8 + index / 8 % 2 * 7) << 16 | ends[index % 8])));
}

int main() {
#define LOAD_NAME(count, order, space, address) "ldmatrix.sync.aligned.m8n8." #count order space ".b16",
#define STORE_NAME(count, order, space, address) "stmatrix.sync.aligned.m8n8." #count order space ".b16",
  Random random;
  Words words(2 * warps * tile_words);
  for (uint32_t& word : words) word = random.next();
  const DeviceWords in(words), moved(words);
  int form = 0;
  for (const char* name : {FORMS(LOAD_NAME) FORMS(STORE_NAME) "movmatrix.sync.aligned.m8n8.trans.b16"}) {
    move<<<1, 32 * warps>>>(form++, in.get(), moved.get());
    print_digest(name, moved.read());
  }

#define NAME(text) text,
  const std::vector<const char*> names = {CONVERSIONS(NAME, NAME, NAME) "__float_to_tf32"};
  const DeviceWords converted(Words(names.size() * patterns));
  convert<<<patterns / 128, 128>>>(converted.get());
  words = converted.read();
  for (size_t i = 0; i < names.size(); ++i) {
    print_digest(names[i], Words(words.begin() + i * patterns, words.begin() + (i + 1) * patterns));
  }
}
