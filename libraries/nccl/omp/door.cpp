#include "door.hpp"

#include <sys/socket.h>

#include <cerrno>

#include "errors.hpp"

namespace lockstep::detail::nccl {
namespace {

// These bound the descriptors that strangers can take. Further callers wait in the system's queue.
constexpr size_t most_callers = 128;
constexpr auto longest_silence = std::chrono::seconds(60);

Secret proof_of(Purpose purpose, const Secret& secret, const Secret& challenge, const Knock& knock) {
  const struct {
    Secret of_listener, of_caller;
    Greeting greeting;
  } said{challenge, knock.challenge, knock.greeting};
  return derive(secret, purpose, said);
}

// It takes the same time wherever they differ.
bool are_equal(const Secret& a, const Secret& b) { return ((a[0] ^ b[0]) | (a[1] ^ b[1])) == 0; }

// A new connection has room for so few bytes.
bool say(const Descriptor& socket, const Secret& words) {
  return send(socket.number(), words.data(), sizeof words, MSG_NOSIGNAL) == sizeof words;
}

}  // namespace

void Door::challenge_callers() {
  for (const Descriptor& listener : listeners_) {
    while (callers_.size() < most_callers) {
      Caller caller{accept_from(listener), random_secret()};
      if (!caller.socket.is_open()) break;
      if (say(caller.socket, caller.challenge)) callers_.push_back(std::move(caller));
    }
  }
}

bool Door::hear(Caller& caller) const {
  Knock& knock = caller.knock;
  const ssize_t bytes =
      recv(caller.socket.number(), reinterpret_cast<char*>(&knock) + caller.heard, sizeof knock - caller.heard, 0);
  if (bytes == 0 || (bytes < 0 && errno != EAGAIN && errno != EINTR)) return false;
  if (bytes > 0) caller.heard += bytes;
  if (caller.heard < sizeof knock) return Clock::now() - caller.arrival < longest_silence;
  return are_equal(knock.proof, proof_of(Purpose::call, secret_, caller.challenge, knock)) &&
         knock.greeting.callee == callee_ &&
         say(caller.socket, proof_of(Purpose::answer, secret_, caller.challenge, knock));
}

Visitor Door::admit(const Patience& patience) {
  while (true) {
    challenge_callers();
    std::vector<pollfd> watched;
    for (auto caller = callers_.begin(); caller != callers_.end();) {
      if (!hear(*caller)) {
        caller = callers_.erase(caller);
      } else if (caller->heard == sizeof(Knock)) {
        Visitor visitor{std::move(caller->socket), caller->knock.greeting};
        callers_.erase(caller);
        return visitor;
      } else {
        watched.push_back({caller++->socket.number(), POLLIN, 0});
      }
    }
    if (callers_.size() < most_callers) {
      for (const Descriptor& listener : listeners_) watched.push_back({listener.number(), POLLIN, 0});
    }
    patience.wait(std::move(watched));
  }
}

void introduce(const Descriptor& socket, const Secret& secret, const Greeting& greeting, const Patience& patience) {
  Secret challenge{}, answer{};
  patience.receive_all(socket, &challenge, sizeof challenge);
  Knock knock{random_secret(), greeting, {}};
  knock.proof = proof_of(Purpose::call, secret, challenge, knock);
  patience.send_all(socket, &knock, sizeof knock);
  patience.receive_all(socket, &answer, sizeof answer);
  if (!are_equal(answer, proof_of(Purpose::answer, secret, challenge, knock))) {
    fail(ncclRemoteError, "the process that answered does not know the unique id");
  }
}

}  // namespace lockstep::detail::nccl
