// NVTX's interface for C. Its functions return what NVIDIA's do when no tool is attached. docs/support.md lists them.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st nvtxDomainRegistration, *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st nvtxStringRegistration, *nvtxStringHandle_t;
typedef struct nvtxResourceHandle* nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

#define NVTX_RESOURCE_MAKE_TYPE(kind, index) (NVTX_RESOURCE_CLASS_##kind << 16 | (index))
#define NVTX_RESOURCE_CLASS_GENERIC 1

typedef enum nvtxResourceGenericType_t {
  NVTX_RESOURCE_TYPE_UNKNOWN,
  NVTX_RESOURCE_TYPE_GENERIC_POINTER = NVTX_RESOURCE_MAKE_TYPE(GENERIC, 1),
  NVTX_RESOURCE_TYPE_GENERIC_HANDLE,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX
} nvtxResourceGenericType_t;

typedef struct nvtxResourceAttributes_v0 {
  uint16_t version, size;
  int32_t identifierType;
  union identifier_t {
    const void* pValue;
    uint64_t ullValue;
  } identifier;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxResourceAttributes_v0, nvtxResourceAttributes_t;
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))

// C has no nullptr.
// NOLINTBEGIN(modernize-use-nullptr)
enum { LOCKSTEP_NVTX_MARK, LOCKSTEP_NVTX_PUSH, LOCKSTEP_NVTX_START };
#include <lockstep/nvtx/events.h>

// Marks.
static __inline__ void nvtxMarkA(const char* text) { lockstep_nvtx_begin(LOCKSTEP_NVTX_MARK, text, NULL); }
static __inline__ void nvtxMarkW(const wchar_t* text) { lockstep_nvtx_begin(LOCKSTEP_NVTX_MARK, NULL, text); }
static __inline__ void nvtxMarkEx(const nvtxEventAttributes_t* event) {
  lockstep_nvtx_begin_event(LOCKSTEP_NVTX_MARK, event);
}

// Ranges that nest on a thread.
static __inline__ int nvtxRangePushA(const char* text) {
  lockstep_nvtx_begin(LOCKSTEP_NVTX_PUSH, text, NULL);
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxRangePushW(const wchar_t* text) {
  lockstep_nvtx_begin(LOCKSTEP_NVTX_PUSH, NULL, text);
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxRangePushEx(const nvtxEventAttributes_t* event) {
  lockstep_nvtx_begin_event(LOCKSTEP_NVTX_PUSH, event);
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxRangePop(void) {
  lockstep_nvtx_pop();
  return NVTX_NO_PUSH_POP_TRACKING;
}

// Ranges that may overlap, and end on another thread.
static __inline__ nvtxRangeId_t nvtxRangeStartA(const char* text) {
  return lockstep_nvtx_begin(LOCKSTEP_NVTX_START, text, NULL);
}
static __inline__ nvtxRangeId_t nvtxRangeStartW(const wchar_t* text) {
  return lockstep_nvtx_begin(LOCKSTEP_NVTX_START, NULL, text);
}
static __inline__ nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) {
  return lockstep_nvtx_begin_event(LOCKSTEP_NVTX_START, event);
}
static __inline__ void nvtxRangeEnd(nvtxRangeId_t id) { lockstep_nvtx_end(id); }

// Nothing that receives the events knows domains, so all are the global one.
#define LOCKSTEP_NVTX_DOMAIN nvtxDomainHandle_t domain __attribute__((unused))
static __inline__ nvtxDomainHandle_t nvtxDomainCreateA(const char* name __attribute__((unused))) { return NULL; }
static __inline__ nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t* name __attribute__((unused))) { return NULL; }
static __inline__ void nvtxDomainDestroy(LOCKSTEP_NVTX_DOMAIN) {}
static __inline__ void nvtxDomainMarkEx(LOCKSTEP_NVTX_DOMAIN, const nvtxEventAttributes_t* event) { nvtxMarkEx(event); }
static __inline__ int nvtxDomainRangePushEx(LOCKSTEP_NVTX_DOMAIN, const nvtxEventAttributes_t* event) {
  return nvtxRangePushEx(event);
}
static __inline__ int nvtxDomainRangePop(LOCKSTEP_NVTX_DOMAIN) { return nvtxRangePop(); }
static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(LOCKSTEP_NVTX_DOMAIN, const nvtxEventAttributes_t* event) {
  return nvtxRangeStartEx(event);
}
static __inline__ void nvtxDomainRangeEnd(LOCKSTEP_NVTX_DOMAIN, nvtxRangeId_t id) { nvtxRangeEnd(id); }
static __inline__ nvtxStringHandle_t nvtxDomainRegisterStringA(LOCKSTEP_NVTX_DOMAIN, const char* text) {
  return lockstep_nvtx_register(text, NULL);
}
static __inline__ nvtxStringHandle_t nvtxDomainRegisterStringW(LOCKSTEP_NVTX_DOMAIN, const wchar_t* text) {
  return lockstep_nvtx_register(NULL, text);
}

// Nor does it take names for anything.
#define LOCKSTEP_NVTX_NAMES(function, Named)                                                     \
  static __inline__ void function##A(Named named, const char* name) { (void)named, (void)name; } \
  static __inline__ void function##W(Named named, const wchar_t* name) { (void)named, (void)name; }
LOCKSTEP_NVTX_NAMES(nvtxNameCategory, uint32_t)
LOCKSTEP_NVTX_NAMES(nvtxNameOsThread, uint32_t)
static __inline__ void nvtxDomainNameCategoryA(LOCKSTEP_NVTX_DOMAIN, uint32_t category, const char* name) {
  nvtxNameCategoryA(category, name);
}
static __inline__ void nvtxDomainNameCategoryW(LOCKSTEP_NVTX_DOMAIN, uint32_t category, const wchar_t* name) {
  nvtxNameCategoryW(category, name);
}
static __inline__ nvtxResourceHandle_t nvtxDomainResourceCreate(LOCKSTEP_NVTX_DOMAIN,
                                                                nvtxResourceAttributes_t* resource) {
  (void)resource;
  return NULL;
}
static __inline__ void nvtxDomainResourceDestroy(nvtxResourceHandle_t resource) { (void)resource; }
static __inline__ void nvtxInitialize(const void* reserved) { (void)reserved; }
#undef LOCKSTEP_NVTX_DOMAIN
// NOLINTEND(modernize-use-nullptr)

#ifdef UNICODE
#define LOCKSTEP_NVTX_TEXT(function) function##W
#else
#define LOCKSTEP_NVTX_TEXT(function) function##A
#endif
#define nvtxMark LOCKSTEP_NVTX_TEXT(nvtxMark)
#define nvtxRangePush LOCKSTEP_NVTX_TEXT(nvtxRangePush)
#define nvtxRangeStart LOCKSTEP_NVTX_TEXT(nvtxRangeStart)
#define nvtxDomainCreate LOCKSTEP_NVTX_TEXT(nvtxDomainCreate)
#define nvtxDomainRegisterString LOCKSTEP_NVTX_TEXT(nvtxDomainRegisterString)
#define nvtxNameCategory LOCKSTEP_NVTX_TEXT(nvtxNameCategory)
#define nvtxNameOsThread LOCKSTEP_NVTX_TEXT(nvtxNameOsThread)
#define nvtxDomainNameCategory LOCKSTEP_NVTX_TEXT(nvtxDomainNameCategory)
