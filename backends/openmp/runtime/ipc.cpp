// The API for sharing memory and events between processes.
//
// What is shared lies in a file in memory. A handle names the owner's descriptor for it, which another process opens
// through /proc. So nothing is left behind, however the processes end.
#include "ipc.hpp"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <string>
#include <tuple>
#include <utility>

#include "api.hpp"
#include "lifetime.hpp"
#include "peers.hpp"
#include "team.hpp"
#include "territory.hpp"

namespace lockstep::detail::runtime {
namespace {

size_t page_bytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

enum class Content : uint32_t { none, memory = 0x4c534d31, event = 0x4c534531 };

// What a handle holds.
struct Reference {
  Content content;
  pid_t owner;
  int64_t descriptor;
  uint64_t device, inode;  // The descriptor's number may have gone to another file since.
  uint64_t offset, bytes;

  bool names(const struct stat& file) const {
    const auto size = static_cast<uint64_t>(file.st_size);
    return file.st_dev == device && file.st_ino == inode && bytes != 0 && offset < size && bytes <= size - offset;
  }
};

template <class Handle>
Handle to_handle(const Reference& reference) {
  static_assert(sizeof reference <= sizeof(Handle));
  Handle handle{};
  std::memcpy(handle.reserved, &reference, sizeof reference);
  return handle;
}

template <class Handle>
Reference from_handle(const Handle& handle, Content content) {
  Reference reference{};
  std::memcpy(&reference, handle.reserved, sizeof reference);
  require(reference.content == content);
  require(reference.owner != getpid(), cudaErrorDeviceUninitialized);
  return reference;
}

class File {
 public:
  explicit File(size_t bytes) : File(memfd_create("lockstep", MFD_CLOEXEC), cudaErrorOperatingSystem) {
    require(ftruncate(descriptor_, static_cast<off_t>(bytes)) == 0, cudaErrorMemoryAllocation);
  }
  explicit File(const Reference& reference) : File(open_if_same(reference), cudaErrorInvalidResourceHandle) {
    require(reference.names(status()), cudaErrorInvalidResourceHandle);
  }
  File(const File&) = delete;
  ~File() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

  Reference refer(Content content, size_t offset, size_t bytes) const {
    const struct stat file = status();
    return {content, getpid(), descriptor_, file.st_dev, file.st_ino, offset, bytes};
  }

  void write(size_t offset, const char* from, size_t bytes) const {
    for (size_t done = 0; done < bytes;) {
      const ssize_t count = pwrite(descriptor_, from + done, bytes - done, static_cast<off_t>(offset + done));
      require(count > 0 || errno == EINTR, cudaErrorMemoryAllocation);
      done += std::max<ssize_t>(count, 0);
    }
  }

  // In place of the pages at `address`, unless that is null.
  char* map(size_t bytes, void* address = nullptr) const {
    const int flags = MAP_SHARED | (address != nullptr ? MAP_FIXED : 0);
    void* pages = mmap(address, bytes, PROT_READ | PROT_WRITE, flags, descriptor_, 0);
    require(pages != MAP_FAILED, cudaErrorMapBufferObjectFailed);
    return static_cast<char*>(pages);
  }

 private:
  File(int descriptor, cudaError_t otherwise) : descriptor_(descriptor) { require(descriptor >= 0, otherwise); }

  // Merely opening some other file, such as a pipe, could disturb its owner.
  static int open_if_same(const Reference& reference) {
    const std::string path = "/proc/" + std::to_string(reference.owner) + "/fd/" + std::to_string(reference.descriptor);
    struct stat file = {};
    return stat(path.c_str(), &file) == 0 && reference.names(file) ? open(path.c_str(), O_RDWR | O_CLOEXEC) : -1;
  }

  struct stat status() const {
    struct stat file = {};
    require(fstat(descriptor_, &file) == 0, cudaErrorOperatingSystem);
    return file;
  }

  const int descriptor_;
};

class SharedMemory {
 public:
  Reference share(void* pointer) {
    const std::lock_guard call_lock(call_mutex_);
    const std::optional<Allocation> allocation = allocations().find(pointer);
    if (!allocation || allocation->kind != MemoryKind::device || allocation->owned == nullptr) {
      throw Failure{cudaErrorInvalidValue};
    }
    char* begin = allocation->begin;
    if (const std::optional<Reference> known = find(begin)) return *known;
    require(static_cast<size_t>(begin - static_cast<char*>(allocation->owned)) >= page_bytes(), cudaErrorNotSupported);

    // What queued work wrote during the move would be lost.
    synchronize_devices(possible_users(*allocation));
    const size_t offset = reinterpret_cast<uintptr_t>(begin) % page_bytes();
    auto file = std::make_unique<File>(offset + allocation->bytes);
    const Reference reference = file->refer(Content::memory, offset, allocation->bytes);
    file->write(offset, begin, allocation->bytes);
    const std::lock_guard lock(table_mutex_);
    const auto entry = table_.emplace(begin, Entry{reference, std::move(file)}).first;
    try {
      entry->second.file->map(offset + allocation->bytes, begin - offset);
    } catch (const Failure&) {
      table_.erase(entry);
      throw;
    }
    return reference;
  }

