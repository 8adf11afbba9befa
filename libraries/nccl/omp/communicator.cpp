#include "communicator.hpp"

#include <algorithm>
#include <cfenv>

#include "backends/common/runtime/locked.hpp"
#include "errors.hpp"

namespace lockstep::detail::nccl {

// Ranks in different containers may have the same process number. A forked child cannot use a device, so it needs none.
struct ProcessName {
  uint64_t number = random_secret()[0];
};

Communicator::Communicator(int own_device, bool is_blocking)
    : device(own_device), blocks(is_blocking), thread_(start_quiet_thread([this] { serve(); })) {}

Communicator::~Communicator() { close(); }

bool Communicator::add(Job job) {
  const std::lock_guard lock(mutex_);
  if (is_closed_) return false;
  jobs_.push_back(std::move(job));
  has_job_.notify_one();
  return true;
}

void Communicator::post(std::function<void(Exchange&)> work, std::function<void()> then) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a rank that has joined and not failed has one.
  const bool is_added = add({[this, work = std::move(work)] { work(*exchange_); }, std::move(then)});
  require_argument(is_added, "the communicator has been destroyed");
}

void Communicator::serve() {
  std::fesetenv(FE_DFL_ENV);
  std::unique_lock lock(mutex_);
  while (true) {
    has_job_.wait(lock, [&] { return !jobs_.empty() || is_closed_; });
    if (jobs_.empty()) break;
    {
      const Job job = std::move(jobs_.front());
      lock.unlock();
      const bool is_sound = status_ == ncclSuccess || status_ == ncclInProgress;
      const ncclResult_t result = is_sound ? status_after([&] { job.work(); }) : ncclSuccess;
      if (result != ncclSuccess) {
        // The stream goes on as if the call were done, and few programs ask ncclCommGetAsyncError.
        if (!alarm->is_aborted()) print_reason("NCCL, rank " + std::to_string(rank()));
        set_status(result);
        exchange_.reset();
      }
      if (job.then) job.then();
    }
    lock.lock();
    jobs_.pop_front();
    if (jobs_.empty()) has_settled_.notify_all();
  }
  exchange_.reset();
}

// The first failure stays.
void Communicator::set_status(ncclResult_t status) {
  const std::lock_guard lock(mutex_);
  if (status_ == ncclSuccess || status_ == ncclInProgress) status_ = status;
  has_settled_.notify_all();
}

void Communicator::await_joining(Clock::duration longest) {
  std::unique_lock lock(mutex_);
  has_settled_.wait_for(lock, longest, [&] { return status_ != ncclInProgress; });
}

void Communicator::settle() {
  std::unique_lock lock(mutex_);
  has_settled_.wait(lock, [&] { return jobs_.empty() && status_ != ncclInProgress; });
}

void Communicator::close() {
  std::call_once(closing_, [&] {
    set_status(ncclInvalidUsage);
    alarm->abort();
    std::unique_lock lock(mutex_);
    is_closed_ = true;
    has_job_.notify_one();
    lock.unlock();
    thread_.join();
  });
}

void Communicator::join(const Identity& identity, int rank, int count) {
  plan_.rank = rank;
  add({[=] { link(meet(identity, rank, count, *alarm)); }, {}});
}

// No rank gets past the collective here while another is still making its links.
void Communicator::link(Plan plan) {
  plan_ = std::move(plan);
  Exchange& exchange = exchange_.emplace(rank(), link_ranks(plan_, *alarm), *alarm);
  using Seat = std::array<uint64_t, 2>;
  const Seat own{runtime::Locked<ProcessName>()->number, static_cast<uint64_t>(device)};
  const std::vector<Seat> seats = tell_all(exchange, Kind::join, own);
  if (std::set<Seat>(seats.begin(), seats.end()).size() != seats.size()) {
    fail(ncclInvalidUsage, "two ranks of one process have the same device; LOCKSTEP_DEVICES gives the CPU several");
  }
  set_status(ncclSuccess);
}

Plan Communicator::plan_part(int color, int key) {
  struct Choice {
    int color, key;
    Address address;
  };
  Plan part;
  Address address{plan_.addresses[rank()].machine, {}};
  if (color != NCCL_SPLIT_NOCOLOR && plan_.has_several_machines()) {
    address.network = part.listen_beside(plan_.addresses[rank()].network).network;
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  const std::vector<Choice> choices = tell_all(*exchange_, Kind::split, Choice{color, key, address});
  std::set<std::pair<int, int>> members;
  for (int peer = 0; peer < count(); ++peer) {
    if (choices[peer].color == color) members.emplace(choices[peer].key, peer);
  }
  for (const auto& [place, peer] : members) {
    if (peer == rank()) part.rank = part.count();
    part.addresses.push_back(choices[peer].address);
  }
  part.secret = derive(plan_.secret, Purpose::split, Secret{splits_++, static_cast<uint64_t>(color)});
  return part;
}

void Communicator::split(int color, int key, const std::shared_ptr<Communicator>& part) {
  const auto plan = std::make_shared<std::optional<Plan>>();
  post([=](Exchange&) { *plan = plan_part(color, key); },
       [=] {
         if (part == nullptr) return;
         if (!plan->has_value()) return part->set_status(status_);
         // The part's thread must not own the part, which it could not destroy.
         part->add({[plan, joiner = part.get()] { joiner->link(std::move(**plan)); }, {}});
       });
}

}  // namespace lockstep::detail::nccl
