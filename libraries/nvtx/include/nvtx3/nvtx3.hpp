// NVTX's interface for C++. CUB marks its algorithms with it.
#pragma once

#include <nvtx3/nvToolsExt.h>

// CCCL carries a copy of NVIDIA's header. Whichever comes first defines this name, and stands for both.
#ifndef NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_CPP_DEFINITIONS_V1_0

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

namespace nvtx3 {
inline namespace v1 {

// A program names a domain by a type with a static member `name`. Here all are the global one.
class domain {
 public:
  struct global {};

  domain(const domain&) = delete;
  domain& operator=(const domain&) = delete;

  template <class Domain = global>
  static const domain& get() noexcept {
    static const domain only;
    return only;
  }
  operator nvtxDomainHandle_t() const noexcept { return nullptr; }

 private:
  constexpr domain() noexcept {}
};

struct rgb {
  using component_type = uint8_t;
  constexpr rgb(uint8_t r, uint8_t g, uint8_t b) noexcept : red(r), green(g), blue(b) {}
  uint8_t red, green, blue;
};

struct argb final : rgb {
  constexpr argb(uint8_t a, uint8_t r, uint8_t g, uint8_t b) noexcept : rgb(r, g, b), alpha(a) {}
  uint8_t alpha;
};

class color {
 public:
  using value_type = uint32_t;
  constexpr explicit color(uint32_t value) noexcept : value_(value) {}
  constexpr color(argb c) noexcept : value_(((c.alpha * 256U + c.red) * 256 + c.green) * 256 + c.blue) {}
  constexpr color(rgb c) noexcept : color(argb(255, c.red, c.green, c.blue)) {}
  constexpr uint32_t get_value() const noexcept { return value_; }
  constexpr nvtxColorType_t get_type() const noexcept { return NVTX_COLOR_ARGB; }

 private:
  uint32_t value_;
};

class category {
 public:
  using id_type = uint32_t;
  constexpr explicit category(uint32_t id) noexcept : id_(id) {}
  constexpr uint32_t get_id() const noexcept { return id_; }

 private:
  uint32_t id_;
};

template <class Domain = domain::global>
class named_category_in final : public category {
 public:
  named_category_in(uint32_t id, const char*) noexcept : category(id) {}
  named_category_in(uint32_t id, const wchar_t*) noexcept : category(id) {}

  template <class Category>
  static const named_category_in& get() noexcept {
    static const named_category_in only(Category::id, Category::name);
    return only;
  }
};
using named_category = named_category_in<>;

template <class Domain = domain::global>
class registered_string_in {
 public:
  explicit registered_string_in(const char* text) noexcept : handle_(nvtxDomainRegisterStringA(nullptr, text)) {}
  explicit registered_string_in(const wchar_t* text) noexcept : handle_(nvtxDomainRegisterStringW(nullptr, text)) {}
  template <class Letter>
  explicit registered_string_in(const std::basic_string<Letter>& text) noexcept : registered_string_in(text.c_str()) {}

  template <class Message>
  static const registered_string_in& get() noexcept {
    static const registered_string_in only(Message::message);
    return only;
  }
  nvtxStringHandle_t get_handle() const noexcept { return handle_; }

 private:
  nvtxStringHandle_t handle_;
};
using registered_string = registered_string_in<>;

// It does not own its text.
class message {
 public:
  using value_type = nvtxMessageValue_t;
  constexpr message(nvtxMessageType_t type, value_type value) noexcept : type_(type), value_(value) {}
  constexpr message(const char* text) noexcept : message(NVTX_MESSAGE_TYPE_ASCII, value_type{text}) {}
  message(const wchar_t* text) noexcept : type_(NVTX_MESSAGE_TYPE_UNICODE) { value_.unicode = text; }
  message(nvtxStringHandle_t handle) noexcept : type_(NVTX_MESSAGE_TYPE_REGISTERED) { value_.registered = handle; }
  template <class Letter>
  message(const std::basic_string<Letter>& text) noexcept : message(text.c_str()) {}
  template <class Letter>
  message(std::basic_string<Letter>&&) = delete;
  template <class Domain>
  message(const registered_string_in<Domain>& text) noexcept : message(text.get_handle()) {}

  constexpr value_type get_value() const noexcept { return value_; }
  constexpr nvtxMessageType_t get_type() const noexcept { return type_; }

 private:
  nvtxMessageType_t type_;
  value_type value_{};
};

class payload {
 public:
  using value_type = nvtxEventAttributes_t::payload_t;
  constexpr payload(nvtxPayloadType_t type, value_type value) noexcept : type_(type), value_(value) {}
  explicit payload(uint64_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_UNSIGNED_INT64) { value_.ullValue = value; }
  explicit payload(int64_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_INT64) { value_.llValue = value; }
  explicit payload(double value) noexcept : type_(NVTX_PAYLOAD_TYPE_DOUBLE) { value_.dValue = value; }
  explicit payload(uint32_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_UNSIGNED_INT32) { value_.uiValue = value; }
  explicit payload(int32_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_INT32) { value_.iValue = value; }
  explicit payload(float value) noexcept : type_(NVTX_PAYLOAD_TYPE_FLOAT) { value_.fValue = value; }

  constexpr value_type get_value() const noexcept { return value_; }
  constexpr nvtxPayloadType_t get_type() const noexcept { return type_; }

 private:
  nvtxPayloadType_t type_;
  value_type value_{};
};

// Takes a message, a colour, a category and a payload, in any order. Of two of one kind, the first counts.
class event_attributes {
 public:
  using value_type = nvtxEventAttributes_t;
  constexpr event_attributes() noexcept : event_{NVTX_VERSION, sizeof(value_type), 0, 0, 0, 0, 0, {}, 0, {}} {}
  template <class First, class... Rest>
  explicit event_attributes(const First& first, const Rest&... rest) noexcept : event_attributes(rest...) {
    take(first);
  }
  constexpr const value_type* get() const noexcept { return &event_; }

 private:
  void take(const category& given) { event_.category = given.get_id(); }
  void take(const color& given) {
    event_.colorType = given.get_type();
    event_.color = given.get_value();
  }
  void take(const payload& given) {
    event_.payloadType = given.get_type();
    event_.payload = given.get_value();
  }
  void take(const message& given) {
    event_.messageType = given.get_type();
    event_.message = given.get_value();
  }

  value_type event_;
};

template <class Domain = domain::global, class... Attributes>
void mark_in(const Attributes&... attributes) noexcept {
  nvtxMarkEx(event_attributes(attributes...).get());
}

template <class... Attributes>
void mark(const Attributes&... attributes) noexcept {
  mark_in(attributes...);
}

template <class Domain = domain::global>
class __attribute__((unused)) scoped_range_in {
 public:
  template <class... Attributes>
  explicit scoped_range_in(const Attributes&... attributes) noexcept {
    nvtxRangePushEx(event_attributes(attributes...).get());
  }
  scoped_range_in(const scoped_range_in&) = delete;
  scoped_range_in& operator=(const scoped_range_in&) = delete;
  ~scoped_range_in() { nvtxRangePop(); }
};
using scoped_range = scoped_range_in<>;

class range_handle {
 public:
  using value_type = nvtxRangeId_t;
  constexpr range_handle(std::nullptr_t = nullptr) noexcept : id_(0) {}
  constexpr explicit range_handle(nvtxRangeId_t id) noexcept : id_(id) {}
  constexpr explicit operator bool() const noexcept { return id_ != 0; }
  constexpr nvtxRangeId_t get_value() const noexcept { return id_; }
  friend constexpr bool operator==(range_handle a, range_handle b) noexcept { return a.id_ == b.id_; }
  friend constexpr bool operator!=(range_handle a, range_handle b) noexcept { return a.id_ != b.id_; }

 private:
  nvtxRangeId_t id_;
};

template <class Domain = domain::global, class... Attributes>
range_handle start_range_in(const Attributes&... attributes) noexcept {
  return range_handle(nvtxRangeStartEx(event_attributes(attributes...).get()));
}

template <class... Attributes>
range_handle start_range(const Attributes&... attributes) noexcept {
  return start_range_in(attributes...);
}

template <class Domain = domain::global>
void end_range_in(range_handle range) noexcept {
  nvtxRangeEnd(range.get_value());
}

inline void end_range(range_handle range) noexcept { end_range_in(range); }

// It can be moved, also to another thread.
template <class Domain = domain::global>
class unique_range_in {
 public:
  template <class... Attributes>
  explicit unique_range_in(const Attributes&... attributes) noexcept : range_(start_range(attributes...)) {}

 private:
  struct End {
    using pointer = range_handle;
    void operator()(range_handle range) const noexcept { end_range(range); }
  };

  std::unique_ptr<range_handle, End> range_;
};
using unique_range = unique_range_in<>;

}  // namespace v1
}  // namespace nvtx3

