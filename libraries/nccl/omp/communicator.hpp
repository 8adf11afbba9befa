// One rank of a communicator. It has a thread, which does the rank's calls in order and sleeps while it waits.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>

#include "collectives.hpp"
#include "joining.hpp"

namespace lockstep::detail::nccl {

// An operator of ncclRedOpCreatePreMulSum.
struct Weight {
  ncclDataType_t type;
  uint64_t value;
  const void* on_device;  // If this is set, the value is read in the stream's order.
};

// What the program has made on a communicator.
struct Belongings {
  std::mutex mutex;
  std::map<int, Weight> weights;
  std::multiset<void*> buffers;
};

class Communicator {
 public:
  Communicator(int own_device, bool is_blocking);
  ~Communicator();

  // ncclInProgress until the rank has joined. After a failure it stays at that, and the rank's links are closed, so
  // that the ranks that wait for it fail too.
  ncclResult_t status() const { return status_; }

  // Valid once the rank has joined.
  int rank() const { return plan_.rank; }
  int count() const { return plan_.count(); }

  // These three return at once. `work` is left out after a failure, and `then` never is.
  void post(std::function<void(Exchange&)> work, std::function<void()> then);
  void join(const Identity& identity, int rank, int count);
  void split(int color, int key, const std::shared_ptr<Communicator>& part);

  void await_joining(Clock::duration longest);

  // Waits until the rank has joined or failed, and has nothing left to do.
  void settle();

  // Drops what is unfinished, and ends the thread.
  void close();

  const int device;
  const bool blocks;
  const std::shared_ptr<Alarm> alarm = std::make_shared<Alarm>();
  Belongings belongings;
  std::atomic<bool> is_finalized{false};

 private:
  struct Job {
    std::function<void()> work, then;
  };

  // False if the communicator is closed.
  bool add(Job job);
  void serve();
  void set_status(ncclResult_t status);
  void link(Plan plan);
  Plan plan_part(int color, int key);

  std::atomic<ncclResult_t> status_{ncclInProgress};
  Plan plan_;
  uint64_t splits_ = 0;
  std::optional<Exchange> exchange_;

  std::mutex mutex_;
  std::condition_variable has_job_, has_settled_;
  std::deque<Job> jobs_;  // The first one stays while it runs.
  bool is_closed_ = false;
  std::once_flag closing_;
  std::thread thread_;
};

// Fails unless the handle is a communicator's that has joined. That may have failed since.
std::shared_ptr<Communicator> find_joined(ncclComm_t comm);

}  // namespace lockstep::detail::nccl
