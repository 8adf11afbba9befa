// cuRAND's host API. The digests are of what an H100 gives.
#include <curand.h>

#include "arrays.hpp"
#include "box_muller.hpp"
#include "digest.hpp"

namespace {

constexpr curandRngType_t xorwow = CURAND_RNG_PSEUDO_XORWOW;
constexpr curandRngType_t mrg = CURAND_RNG_PSEUDO_MRG32K3A;
constexpr curandRngType_t philox = CURAND_RNG_PSEUDO_PHILOX4_32_10;

void succeed(curandStatus_t status) { REQUIRE(status == CURAND_STATUS_SUCCESS); }

class Generator {
 public:
  // MRG32k3a is quicker to seed in the legacy ordering.
  explicit Generator(curandRngType_t type, bool is_on_host = false,
                     curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_LEGACY)
      : is_on_host_(is_on_host) {
    succeed(is_on_host ? curandCreateGeneratorHost(&handle_, type) : curandCreateGenerator(&handle_, type));
    succeed(curandSetGeneratorOrdering(handle_, ordering));
    succeed(curandSetPseudoRandomGeneratorSeed(handle_, 42));
  }
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  ~Generator() { CHECK(curandDestroyGenerator(handle_) == CURAND_STATUS_SUCCESS); }

  operator curandGenerator_t() const { return handle_; }

  template <class T, class... Parameters>
  std::vector<T> draw(curandStatus_t (*generate)(curandGenerator_t, T*, size_t, Parameters...), size_t count,
                      std::common_type_t<Parameters>... parameters) const {
    constexpr size_t margin = 4;
    const T guard = 123456789;
    std::vector<T> values(count + 2 * margin, guard);
    if (is_on_host_) {
      succeed(generate(handle_, values.data() + margin, count, parameters...));
    } else {
      const DeviceArray<T> array(values);
      succeed(generate(handle_, array + margin, count, parameters...));
      values = array.read();
    }
    CHECK(values[margin - 1] == guard);
    CHECK(values[margin + count] == guard);
    return {values.begin() + margin, values.end() - margin};
  }

 private:
  curandGenerator_t handle_ = nullptr;
  bool is_on_host_;
};

// Calls of odd lengths and of every kind, which go round the generator's `ring` of values and leave its states uneven.
uint32_t digest_of_mixed_calls(const Generator& generator, size_t ring) {
  Digest digest;
  digest.add(generator.draw(curandGenerate, 5));
  digest.add(generator.draw(curandGenerateUniformDouble, 1001));
  generator.draw(curandGenerateNormal, 6, 0, 1);
  digest.add(generator.draw(curandGenerateUniform, 1));
  generator.draw(curandGenerateLogNormalDouble, 10, 0, 1);
  generator.draw(curandGeneratePoisson, 7, 3000);
  digest.add(generator.draw(curandGeneratePoisson, 33, 7.5));
  // The seed that it has changes nothing.
  succeed(curandSetPseudoRandomGeneratorSeed(generator, 42));
  digest.add(generator.draw(curandGenerate, ring + 7));
  // A new one keeps the offset that the calls have reached.
  succeed(curandSetPseudoRandomGeneratorSeed(generator, 0xfedcba9876543210));
  digest.add(generator.draw(curandGenerateUniform, 99));
  return digest.value;
}

template <class Real, class Uniform, class Normal>
void check_normals(curandRngType_t type, bool is_on_host, Uniform uniform, Normal normal, Normal log_normal) {
  constexpr size_t count = 500;
  // A pair takes both its uniform numbers from one state. Only Philox puts those side by side.
  const size_t apart = type == philox ? 1 : 4096;
  const auto uniforms = Generator(type, is_on_host).draw(uniform, apart + count);
  const auto normals = Generator(type, is_on_host).draw(normal, count, 3, 2);
  const auto log_normals = Generator(type, is_on_host).draw(log_normal, count, -1, 0.5);
  size_t wrong = 0;
  for (size_t i = 0; i < count; ++i) {
    const size_t first = type == philox ? i / 2 * 2 : i / 2;
    const double standard = box_muller(uniforms[first], uniforms[first + apart], i % 2 == 1);
    if (!is_close<Real>(normals[i], 3 + 2 * standard)) ++wrong;
    if (!is_close<Real>(log_normals[i], std::exp(-1 + standard / 2))) ++wrong;
  }
  CHECK(wrong == 0);
}

}  // namespace