  void* open(const Reference& reference) {
    const std::lock_guard call_lock(call_mutex_);
    std::unique_lock lock(table_mutex_);
    for (auto& [begin, entry] : table_) {
      if (std::memcmp(&entry.reference, &reference, sizeof reference) != 0) continue;
      ++entry.openings;
      return const_cast<void*>(begin);
    }
    const File file(reference);
    Room room(allocate_in_territory(room_for(reference)), {room_for(reference)});
    require(room != nullptr, cudaErrorMapBufferObjectFailed);
    char* pages = static_cast<char*>(room.get()) + (-reinterpret_cast<uintptr_t>(room.get()) & (page_bytes() - 1));
    char* begin = file.map(reference.offset + reference.bytes, pages) + reference.offset;
    table_.emplace(begin, Entry{reference, nullptr, 1, std::move(room)});
    lock.unlock();
    allocations().add({begin, reference.bytes, MemoryKind::device});
    return begin;
  }

  void close(void* pointer) {
    const std::lock_guard call_lock(call_mutex_);
    std::unique_lock lock(table_mutex_);
    const auto entry = table_.find(pointer);
    require(entry != table_.end() && entry->second.openings != 0);
    if (--entry->second.openings != 0) return;
    lock.unlock();
    scheduler().wait_for_devices(every_device);
    allocations().remove(pointer);
  }

  bool end(const void* begin) {
    const std::lock_guard lock(table_mutex_);
    const auto entry = table_.find(begin);
    if (entry == table_.end()) return true;
    const Reference& reference = entry->second.reference;
    char* pages = static_cast<char*>(const_cast<void*>(begin)) - reference.offset;
    const size_t bytes = reference.offset + reference.bytes;
    constexpr int fresh = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    const bool ended = mmap(pages, bytes, PROT_READ | PROT_WRITE, fresh, -1, 0) != MAP_FAILED;
    if (!ended) std::ignore = entry->second.room.release();
    table_.erase(entry);
    return ended;
  }

 private:
  struct FreeRoom {
    size_t bytes;
    void operator()(void* room) const { free_in_territory(room, bytes); }
  };
  using Room = std::unique_ptr<void, FreeRoom>;

  static size_t room_for(const Reference& reference) { return reference.offset + reference.bytes + 2 * page_bytes(); }

  struct Entry {
    Reference reference;
    std::unique_ptr<File> file;  // Only the owner keeps it open.
    size_t openings = 0;
    Room room{nullptr, {0}};  // Where another process's pages lie.
  };

  std::optional<Reference> find(const void* begin) {
    const std::lock_guard lock(table_mutex_);
    const auto entry = table_.find(begin);
    return entry != table_.end() ? std::optional(entry->second.reference) : std::nullopt;
  }

  // The lock of the allocations is taken after the first and before the second.
  std::mutex call_mutex_, table_mutex_;
  std::map<const void*, Entry> table_;
};

SharedMemory& shared_memory() { return immortal<SharedMemory>(); }

}  // namespace

// A recording is known by a number that grows, whose low bits tell which user of the file made it. Each user locks the
// byte of the file that has its number, so the others can tell when it has died, and do not wait for it for ever.
class SharedEvent : public std::enable_shared_from_this<SharedEvent> {
 public:
  SharedEvent() : file_(sizeof(State)) { join(); }
  explicit SharedEvent(const Reference& reference) : file_(reference) {
    require(reference.offset == 0 && reference.bytes == sizeof(State));
    join();
  }
  SharedEvent(const SharedEvent&) = delete;
  ~SharedEvent() { munmap(state_, sizeof(State)); }

  Reference refer() const { return file_.refer(Content::event, 0, sizeof(State)); }

  uint64_t begin_recording() {
    const uint64_t recording = ++state_->recordings * max_users + user_;
    raise(state_->latest, recording);
    return recording;
  }