// A range with the function's name, which lasts to the end of the block.
#define NVTX3_V1_FUNC_RANGE_IF_IN(Domain, condition)                                           \
  const ::std::unique_ptr<const ::nvtx3::v1::scoped_range_in<Domain>> lockstep_function_range( \
      (condition) ? new ::nvtx3::v1::scoped_range_in<Domain>(__func__) : nullptr);
#define NVTX3_V1_FUNC_RANGE_IN(Domain) const ::nvtx3::v1::scoped_range_in<Domain> lockstep_function_range(__func__);
#define NVTX3_V1_FUNC_RANGE_IF(condition) NVTX3_V1_FUNC_RANGE_IF_IN(::nvtx3::v1::domain::global, condition)
#define NVTX3_V1_FUNC_RANGE() NVTX3_V1_FUNC_RANGE_IN(::nvtx3::v1::domain::global)
#define NVTX3_FUNC_RANGE NVTX3_V1_FUNC_RANGE
#define NVTX3_FUNC_RANGE_IF NVTX3_V1_FUNC_RANGE_IF
#define NVTX3_FUNC_RANGE_IN NVTX3_V1_FUNC_RANGE_IN
#define NVTX3_FUNC_RANGE_IF_IN NVTX3_V1_FUNC_RANGE_IF_IN

#endif
