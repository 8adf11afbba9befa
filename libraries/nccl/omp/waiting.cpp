#include "waiting.hpp"

#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <set>

#include "backends/common/runtime/locked.hpp"
#include "errors.hpp"

namespace lockstep::detail::nccl {

struct OpenDescriptors {
  std::set<int> numbers;
  bool watches_forks = false;
};

namespace {

// A thread holds the lock while it forks, so that the child finds the set whole.
void watch_forks() {
  static thread_local runtime::Locked<OpenDescriptors>* held = nullptr;
  pthread_atfork([] { held = new runtime::Locked<OpenDescriptors>; }, [] { delete held; },
                 [] {
                   for (const int number : std::exchange((*held)->numbers, {})) close(number);
                   delete held;
                 });
}

[[noreturn]] void fail_for_leaver() {
  fail(ncclRemoteError, "another rank has ended, failed or refused this one while the ranks were joining");
}

// One byte, with room for a descriptor beside it.
struct Parcel {
  Parcel() {
    message.msg_iov = &part;
    message.msg_iovlen = 1;
    message.msg_control = control;
    message.msg_controllen = sizeof control;
  }

  char byte = 0;
  iovec part{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr message{};
};

}  // namespace

Descriptor::Descriptor(const std::function<int()>& open) {
  // A process may hold several copies of this library, and only one may take the lock at a fork.
  if (!std::exchange(runtime::Locked<OpenDescriptors>()->watches_forks, true)) watch_forks();
  runtime::Locked<OpenDescriptors> all;
  number_ = open();
  if (is_open()) all->numbers.insert(number_);
}

Descriptor::Descriptor(const char* action, const std::function<int()>& open) : Descriptor(open) {
  if (!is_open()) fail_to(action);
}

Descriptor::~Descriptor() {
  if (!is_open()) return;
  runtime::Locked<OpenDescriptors> all;
  if (all->numbers.erase(number_) != 0) close(number_);
}

void make_room_for_descriptors(size_t more) {
  const size_t wanted = runtime::Locked<OpenDescriptors>()->numbers.size() + more;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || wanted < limit.rlim_cur / 2) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

Alarm::Alarm() : event_("make an event", [] { return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK); }) {}

void Alarm::ring() const { eventfd_write(event_.number(), 1); }

void Alarm::abort() {
  is_aborted_ = true;
  ring();
}

void Alarm::throw_if_aborted() const { libraries::require(!is_aborted_, ncclInvalidUsage); }

void Alarm::sleep(std::vector<pollfd>& watched, int milliseconds) const {
  throw_if_aborted();
  watched.push_back({event_.number(), POLLIN, 0});
  if (poll(watched.data(), watched.size(), milliseconds) < 0 && errno != EINTR) fail_to("wait for other ranks");
  eventfd_t rings = 0;
  if (watched.back().revents != 0) eventfd_read(event_.number(), &rings);
  watched.pop_back();
}

Patience::Patience(const Alarm& alarm) : alarm_(alarm) {
  if (const char* setting = std::getenv("LOCKSTEP_NCCL_JOIN_SECONDS")) {
    char* end = nullptr;
    seconds_ = std::strtol(setting, &end, 10);
    if (*end != '\0' || seconds_ < 1 || seconds_ > INT_MAX) {
      fail(ncclInvalidUsage,
           std::string("LOCKSTEP_NCCL_JOIN_SECONDS is '") + setting + "'; give a whole number from 1");
    }
  }
  restart_clock();
}

void Patience::wait(std::vector<pollfd> watched, int milliseconds) const {
  if (Clock::now() > deadline_) {
    fail(ncclRemoteError, "the ranks have not all joined within " + std::to_string(seconds_) +
                              " s; if some are only late, raise LOCKSTEP_NCCL_JOIN_SECONDS");
  }
  watched.insert(watched.end(), needed_.begin(), needed_.end());
  alarm_.sleep(watched, milliseconds);
  const auto has_closed = [](const pollfd& socket) { return socket.revents != 0; };
  if (std::any_of(watched.end() - needed_.size(), watched.end(), has_closed)) fail_for_leaver();
}

size_t Patience::persist(const Descriptor& socket, short event, const std::function<ssize_t()>& move) const {
  while (true) {
    const ssize_t moved = move();
    if (moved > 0) return moved;
    if (moved == 0 || (errno != EAGAIN && errno != EINTR && errno != ETOOMANYREFS)) fail_for_leaver();
    // The system limits the descriptors that are under way, and tells nobody when there is room again.
    errno == ETOOMANYREFS ? wait({}, 1) : wait({{socket.number(), event, 0}});
  }
}

void Patience::send_all(const Descriptor& socket, const void* data, size_t bytes) const {
  for (size_t done = 0; done < bytes;) {
    done += persist(socket, POLLOUT, [&] {
      return send(socket.number(), static_cast<const char*>(data) + done, bytes - done, MSG_NOSIGNAL);
    });
  }
}

void Patience::receive_all(const Descriptor& socket, void* data, size_t bytes) const {
  for (size_t done = 0; done < bytes;) {
    done += persist(socket, POLLIN,
                    [&] { return recv(socket.number(), static_cast<char*>(data) + done, bytes - done, 0); });
  }
}

void Patience::send_file(const Descriptor& socket, const Descriptor& file) const {
  Parcel parcel;
  cmsghdr* const header = CMSG_FIRSTHDR(&parcel.message);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  header->cmsg_len = CMSG_LEN(sizeof(int));
  const int number = file.number();
  std::memcpy(CMSG_DATA(header), &number, sizeof number);
  persist(socket, POLLOUT, [&] { return sendmsg(socket.number(), &parcel.message, MSG_NOSIGNAL); });
}

Descriptor Patience::receive_file(const Descriptor& socket) const {
  Parcel parcel;
  persist(socket, POLLIN, [&] { return recvmsg(socket.number(), &parcel.message, MSG_CMSG_CLOEXEC); });
  return {"receive shared memory", [&] {
            int number = -1;
            errno = EMFILE;  // That is when the system leaves the descriptor out.
            if (cmsghdr* header = CMSG_FIRSTHDR(&parcel.message))
              std::memcpy(&number, CMSG_DATA(header), sizeof number);
            return number;
          }};
}

}  // namespace lockstep::detail::nccl