  void end_recording(uint64_t recording) {
    raise(slot_of(recording), recording);
    ++state_->changes;
    syscall(SYS_futex, &state_->changes, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
  }

  Point latest_point() {
    const uint64_t recording = state_->latest;
    if (has_ended(recording)) return {};
    const std::lock_guard lock(mutex_);
    if (gates_.empty()) start_thread([self = shared_from_this()] { self->open_gates(); }).detach();
    auto gate = gates_.find(recording);
    if (gate == gates_.end()) gate = gates_.emplace(recording, Scheduler::make_gate()).first;
    return gate->second;
  }

 private:
  static constexpr uint64_t max_users = 1 << 20;
  static constexpr size_t slot_count = 4096;

  // A new file's zeros are an event that was never recorded.
  struct State {
    std::atomic<uint32_t> changes, users;
    std::atomic<uint64_t> recordings, latest;
    std::atomic<uint64_t> ended[slot_count];  // Recordings on different streams end in any order.
  };

  static void raise(std::atomic<uint64_t>& value, uint64_t least) {
    uint64_t seen = value;
    while (seen < least && !value.compare_exchange_weak(seen, least)) continue;
  }

  static struct flock lock_of(uint64_t user) {
    struct flock lock = {};
    lock.l_type = F_WRLCK;
    lock.l_start = static_cast<off_t>(user);
    lock.l_len = 1;
    return lock;
  }

  void join() {
    state_ = reinterpret_cast<State*>(file_.map(sizeof(State)));
    user_ = state_->users++ % max_users;
    struct flock lock = lock_of(user_);
    if (fcntl(file_.descriptor(), F_OFD_SETLK, &lock) == 0) return;
    munmap(state_, sizeof(State));
    throw Failure{cudaErrorOperatingSystem};
  }

  std::atomic<uint64_t>& slot_of(uint64_t recording) const { return state_->ended[recording / max_users % slot_count]; }

  bool has_ended(uint64_t recording) const {
    if (slot_of(recording) >= recording) return true;
    struct flock lock = lock_of(recording % max_users);
    return recording % max_users != user_ && fcntl(file_.descriptor(), F_OFD_GETLK, &lock) == 0 &&
           lock.l_type == F_UNLCK;
  }

  // On a thread of its own, for as long as a gate is closed.
  void open_gates() {
    constexpr timespec patience = {0, 100'000'000};  // A death wakes nobody.
    while (true) {
      const uint32_t changes = state_->changes;
      {
        const std::lock_guard lock(mutex_);
        for (auto gate = gates_.begin(); gate != gates_.end();) {
          const bool opens = has_ended(gate->first);
          if (opens) scheduler().open_gate(gate->second);
          gate = opens ? gates_.erase(gate) : std::next(gate);
        }
        if (gates_.empty()) return;
      }
      syscall(SYS_futex, &state_->changes, FUTEX_WAIT, changes, &patience, nullptr, 0);
    }
  }

  const File file_;
  State* state_ = nullptr;
  uint64_t user_ = 0;
  std::mutex mutex_;
  std::map<uint64_t, Point> gates_;  // By the recording that each waits for.
};

namespace {

// A stream destroys a mark as it passes it, even after a kernel has failed.
class SharedMark : public Task {
 public:
  explicit SharedMark(std::shared_ptr<SharedEvent> event)
      : Task(Kind::mark), event_(std::move(event)), recording_(event_->begin_recording()) {}
  ~SharedMark() override { event_->end_recording(recording_); }

 private:
  const std::shared_ptr<SharedEvent> event_;
  const uint64_t recording_;
};

}  // namespace

// Margins would multiply the memory of a program that makes very many small allocations.
size_t margin_for_sharing(size_t bytes, MemoryKind kind, size_t live_allocations) {
  return kind == MemoryKind::device && (bytes >= 65536 || live_allocations < 4096) ? page_bytes() : 0;
}

bool end_sharing(const void* begin) { return shared_memory().end(begin); }

std::shared_ptr<SharedEvent> make_shared_event() { return std::make_shared<SharedEvent>(); }

std::unique_ptr<Task> make_mark(const std::shared_ptr<SharedEvent>& event) {
  return std::make_unique<SharedMark>(event);
}

Point latest_point(const std::shared_ptr<SharedEvent>& event) { return event->latest_point(); }

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  return call([&] {
    require(handle != nullptr);
    *handle = to_handle<cudaIpcMemHandle_t>(shared_memory().share(pointer));
  });
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned flags) {
  return call([&] {
    require(pointer != nullptr && flags <= cudaIpcMemLazyEnablePeerAccess);
    *pointer = shared_memory().open(from_handle(handle, Content::memory));
  });
}

cudaError_t cudaIpcCloseMemHandle(void* pointer) {
  return call([&] { shared_memory().close(pointer); });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event) {
  return call([&] {
    const std::shared_ptr<SharedEvent> shared = shared_part_of(event);
    require(shared != nullptr, cudaErrorInvalidResourceHandle);
    output(handle) = to_handle<cudaIpcEventHandle_t>(shared->refer());
  });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return call([&] {
    require(event != nullptr);
    *event = add_event(std::make_shared<SharedEvent>(from_handle(handle, Content::event)));
  });
}