TEST_CASE("a generator that nothing has been set for gives NVIDIA's first numbers") {
  curandGenerator_t generator = nullptr;
  succeed(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  const DeviceArray<float> output(3);
  succeed(curandGenerateUniform(generator, output, 3));
  succeed(curandDestroyGenerator(generator));
  CHECK(digest_of(output.read()) == 0x1e8b5c8f);
}

TEST_CASE("successive calls give NVIDIA's numbers in each ordering") {
  struct Case {
    curandRngType_t type;
    curandOrdering_t ordering;
    size_t ring;
    uint32_t digest;
  };
  for (const Case& one : {Case{xorwow, CURAND_ORDERING_PSEUDO_DEFAULT, 4096, 0x14dbb0ba},
                          Case{xorwow, CURAND_ORDERING_PSEUDO_SEEDED, 4096, 0x0cfecc5f},
                          Case{mrg, CURAND_ORDERING_PSEUDO_BEST, 81920, 0x7bf462f9},
                          Case{mrg, CURAND_ORDERING_PSEUDO_LEGACY, 4096, 0xb9fcd771},
                          Case{philox, CURAND_ORDERING_PSEUDO_DEFAULT, 262144, 0x48cc2036}}) {
    CAPTURE(one.type);
    CAPTURE(one.ordering);
    for (const bool is_on_host : {false, true}) {
      CHECK(digest_of_mixed_calls(Generator(one.type, is_on_host, one.ordering), one.ring) == one.digest);
    }
  }
}

TEST_CASE("an offset skips as many numbers as a call would") {
  Digest far;
  for (const curandRngType_t type : {xorwow, mrg, philox}) {
    const Generator generator(type);
    const auto whole = generator.draw(curandGenerate, 9000);
    succeed(curandSetGeneratorOffset(generator, 4099));
    succeed(curandGenerateSeeds(generator));
    CHECK(generator.draw(curandGenerate, 9000 - 4099) == std::vector<unsigned>(whole.begin() + 4099, whole.end()));
    succeed(curandSetGeneratorOffset(generator, 0x123456789abcdef1));
    far.add(generator.draw(curandGenerateUniformDouble, 101));
    // Seeding again evens out the states.
    succeed(curandGenerateSeeds(generator));
    far.add(generator.draw(curandGenerate, 4200));
  }
  CHECK(far.value == 0x4fbf9b8e);
}

TEST_CASE("normal numbers are made of the uniform ones") {
  for (const curandRngType_t type : {xorwow, mrg, philox}) {
    CAPTURE(type);
    for (const bool is_on_host : {false, true}) {
      check_normals<float>(type, is_on_host, curandGenerateUniform, curandGenerateNormal, curandGenerateLogNormal);
      check_normals<double>(type, is_on_host, curandGenerateUniformDouble, curandGenerateNormalDouble,
                            curandGenerateLogNormalDouble);
    }
  }
}

TEST_CASE("Philox can stop within a pair of normal numbers") {
  const auto whole = Generator(philox).draw(curandGenerateNormal, 8, 0, 1);
  const Generator generator(philox);
  CHECK(generator.draw(curandGenerateNormal, 3, 0, 1).back() == whole[2]);
  CHECK(generator.draw(curandGenerateNormal, 5, 0, 1) == std::vector<float>(whole.begin() + 3, whole.end()));
}

TEST_CASE("Poisson counts are NVIDIA's") {
  Digest digest;
  for (const curandRngType_t type : {xorwow, mrg, philox}) {
    const Generator generator(type);
    for (const double lambda : {1e-3, 1.0, 10.5, 333.3, 1000.0, 1999.9}) {
      digest.add(generator.draw(curandGeneratePoisson, 3001, lambda));
    }
    // These round normal numbers, so the last bits of a sine may change a count by 1.
    for (const double lambda : {2000.0, 400000.0}) {
      const auto counts = Generator(type).draw(curandGeneratePoisson, 8192, lambda);
      const auto normals = Generator(type).draw(curandGenerateNormal, 8192, 0, 1);
      size_t wrong = 0;
      for (size_t i = 0; i < counts.size(); ++i) {
        const double normal = normals[type == philox ? i : i % 4096 * 2 + i / 4096];
        if (!(std::abs(counts[i] - lambda - std::sqrt(lambda) * normal) < 0.51)) ++wrong;
      }
      CHECK(wrong == 0);
    }
  }
  CHECK(digest.value == 0x72fb317b);
}

TEST_CASE("a call is ordered in its stream") {
  constexpr size_t count = 5000;
  const auto expected = Generator(xorwow).draw(curandGenerate, 2 * count);
  const Generator generator(xorwow);
  const DeviceArray<unsigned> output(count), copy(2 * count);
  for (const size_t start : {size_t{0}, count}) {
    cudaStream_t stream = nullptr;
    REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
    succeed(curandSetStream(generator, stream));
    REQUIRE(cudaMemsetAsync(output, 0, count * sizeof(unsigned), stream) == cudaSuccess);
    succeed(curandGenerate(generator, output, count));
    REQUIRE(cudaMemcpyAsync(copy + start, output, count * sizeof(unsigned), cudaMemcpyDefault, stream) == cudaSuccess);
    REQUIRE(cudaStreamSynchronize(stream) == cudaSuccess);
    succeed(curandSetStream(generator, nullptr));
    REQUIRE(cudaStreamDestroy(stream) == cudaSuccess);
  }
  CHECK(copy.read() == expected);
}

TEST_CASE("bad arguments get NVIDIA's statuses, and leave the generator as it was") {
  const Generator generator(mrg);
  const DeviceArray<unsigned> words(4);
  const DeviceArray<float> floats(4);
  const DeviceArray<double> doubles(4);
  succeed(curandGenerate(generator, nullptr, 0));
  succeed(curandGeneratePoisson(generator, words, 0, -1));
  CHECK(curandGenerateNormal(generator, floats, 3, 0, 1) == CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  CHECK(curandGenerateLogNormalDouble(generator, doubles, 1, 0, 1) == CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  CHECK(curandGenerateLongLong(generator, nullptr, 2) == CURAND_STATUS_TYPE_ERROR);
  CHECK(curandSetQuasiRandomGeneratorDimensions(generator, 1) == CURAND_STATUS_TYPE_ERROR);
  CHECK(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_SEEDED) == CURAND_STATUS_OUT_OF_RANGE);
  CHECK(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT) == CURAND_STATUS_OUT_OF_RANGE);
  curandDiscreteDistribution_t distribution = nullptr;
  for (const double lambda : {-1.0, 0.0, 400001.0}) {
    CHECK(curandGeneratePoisson(generator, words, 4, lambda) == CURAND_STATUS_OUT_OF_RANGE);
    CHECK(curandCreatePoissonDistribution(lambda, &distribution) == CURAND_STATUS_OUT_OF_RANGE);
  }
  CHECK(generator.draw(curandGenerate, 4) == Generator(mrg).draw(curandGenerate, 4));

  succeed(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DYNAMIC));
  CHECK(curandSetGeneratorOrdering(Generator(mrg, true), CURAND_ORDERING_PSEUDO_DYNAMIC) == CURAND_STATUS_OUT_OF_RANGE);
  curandGenerator_t none = nullptr;
  CHECK(curandCreateGenerator(&none, static_cast<curandRngType_t>(5)) == CURAND_STATUS_TYPE_ERROR);
  for (const curandStatus_t status :
       {curandCreateGenerator(nullptr, xorwow), curandDestroyGenerator(nullptr), curandSetStream(nullptr, nullptr),
        curandSetPseudoRandomGeneratorSeed(nullptr, 1), curandSetGeneratorOffset(nullptr, 1),
        curandSetGeneratorOrdering(nullptr, CURAND_ORDERING_PSEUDO_BEST), curandGenerateSeeds(nullptr),
        curandGenerate(nullptr, words, 1), curandGenerateNormal(nullptr, floats, 1, 0, 1),
        curandGeneratePoisson(nullptr, words, 1, -1), curandGenerateLongLong(nullptr, nullptr, 1),
        curandCreatePoissonDistribution(1, nullptr), curandDestroyDistribution(nullptr)}) {
    CHECK(status == CURAND_STATUS_NOT_INITIALIZED);
  }
}

