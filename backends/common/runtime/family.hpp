// CUDA's rules for when the descendants of a launch may start. It knows nothing of how they run.
//
// No kernel can wait for its children, so they all start after their parent's grid has ended. A member is complete
// once its grid has ended and all its children are complete. Only then do the members that follow it start.
#pragma once

#include <deque>
#include <list>
#include <vector>

#include "../children/requests.hpp"

namespace lockstep::detail::children {

struct Child {
  Request request;
  std::vector<char> arguments;
};

class Family {
 public:
  class Member : public Child {
   public:
    // How many launches are pending for as long as it runs, its own included. A tail launch takes its parent's place.
    Word depth = 0;

   private:
    friend class Family;

    std::list<Member>::iterator place;
    Member* parent = nullptr;
    std::vector<Member*> followers;  // Siblings that wait for it.
    std::vector<Member*> tails;      // The children in its tail stream that have yet to start, last first.
    unsigned awaited = 0;            // Counts the siblings that it waits for.
    Word unfinished = 0;             // Counts the children that are not complete, apart from `tails`.
  };

  // Takes what the grid that the host launched has asked for. Requests are in the order in which they were made.
  explicit Family(std::vector<Child> requests);

  // A launch that may start now, or null. Once it is null and all that it gave have ended, the family is complete.
  Member* next();

  // The member's grid has ended. This may destroy the member.
  void end(Member& member, std::vector<Child> requests = {});

 private:
  Member& add(Child child, Member* parent);
  void settle(Member* member);

  std::list<Member> members_;
  std::deque<Member*> ready_;
};

}  // namespace lockstep::detail::children
