// What a rank sends, receives and computes for each of NCCL's calls. It touches no memory of another rank.
#pragma once

#include "exchange.hpp"
#include "reduction.hpp"

namespace lockstep::detail::nccl {

enum class Kind : int32_t {
  all_reduce,
  reduce,
  reduce_scatter,
  broadcast,
  all_gather,
  all_to_all,
  gather,
  scatter,
  send,
  receive,
  join,  // These two are all_gather, on the library's own memory.
  split,
};

struct Operation {
  Kind kind;
  const char* input;
  char* output;
  size_t bytes;  // Of one rank's part.
  int root = 0;  // Or the peer.
  ncclDataType_t type = ncclUint8;
  ncclRedOp_t op = ncclSum;
  uint64_t weight = 0;

  bool is_message() const { return kind == Kind::send || kind == Kind::receive; }

  // How many such parts the rank reads and writes.
  int input_parts(int rank, int count) const;
  int output_parts(int rank, int count) const;
};

// Fails unless a rank's messages to itself pair up.
void require_own_messages_match(const std::vector<Operation>& operations, int rank);

// Runs the collectives in turn, and the messages meanwhile. If ranks disagree about a call, it fails before it writes.
void perform(Exchange& exchange, const std::vector<Operation>& operations);

// Gives every rank's `own`.
template <class T>
std::vector<T> tell_all(Exchange& exchange, Kind kind, const T& own) {
  std::vector<T> all(exchange.count);
  perform(exchange, {{kind, reinterpret_cast<const char*>(&own), reinterpret_cast<char*>(all.data()), sizeof own}});
  return all;
}

}  // namespace lockstep::detail::nccl
