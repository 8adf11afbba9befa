// NVTX's results with no tool attached, and on AMD GPUs what reaches rocTX.
#include <doctest/doctest.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>

#include <nvtx3/nvtx3.hpp>
#include <string>
#include <utility>

// CUDA 13 has dropped it.
#if __has_include(<nvToolsExt.h>)
#include <nvToolsExt.h>
#endif

namespace {

#ifdef __HIP_PLATFORM_AMD__
constexpr bool has_roctx = true;
#else
constexpr bool has_roctx = false;
#endif

std::string received;
uint64_t next_id = 0;

void check_received(const char* expected) {
  CHECK(std::exchange(received, "") == (has_roctx ? expected : ""));
  next_id = 0;
}

nvtxEventAttributes_t event_of(nvtxMessageType_t type, nvtxMessageValue_t message) {
  nvtxEventAttributes_t event{};
  event.version = NVTX_VERSION;
  event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  event.colorType = NVTX_COLOR_ARGB;
  event.color = 0xff00ff00;
  event.messageType = type;
  event.message = message;
  return event;
}

struct Solver {
  static constexpr const char* name = "solver";
  static constexpr const char* message = "step";
  static constexpr uint32_t id = 7;
};

void always() { NVTX3_FUNC_RANGE(); }
void sometimes(bool is_marked) { NVTX3_FUNC_RANGE_IF_IN(Solver, is_marked); }

}  // namespace

extern "C" {
void roctxMarkA(const char* text) { received += std::string("!") + text; }
int roctxRangePushA(const char* text) { return (received += std::string("(") + text).size(); }
int roctxRangePop() { return (received += ")").size(); }
uint64_t roctxRangeStartA(const char* text) {
  received += std::string("[") + text;
  return next_id++;
}
void roctxRangeStop(uint64_t id) { received += "]" + std::to_string(id); }
}

TEST_CASE("marks and nested ranges") {
  const nvtxEventAttributes_t event = event_of(NVTX_MESSAGE_TYPE_ASCII, {"c"});
  const nvtxEventAttributes_t nameless = event_of(NVTX_MESSAGE_UNKNOWN, {});
  nvtxInitialize(nullptr);
  CHECK(nvtxRangePush("a") == NVTX_NO_PUSH_POP_TRACKING);
  CHECK(nvtxRangePushW(L"b\u00e9\u20ac\U0001f600") == NVTX_NO_PUSH_POP_TRACKING);
  CHECK(nvtxRangePushEx(&event) == NVTX_NO_PUSH_POP_TRACKING);
  nvtxMark("d");
  nvtxMarkW(L"e");
  nvtxMarkEx(&nameless);
  nvtxMarkA(nullptr);
  for (int i = 0; i < 3; ++i) CHECK(nvtxRangePop() == NVTX_NO_PUSH_POP_TRACKING);
  check_received("(a(b\u00e9\u20ac\U0001f600(c!d!e!!)))");
}

TEST_CASE("ranges that overlap") {
  const nvtxEventAttributes_t event = event_of(NVTX_MESSAGE_TYPE_ASCII, {"c"});
  const nvtxRangeId_t ids[] = {nvtxRangeStart("a"), nvtxRangeStartW(L"b"), nvtxRangeStartEx(&event)};
  for (const int i : {1, 0, 2}) {
    CHECK((ids[i] != 0) == has_roctx);
    nvtxRangeEnd(ids[i]);
  }
  nvtxRangeEnd(0);
  check_received("[a[b[c]1]0]2");
}

