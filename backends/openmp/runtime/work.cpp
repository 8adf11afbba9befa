#include "work.hpp"

#include <cstdio>
#include <stdexcept>

#include "api.hpp"
#include "host_pointers.hpp"
#include "observer.hpp"
#include "streams.hpp"
#include "team.hpp"

namespace lockstep::detail::runtime {
namespace {

template <class Body>
cudaError_t status_after(Body body) {
  try {
    body();
    return cudaSuccess;
  } catch (const Failure& failure) {
    return failure.error;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (const std::length_error&) {
    return cudaErrorMemoryAllocation;
  }
}

class PartTask final : public Task {
 public:
  PartTask(uint64_t count, const std::function<void(uint64_t, uint64_t)>& part) : Task(Kind::work, count), part_(part) {
    largest_batch = count;
  }

  cudaError_t run(uint64_t first, uint64_t end, const Runner&) override {
    return status_after([&] { part_(first, end); });
  }

 private:
  const std::function<void(uint64_t, uint64_t)>& part_;
};

class WorkTask final : public Task, Work {
 public:
  WorkTask(Stream& stream, const char* name, std::function<void(Work&)> body)
      : Task(Kind::work),
        stream_(stream),
        name_(name),
        body_(std::move(body)),
        watch_(observer != nullptr ? observer->watch_work(name, stream.device) : nullptr) {}

  cudaError_t run(uint64_t, uint64_t, const Runner&) override {
    return status_after([&] { body_(*this); });
  }

 private:
  unsigned threads() const override { return team_size(); }

  void share(uint64_t count, const std::function<void(uint64_t, uint64_t)>& part) override {
    if (count == 0) return;
    if (count == 1 || threads() == 1) return part(0, count);
    scheduler().share(stream_, std::make_unique<PartTask>(count, part));
    // Parts may have been dropped.
    require(!scheduler().is_stopping(stream_.device), cudaErrorLaunchFailure);
  }

  void reads(const char* argument, const Rows& rows) override { use(argument, rows, false); }
  void writes(const char* argument, const Rows& rows) override { use(argument, rows, true); }
  bool is_checked() const override { return watch_ != nullptr; }

  [[noreturn]] void fail(const char* argument, const char* reason) override {
    if (!has_failed_.exchange(true))
      std::fprintf(stderr, "lockstep: %s was given %s as '%s'.\n", name_, reason, argument);
    throw Failure{cudaErrorIllegalAddress};
  }

  void use(const char* argument, const Rows& rows, bool is_write) {
    if (rows.bytes == 0 || rows.count == 0) return;
    if (rows.first == nullptr) fail(argument, "a null pointer");
    if (watch_ != nullptr) return watch_->check(argument, rows, is_write);
    if (!allows_host_pointers() && is_host_pointer(rows.first)) fail(argument, "a pointer to plain host memory");
  }

  Stream& stream_;
  const char* name_;
  const std::function<void(Work&)> body_;
  const std::unique_ptr<WorkWatch> watch_;
  std::atomic<bool> has_failed_{false};
};

void submit_work(cudaStream_t handle, const char* name, std::function<void(Work&)> body) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  scheduler().submit(stream, std::make_unique<WorkTask>(*stream, name, std::move(body)));
}

}  // namespace

cudaError_t queue_work(cudaStream_t handle, const char* name, std::function<void(Work&)> body) {
  return call([&] {
    if (!is_captured(handle)) return submit_work(handle, name, std::move(body));
    capture_library_call(handle, name, [name, body](cudaStream_t stream) { submit_work(stream, name, body); });
  });
}

}  // namespace lockstep::detail::runtime
