#include "family.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace lockstep::detail::children {

Family::Family(std::vector<Child> requests) { end(add({}, nullptr), std::move(requests)); }

Family::Member& Family::add(Child child, Member* parent) {
  Member& member = members_.emplace_back();
  static_cast<Child&>(member) = std::move(child);
  member.place = std::prev(members_.end());
  member.parent = parent;
  return member;
}

// A wait for an event is a member that has no grid.
Family::Member* Family::next() {
  while (!ready_.empty()) {
    Member* const member = ready_.front();
    ready_.pop_front();
    if (member->request.action == Action::launch) return member;
    settle(member);
  }
  return nullptr;
}

void Family::end(Member& member, std::vector<Child> requests) {
  std::map<std::tuple<Word, Word, unsigned>, Member*> last_in_stream;
  std::map<Word, Member*> last_before_event;
  for (Child& each : requests) {
    const Request request = each.request;
    Member*& last = last_in_stream[{request.stream, request.owning_block, request.owning_thread}];
    if (request.action == Action::record) {
      last_before_event[request.event] = last;
      continue;
    }
    Member& child = add(std::move(each), &member);
    child.depth = request.stream == tail_stream ? std::max<Word>(member.depth, 1) : member.depth + 1;
    if (request.stream == tail_stream) {
      member.tails.push_back(&child);
      continue;
    }
    ++member.unfinished;
    for (Member* earlier : {last, request.action == Action::wait ? last_before_event[request.event] : nullptr}) {
      if (earlier == nullptr) continue;
      earlier->followers.push_back(&child);
      ++child.awaited;
    }
    if (request.stream != forgotten_stream) last = &child;
    if (child.awaited == 0) ready_.push_back(&child);
  }
  std::reverse(member.tails.begin(), member.tails.end());
  settle(&member);
}

// Starts the member's next tail launch or completes it, if its children allow that. A completion may reach its
// ancestors.
void Family::settle(Member* member) {
  while (member != nullptr && member->unfinished == 0) {
    if (!member->tails.empty()) {
      member->unfinished = 1;
      ready_.push_back(member->tails.back());
      member->tails.pop_back();
      return;
    }
    for (Member* follower : member->followers) {
      if (--follower->awaited == 0) ready_.push_back(follower);
    }
    Member* const parent = member->parent;
    members_.erase(member->place);
    if (parent != nullptr) --parent->unfinished;
    member = parent;
  }
}

}  // namespace lockstep::detail::children
