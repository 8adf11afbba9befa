#include "exchange.hpp"

namespace lockstep::detail::nccl {

Exchange::Exchange(int own_rank, std::vector<std::unique_ptr<Link>> links, const Alarm& alarm)
    : rank(own_rank), count(static_cast<int>(links.size() / lane_count)), alarm_(alarm), channels_(links.size()) {
  for (size_t i = 0; i < links.size(); ++i) channels_[i].link = std::move(links[i]);
}

void Exchange::send(int peer, Lane lane, const void* from, size_t bytes) {
  if (bytes == 0) return;
  channels_[peer * lane_count + lane].sends.push_back({static_cast<char*>(const_cast<void*>(from)), bytes, {}});
  ++unfinished_[lane];
}

void Exchange::receive(int peer, Lane lane, void* to, size_t bytes, std::function<void()> then) {
  if (bytes == 0) return;
  channels_[peer * lane_count + lane].receives.push_back({static_cast<char*>(to), bytes, std::move(then)});
  ++unfinished_[lane];
}

char* Exchange::scratch(size_t bytes) {
  if (scratch_.size() < bytes) scratch_.resize(bytes);
  return scratch_.data();
}

bool Exchange::advance() {
  alarm_.throw_if_aborted();
  bool has_moved = false;
  for (size_t i = 0; i < channels_.size(); ++i) {
    Channel& channel = channels_[i];
    for (std::deque<Transfer>* transfers : {&channel.sends, &channel.receives}) {
      if (transfers->empty()) continue;
      Transfer& first = transfers->front();
      const size_t bytes = transfers == &channel.sends ? channel.link->write(first.next, first.left)
                                                       : channel.link->read(first.next, first.left);
      has_moved = has_moved || bytes != 0;
      first.next += bytes;
      first.left -= bytes;
      if (first.left != 0) continue;
      if (first.then) first.then();
      transfers->pop_front();
      --unfinished_[i % lane_count];
    }
  }
  return has_moved;
}

void Exchange::sleep() {
  std::vector<pollfd> watched;
  std::vector<Link*> links;
  for (const Channel& channel : channels_) {
    if (channel.sends.empty() && channel.receives.empty()) continue;
    watched.push_back(channel.link->prepare_sleep(!channel.receives.empty(), !channel.sends.empty()));
    links.push_back(channel.link.get());
  }
  if (advance()) return;
  alarm_.sleep(watched);
  for (size_t i = 0; i < links.size(); ++i) {
    if (watched[i].revents != 0) links[i]->wake();
  }
}

void Exchange::finish(Lane lane) {
  // A peer that is at work answers sooner than a sleeper wakes. Yielding would lose a whole time slice to a kernel.
  constexpr auto spin_time = std::chrono::microseconds(20);
  auto moved_at = Clock::now();
  while (unfinished_[lane] != 0) {
    if (advance()) {
      moved_at = Clock::now();
    } else if (Clock::now() - moved_at > spin_time) {
      sleep();
    }
  }
}

}  // namespace lockstep::detail::nccl