#ifndef WITH_NVIDIAS_LIBRARY
TEST_CASE("other generators are refused, and so is what NVIDIA's library does not survive") {
  curandGenerator_t none = nullptr;
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_QUASI_SOBOL32}) {
    CHECK(curandCreateGenerator(&none, type) == CURAND_STATUS_TYPE_ERROR);
    CHECK(curandCreateGeneratorHost(&none, type) == CURAND_STATUS_TYPE_ERROR);
  }
  const DeviceArray<unsigned> words(4);
  CHECK(curandGenerate(Generator(philox), words, SIZE_MAX) == CURAND_STATUS_OUT_OF_RANGE);
  CHECK(curandGenerate(Generator(philox, true), nullptr, 1) == CURAND_STATUS_OUT_OF_RANGE);
  CHECK(curandGeneratePoisson(Generator(philox), words, 4, NAN) == CURAND_STATUS_OUT_OF_RANGE);
  CHECK(curandGetVersion(nullptr) == CURAND_STATUS_NOT_INITIALIZED);
}
#endif

TEST_CASE("the version agrees with its parts") {
  int version = 0, major = 0, minor = 0, patch = 0;
  succeed(curandGetVersion(&version));
  succeed(curandGetProperty(MAJOR_VERSION, &major));
  succeed(curandGetProperty(MINOR_VERSION, &minor));
  succeed(curandGetProperty(PATCH_LEVEL, &patch));
  CHECK(major == CURAND_VER_MAJOR);
  CHECK(version == major * 1000 + minor * 100 + patch);
  CHECK(curandGetProperty(static_cast<libraryPropertyType>(3), &major) == CURAND_STATUS_OUT_OF_RANGE);
}
