#include "descendants.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "../../common/runtime/family.hpp"

namespace lockstep::detail::children {
namespace {

using runtime::check;

// The requests of each of the log's parents.
std::vector<std::vector<Child>> take_requests(Log& log) {
  const bool is_full = log.claimed > log.capacity;
  if (is_full) {
    std::fprintf(stderr,
                 "lockstep: launches in a kernel failed, since those that wait to start fill their %llu MiB. Raise "
                 "cudaLimitDevRuntimePendingLaunchCount.\n",
                 static_cast<unsigned long long>(log.capacity >> 20));
  }
  std::vector<std::vector<Child>> requests(most_parents_at_once);
  for (Word offset = 0; offset < (is_full ? log.filled : log.claimed);) {
    const auto& entry = *reinterpret_cast<const Entry*>(log.entries + offset);
    const char* const arguments = log.entries + offset + sizeof entry;
    requests[entry.parent - log.parents].push_back(
        {entry.request, {arguments, arguments + entry.request.argument_bytes}});
    offset += entry_bytes(entry.request);
  }
  clear(log);
  return requests;
}

size_t index_of(const Answers& answers, const void* kernel) {
  const size_t index = reinterpret_cast<size_t>(kernel) - 1;
  if (index < answers.kernel_count) return index;
  const auto has_stub = [&](const KernelEntry& entry) { return entry.stub == kernel; };
  return std::find_if(answers.kernels, answers.kernels + answers.kernel_count, has_stub) - answers.kernels;
}

// A kernel that is no parent does not read `last`.
void launch(const Child& child, const LinkedKernel* kernel, const ParentArgument& last, hipStream_t stream) {
  const Request& request = child.request;
  check(hipConfigureCall({request.blocks[0], request.blocks[1], request.blocks[2]},
                         {request.threads[0], request.threads[1], request.threads[2]}, request.shared_bytes, stream));
  const size_t end = (child.arguments.size() + 7) / 8 * 8;
  if (end != 0) check(hipSetupArgument(child.arguments.data(), child.arguments.size(), 0));
  check(hipSetupArgument(&last, sizeof last, end));
  check(hipLaunchByPtr(kernel));
}

}  // namespace

void clear(Log& log) {
  log.claimed = 0;
  std::fill(std::begin(log.parents), std::end(log.parents), Parent{&log, 0});
}

// The stream keeps its order, so a child that is no parent counts as ended once it is in there.
void launch_descendants(Log& log, const LinkedKernel* table, const Answers& answers, hipStream_t stream,
                        hipEvent_t event) {
  Family family(std::move(take_requests(log).front()));
  for (;;) {
    std::vector<Family::Member*> parents;
    for (Family::Member* member = nullptr;
         parents.size() < most_parents_at_once && (member = family.next()) != nullptr;) {
      const size_t index = index_of(answers, member->request.kernel);
      Parent& parent = log.parents[parents.size()];
      if (table[index].is_parent) parent.pending = member->depth;
      launch(*member, &table[index], {&parent, &answers}, stream);
      table[index].is_parent ? parents.push_back(member) : family.end(*member);
    }
    if (parents.empty()) return;
    check(hipEventRecord(event, stream));
    check(hipEventSynchronize(event));
    std::vector<std::vector<Child>> requests = take_requests(log);
    for (size_t i = 0; i < parents.size(); ++i) family.end(*parents[i], std::move(requests[i]));
  }
}

}  // namespace lockstep::detail::children
