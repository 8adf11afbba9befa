// NVML's answers, against the runtime's.
#include <cuda_runtime.h>
#include <doctest/doctest.h>
#include <nvml.h>

#include <cstdio>
#include <string>

namespace {

// The runtime's first device.
struct FirstDevice {
  FirstDevice() {
    char address[32];
    REQUIRE(nvmlInit() == NVML_SUCCESS);
    REQUIRE(cudaGetDeviceProperties(&properties, 0) == cudaSuccess);
    REQUIRE(cudaDeviceGetPCIBusId(address, sizeof address, 0) == cudaSuccess);
    REQUIRE(nvmlDeviceGetHandleByPciBusId(address, &device) == NVML_SUCCESS);
  }
  ~FirstDevice() { nvmlShutdown(); }

  static unsigned attribute(cudaDeviceAttr which) {
    int value = 0;
    REQUIRE(cudaDeviceGetAttribute(&value, which, 0) == cudaSuccess);
    return value;
  }

  cudaDeviceProp properties{};
  nvmlDevice_t device = nullptr, found = nullptr;
  char text[NVML_DEVICE_NAME_V2_BUFFER_SIZE] = "";
  unsigned number = 0;
};

}  // namespace

TEST_CASE("initialisations are counted") {
  unsigned count = 0;
  int version = 0;
  CHECK(nvmlDeviceGetCount(&count) == NVML_ERROR_UNINITIALIZED);
  CHECK(nvmlSystemGetCudaDriverVersion(&version) == NVML_ERROR_UNINITIALIZED);
  CHECK(nvmlInit() == NVML_SUCCESS);
  CHECK(nvmlInitWithFlags(0) == NVML_SUCCESS);
  CHECK(nvmlShutdown() == NVML_SUCCESS);
  CHECK(nvmlDeviceGetCount(&count) == NVML_SUCCESS);
  CHECK(count >= 1);
  CHECK(nvmlShutdown() == NVML_SUCCESS);
  CHECK(nvmlShutdown() == NVML_ERROR_UNINITIALIZED);
  CHECK(nvmlErrorString(NVML_ERROR_UNINITIALIZED) == std::string("Uninitialized"));
  CHECK(nvmlErrorString(NVML_ERROR_NOT_SUPPORTED) == std::string("Not Supported"));
}

TEST_CASE_FIXTURE(FirstDevice, "versions") {
  int version = 0, of_runtime = 1;
  cudaDriverGetVersion(&of_runtime);
  CHECK(nvmlSystemGetCudaDriverVersion_v2(&version) == NVML_SUCCESS);
  CHECK(version == of_runtime);
  CHECK(nvmlSystemGetNVMLVersion(text, sizeof text) == NVML_SUCCESS);
  CHECK(std::stoi(text) == NVML_CUDA_DRIVER_VERSION_MAJOR(version));
  CHECK(nvmlSystemGetDriverVersion(text, sizeof text) == NVML_SUCCESS);
  CHECK(std::stoi(text) > 0);
}

TEST_CASE_FIXTURE(FirstDevice, "index, UUID and address lead to the same device") {
  CHECK(nvmlDeviceGetIndex(device, &number) == NVML_SUCCESS);
  CHECK(nvmlDeviceGetHandleByIndex(number, &found) == NVML_SUCCESS);
  CHECK(found == device);

  CHECK(nvmlDeviceGetUUID(device, text, sizeof text) == NVML_SUCCESS);
  CHECK(std::string(text).size() == 40);
  CHECK(std::stoi(text + 38, nullptr, 16) == static_cast<unsigned char>(properties.uuid.bytes[15]));
  for (const char* uuid : {text, text + 4}) {
    CHECK(nvmlDeviceGetHandleByUUID(uuid, &(found = nullptr)) == NVML_SUCCESS);
    CHECK(found == device);
  }

  nvmlPciInfo_t address{};
  CHECK(nvmlDeviceGetPciInfo(device, &address) == NVML_SUCCESS);
  std::snprintf(text, sizeof text, "%08X:%02X:%02X.0", properties.pciDomainID, properties.pciBusID,
                properties.pciDeviceID);
  CHECK(address.busId == std::string(text));
  CHECK(address.bus == attribute(cudaDevAttrPciBusId));
  for (const char* name : {address.busId, address.busIdLegacy, address.busIdLegacy + (address.domain == 0 ? 5 : 0)}) {
    CHECK(nvmlDeviceGetHandleByPciBusId(name, &(found = nullptr)) == NVML_SUCCESS);
    CHECK(found == device);
  }
}

TEST_CASE_FIXTURE(FirstDevice, "name, capability and mode") {
  CHECK(nvmlDeviceGetName(device, text, sizeof text) == NVML_SUCCESS);
  CHECK(text == std::string(properties.name).substr(0, 63));
  int major = -1, minor = -1;
  CHECK(nvmlDeviceGetCudaComputeCapability(device, &major, &minor) == NVML_SUCCESS);
  CHECK(major == properties.major);
  CHECK(minor == properties.minor);
  nvmlComputeMode_t mode = NVML_COMPUTEMODE_COUNT;
  CHECK(nvmlDeviceGetComputeMode(device, &mode) == NVML_SUCCESS);
  CHECK(mode == attribute(cudaDevAttrComputeMode));
}

