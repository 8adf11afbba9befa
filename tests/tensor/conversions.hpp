// What the tests of narrow floats share: operands, the conversions of a format's classes, and a run on both sides.
#pragma once

#include <cuda_fp8.h>

#include <cstring>

#include "digest.hpp"

template <class To, class From>
__host__ __device__ To cast_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

// A NaN's payload differs between processors.
__host__ __device__ inline uint32_t word_of(float x) { return x != x ? ~0U : cast_bits<uint32_t>(x); }

// Each bfloat16 comes four times: as itself, as its two neighbours, and with other low bits.
struct Operands {
  __host__ __device__ explicit Operands(unsigned index) {
    const unsigned short top = index / 4;
    const int step = index % 4 == 3 ? static_cast<int>(index * 40503 % 65536) : static_cast<int>(index % 4) - 1;
    h = {top};
    b = {top};
    f = cast_bits<float>((static_cast<uint32_t>(top) << 16) + step);
    const float rough = cast_bits<float>(static_cast<uint32_t>(top) << 16);
    const uint64_t nan = uint64_t{top} << 48 | uint64_t{0x7ff8} << 48 | uint64_t{top} << 50;
    d = cast_bits<double>(rough != rough ? nan : cast_bits<uint64_t>(static_cast<double>(rough)) + step);
    l = static_cast<long long>(((index % 64 - 31ULL) << index / 64 % 64) + index / 4096 % 3 - 1);
  }

  __half_raw h;
  __nv_bfloat16_raw b;
  float f;
  double d;
  long long l;
};

// `Pair` and `Quad` are the integers that hold two and four numbers.
template <class One, class Two, class Four, class Pair = uint16_t, class Quad = uint32_t>
struct Classes {
  static_assert(alignof(Two) == sizeof(Pair) && alignof(Four) == sizeof(Quad));
  static constexpr unsigned count = 4 << 16, results = 5;

  __host__ __device__ static void run(unsigned index, uint32_t* out) {
    const Operands x(index), y(index * 7 % count);
    for (unsigned i = 0; i < results; ++i) out[i] = 0;
    const auto add = [&](unsigned place, auto... all) {
      ((out[place] = out[place] * 65599 + static_cast<uint32_t>(all) + (static_cast<uint64_t>(all) >> 32)), ...);
    };
    const __half2 halves(__half2_raw{x.h.x, y.h.x}), swapped(__half2_raw{y.h.x, x.h.x});
    const __nv_bfloat162 bfloats(__nv_bfloat162_raw{x.b.x, y.b.x}), others(__nv_bfloat162_raw{y.b.x, x.b.x});
    add(0, One(x.f).__x, One(x.d).__x, One(halves.x).__x, One(bfloats.x).__x);
    add(0, Two(float2{x.f, y.f}).__x, Two(double2{x.d, y.d}).__x, Two(halves).__x, Two(bfloats).__x);
    add(0, Four(float4{x.f, y.f, 1, -3}).__x, Four(double4_32a{x.d, 5, y.d, 0.25}).__x, Four(halves, swapped).__x,
        Four(bfloats, others).__x);
    add(1, One(x.l).__x, One(static_cast<unsigned long>(x.l)).__x, One(static_cast<int>(x.l)).__x,
        One(static_cast<unsigned>(x.l)).__x, One(static_cast<short>(x.l)).__x);

    const One one = cast_bits<One>(static_cast<unsigned char>(index));
    add(2, word_of(float(one)), word_of(static_cast<float>(double(one))), cast_bits<unsigned short>(__half(one)),
        cast_bits<unsigned short>(__nv_bfloat16(one)), bool(one));
    add(3, static_cast<signed char>(one), static_cast<unsigned char>(one), short(one), static_cast<unsigned short>(one),
        int(one), unsigned(one), long(one), static_cast<unsigned long long>(one));
    const Two two = cast_bits<Two>(static_cast<Pair>(x.h.x));
    const float2 pair(two);
    const float4 four(cast_bits<Four>(static_cast<Quad>(index * 40503)));
    add(4, word_of(pair.x), word_of(pair.y), cast_bits<uint32_t>(static_cast<__half2>(two)), word_of(four.x),
        word_of(four.y), word_of(four.z), word_of(four.w));
  }
};

template <class Case>
__global__ void evaluate(uint32_t* out) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  uint32_t results[Case::results];
  Case::run(index, results);
  for (unsigned i = 0; i < Case::results; ++i) out[i * Case::count + index] = results[i];
}

template <class Case>
void print_case(const std::string& name) {
  Words host(Case::count * Case::results);
  const DeviceWords out(host);
  evaluate<Case><<<Case::count / 128, 128>>>(out.get());
  for (unsigned index = 0; index < Case::count; ++index) {
    uint32_t results[Case::results];
    Case::run(index, results);
    for (unsigned i = 0; i < Case::results; ++i) host[i * Case::count + index] = results[i];
  }
  const auto print = [&](const char* side, const Words& all) {
    for (unsigned i = 0; i < Case::results; ++i) {
      const auto first = all.begin() + i * Case::count;
      print_digest(name + ' ' + std::to_string(i) + side, Words(first, first + Case::count));
    }
  };
  print(" on the host", host);
  print(" on the device", out.read());
}
