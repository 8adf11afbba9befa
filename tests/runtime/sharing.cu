// Memory and events shared with a second process. Both are made by fork, before either uses the runtime.
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

int channel = -1;

void expect(bool holds, int line) {
  if (holds) return;
  std::printf("wrong at line %d: %s\n", line, cudaGetErrorName(cudaGetLastError()));
  std::exit(1);
}
#define EXPECT(condition) expect(condition, __LINE__)
#define SUCCEEDS(call) EXPECT((call) == cudaSuccess)

template <class T = char>
void tell(const T& value = {}) {
  EXPECT(write(channel, &value, sizeof value) == sizeof value);
}

template <class T = char>
T hear() {
  T value{};
  EXPECT(read(channel, &value, sizeof value) == sizeof value);
  return value;
}

int value_at(const int* pointer) {
  int value = 0;
  SUCCEEDS(cudaMemcpy(&value, pointer, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

__global__ void add(int* to, int amount) { *to += amount; }

void add_through_import(intptr_t descriptor, cudaMemPoolPtrExportData exported) {
  const auto import = [](cudaMemPool_t* pool, intptr_t from) {
    void* handle = reinterpret_cast<void*>(from);  // NOLINT(performance-no-int-to-ptr)
    return cudaMemPoolImportFromShareableHandle(pool, handle, cudaMemHandleTypePosixFileDescriptor, 0);
  };
  cudaMemPool_t pool = nullptr;
  void* block = nullptr;
  EXPECT(import(&pool, channel) == cudaErrorInvalidValue);
  SUCCEEDS(import(&pool, descriptor));
  EXPECT(cudaMallocAsync(&block, 4, pool, nullptr) == cudaErrorInvalidValue);
  EXPECT(cudaDeviceSetMemPool(0, pool) == cudaErrorInvalidValue);
  SUCCEEDS(cudaMemPoolImportPointer(&block, pool, &exported));
  add<<<1, 1>>>(static_cast<int*>(block), 7);
  SUCCEEDS(cudaFreeAsync(block, nullptr));
  SUCCEEDS(cudaMemPoolDestroy(pool));
}

// The pool's descriptor reaches the guest through /proc.
void lend_from_pool() {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.handleTypes = cudaMemHandleTypePosixFileDescriptor;
  properties.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool = nullptr;
  int *block = nullptr, descriptor = -1;
  cudaMemPoolPtrExportData exported{};
  SUCCEEDS(cudaMemPoolCreate(&pool, &properties));
  SUCCEEDS(cudaMemPoolExportToShareableHandle(&descriptor, pool, properties.handleTypes, 0));
  SUCCEEDS(cudaMallocAsync(&block, sizeof(int), pool, nullptr));
  SUCCEEDS(cudaMemsetAsync(block, 0, sizeof(int)));
  SUCCEEDS(cudaMemPoolExportPointer(&exported, block));
  add_through_import(descriptor, exported);
  tell(descriptor);
  tell(exported);
  hear();
  EXPECT(value_at(block) == 14);
  SUCCEEDS(cudaFreeAsync(block, nullptr));
  SUCCEEDS(cudaMemPoolDestroy(pool));
}

void borrow_from_pool() {
  const std::string path = "/proc/" + std::to_string(getppid()) + "/fd/" + std::to_string(hear<int>());
  add_through_import(open(path.c_str(), O_RDONLY), hear<cudaMemPoolPtrExportData>());
  tell();
}

void be_owner() {
  lend_from_pool();
  int *shared = nullptr, *neighbour = nullptr, local = 0;
  cudaEvent_t event = nullptr, plain = nullptr;
  cudaIpcMemHandle_t memory_handle;
  cudaIpcEventHandle_t event_handle;
  SUCCEEDS(cudaMalloc(&shared, sizeof(int)));
  SUCCEEDS(cudaMalloc(&neighbour, sizeof(int)));
  SUCCEEDS(cudaMemset(shared, 0, sizeof(int)));
  SUCCEEDS(cudaMemset(neighbour, 0xff, sizeof(int)));
  add<<<1, 1>>>(shared, 1);
  SUCCEEDS(cudaIpcGetMemHandle(&memory_handle, shared));
  SUCCEEDS(cudaIpcGetMemHandle(&memory_handle, shared));
  SUCCEEDS(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
  SUCCEEDS(cudaIpcGetEventHandle(&event_handle, event));
  SUCCEEDS(cudaEventQuery(event));
  tell(memory_handle);
  tell(event_handle);

  void* own = nullptr;
  SUCCEEDS(cudaEventCreate(&plain));
  EXPECT(cudaIpcOpenMemHandle(&own, memory_handle, 1) == cudaErrorDeviceUninitialized);
  EXPECT(cudaIpcOpenMemHandle(&own, {}, 1) == cudaErrorInvalidValue);
  EXPECT(cudaIpcGetMemHandle(&memory_handle, &local) == cudaErrorInvalidValue);
  EXPECT(cudaIpcGetEventHandle(&event_handle, plain) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaIpcCloseMemHandle(shared) == cudaErrorInvalidValue);

  // The guest has recorded the event behind work that is held up.
  hear();
  EXPECT(cudaEventQuery(event) == cudaErrorNotReady);
  SUCCEEDS(cudaStreamWaitEvent(nullptr, event));
  add<<<1, 1>>>(shared, 100);
  EXPECT(cudaStreamQuery(nullptr) == cudaErrorNotReady);
  tell();
  EXPECT(value_at(shared) == 111 && value_at(neighbour) == -1);
  SUCCEEDS(cudaFree(shared));
  tell();

  // And again, but then it dies.
  hear();
  SUCCEEDS(cudaEventSynchronize(event));
  SUCCEEDS(cudaDeviceReset());
}

void be_guest() {
  borrow_from_pool();
  const auto memory_handle = hear<cudaIpcMemHandle_t>();
  void *shared = nullptr, *again = nullptr;
  cudaEvent_t event = nullptr;
  SUCCEEDS(cudaIpcOpenEventHandle(&event, hear<cudaIpcEventHandle_t>()));
  SUCCEEDS(cudaIpcOpenMemHandle(&shared, memory_handle, cudaIpcMemLazyEnablePeerAccess));
  SUCCEEDS(cudaIpcOpenMemHandle(&again, memory_handle, cudaIpcMemLazyEnablePeerAccess));
  EXPECT(again == shared);
  SUCCEEDS(cudaIpcCloseMemHandle(again));
  EXPECT(value_at(static_cast<int*>(shared)) == 1);

  const cudaHostFn_t hold = [](void*) { hear(); };
  SUCCEEDS(cudaLaunchHostFunc(nullptr, hold, nullptr));
  add<<<1, 1>>>(static_cast<int*>(shared), 10);
  SUCCEEDS(cudaEventRecord(event));
  tell();
  SUCCEEDS(cudaEventSynchronize(event));

  // The owner has freed the memory.
  hear();
  EXPECT(value_at(static_cast<int*>(shared)) == 111);
  SUCCEEDS(cudaIpcCloseMemHandle(shared));
  EXPECT(cudaIpcCloseMemHandle(shared) == cudaErrorInvalidValue);
  EXPECT(cudaIpcOpenMemHandle(&shared, memory_handle, 1) == cudaErrorInvalidResourceHandle);

  SUCCEEDS(cudaLaunchHostFunc(nullptr, hold, nullptr));
  SUCCEEDS(cudaEventRecord(event));
  tell();
  _exit(0);
}

}  // namespace

void share_with_another_process() {
  int ends[2];
  EXPECT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  const bool is_guest = fork() == 0;
  channel = ends[is_guest];
  close(ends[!is_guest]);
  is_guest ? be_guest() : be_owner();
  int status = -1;
  wait(&status);
  std::printf("guest status %d\n", status);
}
