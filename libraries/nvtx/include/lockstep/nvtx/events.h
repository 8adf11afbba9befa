// Where NVTX's marks and ranges go: to rocTX on AMD GPUs, if its library is there, and otherwise nowhere.
// <nvtx3/nvToolsExt.h> includes this after its types.
#pragma once

// C has no nullptr.
// NOLINTBEGIN(modernize-use-nullptr)
#if defined(__HIP_PLATFORM_AMD__) && !defined(NVTX_DISABLE)

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

// Copies the address of one of rocTX's functions to `function`, and says whether there is one. A profiler may have
// loaded its own rocTX, which comes first. A function that is missing leaves the address of `cache` in it.
static __inline__ int lockstep_nvtx_find(void* function, void** cache, const char* name) {
  void* found = __atomic_load_n(cache, __ATOMIC_ACQUIRE);
  if (!found) {
    void* library = dlopen(NULL, RTLD_LAZY);
    found = library ? dlsym(library, name) : NULL;
    if (!found) {
      library = dlopen("libroctx64.so.4", RTLD_LAZY);
      found = library ? dlsym(library, name) : NULL;
    }
    if (!found) found = (void*)cache;
    __atomic_store_n(cache, found, __ATOMIC_RELEASE);
  }
  memcpy(function, (const void*)&found, sizeof found);
  return found != (void*)cache;
}

// Returns UTF-8, which the caller frees, or null.
static __inline__ char* lockstep_nvtx_narrow(const wchar_t* wide) {
  char* const text = wide ? (char*)malloc(4 * wcslen(wide) + 1) : NULL;
  char* next = text;
  if (!text) return NULL;
  for (; *wide; ++wide) {
    const uint32_t code = (uint32_t)*wide;
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *next++ = (char)((more ? 0xff80U >> more : 0) | code >> 6 * more);
    while (more-- > 0) *next++ = (char)(0x80 | (code >> 6 * more & 0x3f));
  }
  *next = 0;
  return text;
}

// A registered string is a copy that lasts as long as the process.
static __inline__ nvtxStringHandle_t lockstep_nvtx_register(const char* text, const wchar_t* wide) {
  char* const copy = text ? (char*)malloc(strlen(text) + 1) : lockstep_nvtx_narrow(wide);
  if (text && copy) memcpy(copy, text, strlen(text) + 1);
  return (nvtxStringHandle_t)(void*)copy;
}

static __inline__ nvtxRangeId_t lockstep_nvtx_begin(int kind, const char* text, const wchar_t* wide) {
  static void* caches[3];
  void (*mark)(const char*);
  int (*push)(const char*);
  uint64_t (*start)(const char*);
  char* const narrowed = lockstep_nvtx_narrow(wide);
  nvtxRangeId_t id = 0;
  if (!text) text = narrowed ? narrowed : "";
  if (kind == LOCKSTEP_NVTX_MARK && lockstep_nvtx_find((void*)&mark, caches, "roctxMarkA")) mark(text);
  if (kind == LOCKSTEP_NVTX_PUSH && lockstep_nvtx_find((void*)&push, caches + 1, "roctxRangePushA")) push(text);
  // Zero stays free to mean no range.
  if (kind == LOCKSTEP_NVTX_START && lockstep_nvtx_find((void*)&start, caches + 2, "roctxRangeStartA"))
    id = start(text) + 1;
  free(narrowed);
  return id;
}

static __inline__ void lockstep_nvtx_pop(void) {
  static void* cache;
  int (*pop)(void);
  if (lockstep_nvtx_find((void*)&pop, &cache, "roctxRangePop")) pop();
}

static __inline__ void lockstep_nvtx_end(nvtxRangeId_t id) {
  static void* cache;
  void (*stop)(uint64_t);
  if (id != 0 && lockstep_nvtx_find((void*)&stop, &cache, "roctxRangeStop")) stop(id - 1);
}

#else

static __inline__ nvtxStringHandle_t lockstep_nvtx_register(const char* text, const wchar_t* wide) {
  (void)text, (void)wide;
  return NULL;
}

static __inline__ nvtxRangeId_t lockstep_nvtx_begin(int kind, const char* text, const wchar_t* wide) {
  (void)kind, (void)text, (void)wide;
  return 0;
}

static __inline__ void lockstep_nvtx_pop(void) {}
static __inline__ void lockstep_nvtx_end(nvtxRangeId_t id) { (void)id; }

#endif

static __inline__ nvtxRangeId_t lockstep_nvtx_begin_event(int kind, const nvtxEventAttributes_t* event) {
  const int32_t type = event ? event->messageType : 0;
  const char* text = NULL;
  if (type == NVTX_MESSAGE_TYPE_ASCII) text = event->message.ascii;
  if (type == NVTX_MESSAGE_TYPE_REGISTERED) text = (const char*)event->message.registered;
  return lockstep_nvtx_begin(kind, text, type == NVTX_MESSAGE_TYPE_UNICODE ? event->message.unicode : NULL);
}
// NOLINTEND(modernize-use-nullptr)