TEST_CASE_FIXTURE(FirstDevice, "memory") {
  constexpr size_t bytes = 1 << 24;
  void* allocation = nullptr;
  REQUIRE(cudaMalloc(&allocation, bytes) == cudaSuccess);
  nvmlMemory_t memory{};
  CHECK(nvmlDeviceGetMemoryInfo(device, &memory) == NVML_SUCCESS);
  // NVIDIA's runtime leaves out what the driver reserves.
  CHECK(memory.total >= properties.totalGlobalMem);
  CHECK(memory.total < 1.1 * properties.totalGlobalMem);
  CHECK(memory.free + memory.used == memory.total);
  CHECK(memory.used >= bytes);
  nvmlMemory_v2_t newer{};
  CHECK(nvmlDeviceGetMemoryInfo_v2(device, &newer) != NVML_SUCCESS);
  newer.version = nvmlMemory_v2;
  CHECK(nvmlDeviceGetMemoryInfo_v2(device, &newer) == NVML_SUCCESS);
  CHECK(newer.total == memory.total);
  CHECK(newer.free + newer.used + newer.reserved == newer.total);
  cudaFree(allocation);
}

TEST_CASE_FIXTURE(FirstDevice, "clocks and the bus") {
  const auto check = [&](nvmlReturn_t result, unsigned expected) {
    CHECK(result == NVML_SUCCESS);
    CHECK(number == expected);
  };
  check(nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_SM, &number), attribute(cudaDevAttrClockRate) / 1000);
  check(nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_MEM, &number), attribute(cudaDevAttrMemoryClockRate) / 1000);
  check(nvmlDeviceGetMemoryBusWidth(device, &number), attribute(cudaDevAttrGlobalMemoryBusWidth));
  unsigned present[2] = {};
  CHECK(nvmlDeviceGetClockInfo(device, NVML_CLOCK_GRAPHICS, present) == NVML_SUCCESS);
  CHECK(nvmlDeviceGetClock(device, NVML_CLOCK_SM, NVML_CLOCK_ID_CURRENT, present + 1) == NVML_SUCCESS);
  for (const unsigned megahertz : present)
    CHECK((megahertz > 0 && megahertz <= attribute(cudaDevAttrClockRate) / 1000));
}

TEST_CASE_FIXTURE(FirstDevice, "readings are never invented") {
  const auto check = [&](auto reading, auto get, auto... selection) {
    const auto before = reading;
    const nvmlReturn_t result = get(device, selection..., &reading);
#ifdef AGAINST_NVIDIA
    // Which readings it has depends on the board. It crashes on a null device.
    CHECK((result == NVML_SUCCESS ? reading != before : result == NVML_ERROR_NOT_SUPPORTED));
#else
    CHECK(result == NVML_ERROR_NOT_SUPPORTED);
    CHECK(reading == before);
    CHECK(get(nullptr, selection..., &reading) == NVML_ERROR_INVALID_ARGUMENT);
#endif
  };
  check(~0U, nvmlDeviceGetPowerUsage);
  check(~0U, nvmlDeviceGetPowerManagementLimit);
  check(~0U, nvmlDeviceGetEnforcedPowerLimit);
  check(~0ULL, nvmlDeviceGetTotalEnergyConsumption);
  check(~0U, nvmlDeviceGetFanSpeed);
  check(NVML_PSTATE_UNKNOWN, nvmlDeviceGetPerformanceState);
  check(~0U, nvmlDeviceGetTemperature, NVML_TEMPERATURE_GPU);
  check(~0U, nvmlDeviceGetTemperatureThreshold, NVML_TEMPERATURE_THRESHOLD_SLOWDOWN);
  check(~0ULL, nvmlDeviceGetCurrentClocksEventReasons);
  check(~0ULL, nvmlDeviceGetCurrentClocksThrottleReasons);
  check(~0U, [](nvmlDevice_t of, unsigned* percent) {
    nvmlUtilization_t rates{*percent, 0};
    const nvmlReturn_t result = nvmlDeviceGetUtilizationRates(of, &rates);
    *percent = rates.gpu;
    return result;
  });
  check(~0U, [](nvmlDevice_t of, unsigned* count) {
    nvmlValueType_t type{};
    return nvmlDeviceGetSamples(of, NVML_GPU_UTILIZATION_SAMPLES, 0, &type, count, nullptr);
  });
  const nvmlReturn_t result = nvmlDeviceGetSerial(device, text, sizeof text);
  CHECK(result == (*text == '\0' ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS));
}

TEST_CASE_FIXTURE(FirstDevice, "bad arguments") {
  CHECK(nvmlDeviceGetCount(nullptr) == NVML_ERROR_INVALID_ARGUMENT);
  CHECK(nvmlDeviceGetHandleByIndex(9999, &found) == NVML_ERROR_INVALID_ARGUMENT);
  CHECK(nvmlDeviceGetHandleByUUID("x", &found) == NVML_ERROR_NOT_FOUND);
  CHECK(nvmlDeviceGetHandleByPciBusId("x", &found) == NVML_ERROR_INVALID_ARGUMENT);
  CHECK(nvmlDeviceGetHandleByPciBusId("00ff:fe:1f.0", &found) == NVML_ERROR_NOT_FOUND);
  CHECK(nvmlDeviceGetName(device, text, 2) == NVML_ERROR_INSUFFICIENT_SIZE);
  CHECK(nvmlDeviceGetName(device, nullptr, 20) == NVML_ERROR_INVALID_ARGUMENT);
  CHECK(nvmlDeviceGetName(nullptr, text, sizeof text) == NVML_ERROR_INVALID_ARGUMENT);
  CHECK(nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_COUNT, &number) == NVML_ERROR_INVALID_ARGUMENT);
  CHECK(nvmlDeviceGetPowerUsage(device, nullptr) == NVML_ERROR_INVALID_ARGUMENT);
  CHECK(cudaGetLastError() == cudaSuccess);
}
