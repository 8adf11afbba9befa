#include "links.hpp"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "errors.hpp"
#include "sockets.hpp"

namespace lockstep::detail::nccl {
namespace {

[[noreturn]] void fail_without(int peer) {
  fail(ncclRemoteError, "rank " + std::to_string(peer) + " has ended, failed or left the communicator");
}

bool has_closed(ssize_t moved) { return moved == 0 || (moved < 0 && errno != EAGAIN && errno != EINTR); }

class NetworkLink final : public Link {
 public:
  NetworkLink(Descriptor socket, int peer) : socket_(std::move(socket)), peer_(peer) { tune_for_network(socket_); }

  size_t write(const char* from, size_t bytes) override {
    return counted(send(socket_.number(), from, bytes, MSG_NOSIGNAL));
  }
  size_t read(char* to, size_t bytes) override { return counted(recv(socket_.number(), to, bytes, 0)); }

  pollfd prepare_sleep(bool reads, bool writes) override {
    return {socket_.number(), static_cast<short>((reads ? POLLIN : 0) | (writes ? POLLOUT : 0)), 0};
  }

 private:
  size_t counted(ssize_t moved) const {
    if (has_closed(moved)) fail_without(peer_);
    return std::max<ssize_t>(moved, 0);
  }

  const Descriptor socket_;
  const int peer_;
};

// Each side fills a ring that the other empties. The socket carries a byte to wake a sleeper, and closes when a rank
// ends.
class MemoryLink final : public Link {
 public:
  MemoryLink(Descriptor socket, int peer, const Descriptor& file, size_t capacity, bool side)
      : socket_(std::move(socket)), peer_(peer), capacity_(capacity) {
    pages_ = mmap(nullptr, file_bytes(capacity), PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
    if (pages_ == MAP_FAILED) fail_to("map shared memory");
    Side* const sides = static_cast<Side*>(pages_);
    char* const rings = reinterpret_cast<char*>(sides + 2);
    own_ = sides + side;
    other_ = sides + !side;
    outgoing_ = rings + side * capacity;
    incoming_ = rings + !side * capacity;
  }
  ~MemoryLink() override { munmap(pages_, file_bytes(capacity_)); }

  static size_t file_bytes(size_t capacity) { return 2 * (sizeof(Side) + capacity); }

  size_t write(const char* from, size_t bytes) override {
    if (is_closed_) fail_without(peer_);
    const uint64_t written = own_->written;
    bytes = piece(written, std::min<size_t>(bytes, capacity_ - (written - other_->read)));
    std::memcpy(outgoing_ + written % capacity_, from, bytes);
    return advance(own_->written, bytes);
  }

  size_t read(char* to, size_t bytes) override {
    const uint64_t read = own_->read;
    bytes = piece(read, std::min<size_t>(bytes, other_->written - read));
    if (bytes == 0 && is_closed_) fail_without(peer_);
    std::memcpy(to, incoming_ + read % capacity_, bytes);
    return advance(own_->read, bytes);
  }

  pollfd prepare_sleep(bool /*reads*/, bool /*writes*/) override {
    own_->sleeps = true;
    return {socket_.number(), POLLIN, 0};
  }

  void wake() override {
    char rings[64];
    is_closed_ = is_closed_ || has_closed(recv(socket_.number(), rings, sizeof rings, 0));
  }

 private:
  // A new file's zeros are an empty link.
  struct alignas(128) Side {
    std::atomic<uint64_t> written, read;
    std::atomic<bool> sleeps;
  };

  // A piece does not wrap round, and leaves the other side something to do meanwhile.
  size_t piece(uint64_t position, size_t bytes) const {
    return std::min<size_t>({bytes, capacity_ - position % capacity_, capacity_ / 4});
  }

  size_t advance(std::atomic<uint64_t>& position, size_t bytes) {
    if (bytes == 0) return 0;
    position += bytes;
    if (other_->sleeps && other_->sleeps.exchange(false)) send(socket_.number(), "", 1, MSG_NOSIGNAL);
    return bytes;
  }

  const Descriptor socket_;
  const int peer_;
  const size_t capacity_;
  void* pages_;
  Side *own_, *other_;
  char *outgoing_, *incoming_;
  bool is_closed_ = false;
};

}  // namespace

size_t share_per_rank(size_t total, int count) {
  size_t share = total / 2;
  while (share > (size_t{16} << 10) && share * count > total) share /= 2;
  return share;
}

std::unique_ptr<Link> link_in_memory(Descriptor socket, int peer, int count, bool has_listened,
                                     const Patience& patience) {
  const size_t capacity = share_per_rank(size_t{2} << 20, count);
  Descriptor file;
  if (has_listened) {
    file = {"make shared memory", [] { return memfd_create("lockstep-nccl", MFD_CLOEXEC); }};
    if (ftruncate(file.number(), static_cast<off_t>(MemoryLink::file_bytes(capacity))) != 0)
      fail_to("size shared memory");
    patience.send_file(socket, file);
  } else {
    file = patience.receive_file(socket);
  }
  return std::make_unique<MemoryLink>(std::move(socket), peer, file, capacity, has_listened);
}

std::unique_ptr<Link> link_over_network(Descriptor socket, int peer) {
  return std::make_unique<NetworkLink>(std::move(socket), peer);
}

}  // namespace lockstep::detail::nccl