TEST_CASE("domains and registered strings") {
  const nvtxDomainHandle_t domain = nvtxDomainCreate("solver");
  CHECK(domain == nullptr);
  CHECK(nvtxDomainCreateW(L"solver") == nullptr);
  char text[] = "a";
  // They are never released.
  static const nvtxStringHandle_t strings[] = {nvtxDomainRegisterString(domain, text),
                                               nvtxDomainRegisterStringW(domain, L"b")};
  text[0] = 'x';
  for (const nvtxStringHandle_t string : strings) {
    CHECK((string != nullptr) == has_roctx);
    nvtxEventAttributes_t event = event_of(NVTX_MESSAGE_TYPE_REGISTERED, {});
    event.message.registered = string;
    CHECK(nvtxDomainRangePushEx(domain, &event) == NVTX_NO_PUSH_POP_TRACKING);
    nvtxDomainMarkEx(domain, &event);
    nvtxDomainRangeEnd(domain, nvtxDomainRangeStartEx(domain, &event));
    CHECK(nvtxDomainRangePop(domain) == NVTX_NO_PUSH_POP_TRACKING);
  }
  nvtxDomainDestroy(domain);
  check_received("(a!a[a]0)(b!b[b]1)");
}

TEST_CASE("names make no events") {
  nvtxNameCategory(1, "a"), nvtxNameCategoryW(1, L"a");
  nvtxDomainNameCategory(nullptr, 1, "a"), nvtxDomainNameCategoryW(nullptr, 1, L"a");
  nvtxNameOsThread(1, "a"), nvtxNameOsThreadW(1, L"a");
  nvtxNameCudaDevice(0, "a"), nvtxNameCudaDeviceW(0, L"a");
  nvtxNameCudaStream(nullptr, "a"), nvtxNameCudaStreamW(nullptr, L"a");
  nvtxNameCudaEvent(nullptr, "a"), nvtxNameCudaEventW(nullptr, L"a");
  nvtxNameCuDevice(0, "a"), nvtxNameCuDeviceW(0, L"a");
  nvtxNameCuStream(nullptr, "a"), nvtxNameCuStreamW(nullptr, L"a");
  nvtxNameCuEvent(nullptr, "a"), nvtxNameCuEventW(nullptr, L"a");
  nvtxResourceAttributes_t attributes{};
  attributes.version = NVTX_VERSION;
  attributes.size = NVTX_RESOURCE_ATTRIB_STRUCT_SIZE;
  attributes.identifierType = NVTX_RESOURCE_TYPE_CUDART_STREAM;
  CHECK(attributes.identifierType == 0x50001);
  const nvtxResourceHandle_t resource = nvtxDomainResourceCreate(nullptr, &attributes);
  CHECK(resource == nullptr);
  nvtxDomainResourceDestroy(resource);
  check_received("");
}

TEST_CASE("attributes in C++") {
  const nvtx3::event_attributes attributes{nvtx3::payload{2.5}, "first", nvtx3::rgb{1, 2, 3}, "second",
                                           nvtx3::named_category::get<Solver>()};
  const nvtxEventAttributes_t& event = *attributes.get();
  CHECK(event.version == 3);
  CHECK(event.size == 48);
  CHECK(event.category == 7);
  CHECK(event.color == 0xff010203);
  CHECK(event.payloadType == NVTX_PAYLOAD_TYPE_DOUBLE);
  CHECK(event.payload.dValue == 2.5);
  CHECK(event.message.ascii == std::string("first"));
  CHECK(nvtx3::color(nvtx3::argb{4, 3, 2, 1}).get_value() == 0x04030201);
  nvtx3::mark(attributes);
  check_received("!first");
}

TEST_CASE("ranges in C++") {
  {
    const std::string name = "a";
    const nvtx3::scoped_range outer{name};
    const nvtx3::scoped_range_in<Solver> inner{nvtx3::registered_string_in<Solver>::get<Solver>(), nvtx3::category{1}};
    nvtx3::mark_in<Solver>(L"b");
    always();
    sometimes(false);
    sometimes(true);
  }
  check_received("(a(step!b(always)(sometimes)))");
  {
    const nvtx3::range_handle range = nvtx3::start_range("a");
    CHECK(static_cast<bool>(range) == has_roctx);
    nvtx3::unique_range first{"b"};
    const nvtx3::unique_range moved = std::move(first);
    nvtx3::end_range(range);
  }
  check_received("[a[b]0]1");
}
