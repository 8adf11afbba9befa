#include "collectives.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "errors.hpp"

namespace lockstep::detail::nccl {
namespace {

// What each rank tells all others before a collective.
struct Announcement {
  Kind kind;
  int32_t root, type, op;
  uint64_t bytes, weight;

  auto shared_part() const { return std::tie(kind, root, type, op, bytes); }

  std::string text() const {
    static const char* const names[] = {"AllReduce", "Reduce",   "ReduceScatter", "Broadcast",
                                        "AllGather", "AlltoAll", "Gather",        "Scatter",
                                        "Send",      "Recv",     "CommInitRank",  "CommSplit"};
    std::string text = std::string("nccl") + names[static_cast<int>(kind)] + " of " + std::to_string(bytes) + " bytes";
    if (kind <= Kind::reduce_scatter) text += ", type " + std::to_string(type) + ", operator " + std::to_string(op);
    const bool has_root =
        kind == Kind::reduce || kind == Kind::broadcast || kind == Kind::gather || kind == Kind::scatter;
    return has_root ? text + ", root " + std::to_string(root) : text;
  }
};

struct Span {
  size_t offset = 0, bytes = 0;
};

class Collective {
 public:
  Collective(Exchange& exchange, const Operation& operation)
      : exchange_(exchange), call_(operation), rank_(exchange.rank), count_(exchange.count), terms_(count_) {}

  void run() {
    agree();
    if (call_.kind == Kind::all_reduce) return all_reduce();
    if (call_.kind > Kind::reduce_scatter) return copy();
    for (size_t done = 0; done < call_.bytes; done += step_) {
      const size_t bytes = std::min(step_, call_.bytes - done);
      reduce(done, [&](int rank) {
        if (call_.kind == Kind::reduce_scatter) return Span{rank * call_.bytes + done, bytes};
        return rank == call_.root ? Span{done, bytes} : Span{};
      });
    }
  }

 private:
  // Each rank begins with another peer, so that they do not all turn to the same one.
  template <class Queue>
  void with_each_peer(Queue queue) {
    for (int i = 1; i < count_; ++i) queue((rank_ + i) % count_);
    exchange_.finish(collective_lane);
  }

  void send(int peer, const void* from, size_t bytes) { exchange_.send(peer, collective_lane, from, bytes); }
  void receive(int peer, void* to, size_t bytes) { exchange_.receive(peer, collective_lane, to, bytes); }

  void agree() {
    // Where nothing is computed, only the number of bytes matters.
    const int type = call_.kind <= Kind::reduce_scatter ? call_.type : ncclUint8;
    const Announcement own{call_.kind, call_.root, type, call_.op, call_.bytes, call_.weight};
    std::vector<Announcement> all(count_, own);
    with_each_peer([&](int peer) {
      send(peer, &own, sizeof own);
      receive(peer, &all[peer], sizeof own);
    });
    for (int rank = 0; rank < count_; ++rank) {
      if (all[rank].shared_part() != own.shared_part()) {
        fail(ncclInvalidUsage,
             "this rank has called " + own.text() + ", but rank " + std::to_string(rank) + " " + all[rank].text());
      }
      terms_[rank].weight = all[rank].weight;
    }
  }

  // Each rank gets `span_of(rank)` of every input, and combines them at `offset` of its output.
  template <class SpanOf>
  void reduce(size_t offset, SpanOf span_of) {
    const Span own = span_of(rank_);
    char* const scratch = exchange_.scratch(count_ * own.bytes);
    with_each_peer([&](int peer) {
      const Span theirs = span_of(peer);
      send(peer, call_.input + theirs.offset, theirs.bytes);
      receive(peer, scratch + peer * own.bytes, own.bytes);
      terms_[peer].values = scratch + peer * own.bytes;
    });
    if (own.bytes == 0) return;
    terms_[rank_].values = call_.input + own.offset;
    combine(call_.type, call_.op, terms_, call_.output + offset, own.bytes / size_of(call_.type));
  }

  void all_reduce() {
    // For so little, a second round costs more than that every rank computes everything.
    if (call_.bytes <= step_ / 16) return reduce(0, [&](int) { return Span{0, call_.bytes}; });
    for (size_t done = 0; done < call_.bytes; done += count_ * step_) {
      const size_t element = size_of(call_.type), elements = std::min(count_ * step_, call_.bytes - done) / element;
      const auto slice_of = [&](int rank) {
        const size_t first = elements * rank / count_, end = elements * (rank + 1) / count_;
        return Span{done + first * element, (end - first) * element};
      };
      const Span own = slice_of(rank_);
      reduce(own.offset, slice_of);
      with_each_peer([&](int peer) {
        const Span theirs = slice_of(peer);
        send(peer, call_.output + own.offset, own.bytes);
        receive(peer, call_.output + theirs.offset, theirs.bytes);
      });
    }
  }

  // Every rank that has an input sends to every rank that has an output. A buffer has one part for all, or one for
  // each.
  void copy() {
    const size_t bytes = call_.bytes;
    const int inputs = call_.input_parts(rank_, count_), outputs = call_.output_parts(rank_, count_);
    const char* input = call_.input;
    std::vector<char> saved;
    if (call_.kind == Kind::all_to_all && input == call_.output) {
      saved.assign(input, input + count_ * bytes);
      input = saved.data();
    }
    const auto input_for = [&](int rank) { return input + (inputs > 1 ? rank * bytes : 0); };
    const auto output_for = [&](int rank) { return call_.output + (outputs > 1 ? rank * bytes : 0); };
    with_each_peer([&](int peer) {
      if (inputs != 0 && call_.output_parts(peer, count_) != 0) send(peer, input_for(peer), bytes);
      if (outputs != 0 && call_.input_parts(peer, count_) != 0) receive(peer, output_for(peer), bytes);
    });
    if (inputs != 0 && outputs != 0) std::memmove(output_for(rank_), input_for(rank_), bytes);
  }

  Exchange& exchange_;
  const Operation& call_;
  const int rank_, count_;
  const size_t step_ = share_per_rank(size_t{512} << 10, count_);
  std::vector<Term> terms_;
};

std::vector<const Operation*> own_messages(const std::vector<Operation>& operations, Kind kind, int rank) {
  std::vector<const Operation*> found;
  for (const Operation& operation : operations) {
    if (operation.kind == kind && operation.root == rank) found.push_back(&operation);
  }
  return found;
}

// A message begins with its size.
void queue_message(Exchange& exchange, const Operation& message, size_t& announced) {
  const int peer = message.root;
  if (message.kind == Kind::send) {
    exchange.send(peer, message_lane, &message.bytes, sizeof message.bytes);
    return exchange.send(peer, message_lane, message.input, message.bytes);
  }
  exchange.receive(peer, message_lane, &announced, sizeof announced, [&] {
    if (announced == message.bytes) return;
    fail(ncclInvalidUsage, "ncclRecv expects " + std::to_string(message.bytes) + " bytes, but rank " +
                               std::to_string(message.root) + " has sent " + std::to_string(announced));
  });
  exchange.receive(peer, message_lane, message.output, message.bytes);
}

}  // namespace

int Operation::input_parts(int rank, int count) const {
  switch (kind) {
    case Kind::reduce_scatter:
    case Kind::all_to_all: return count;
    case Kind::broadcast: return rank == root ? 1 : 0;
    case Kind::scatter: return rank == root ? count : 0;
    case Kind::receive: return 0;
    default: return 1;
  }
}

int Operation::output_parts(int rank, int count) const {
  switch (kind) {
    case Kind::all_gather:
    case Kind::all_to_all:
    case Kind::join:
    case Kind::split: return count;
    case Kind::reduce: return rank == root ? 1 : 0;
    case Kind::gather: return rank == root ? count : 0;
    case Kind::send: return 0;
    default: return 1;
  }
}

void require_own_messages_match(const std::vector<Operation>& operations, int rank) {
  const auto sends = own_messages(operations, Kind::send, rank),
             receives = own_messages(operations, Kind::receive, rank);
  const auto agree = [](const Operation* a, const Operation* b) { return a->bytes == b->bytes; };
  if (std::equal(sends.begin(), sends.end(), receives.begin(), receives.end(), agree)) return;
  fail(ncclInvalidUsage, "a rank's ncclSend to itself needs an ncclRecv of the same size in the same group");
}

void perform(Exchange& exchange, const std::vector<Operation>& operations) {
  std::vector<size_t> announced(operations.size());
  for (size_t i = 0; i < operations.size(); ++i) {
    const Operation& operation = operations[i];
    if (operation.is_message() && operation.root != exchange.rank) queue_message(exchange, operation, announced[i]);
  }
  for (const Operation& operation : operations) {
    if (!operation.is_message()) Collective(exchange, operation).run();
  }
  const auto sends = own_messages(operations, Kind::send, exchange.rank);
  const auto receives = own_messages(operations, Kind::receive, exchange.rank);
  for (size_t i = 0; i < sends.size(); ++i) std::memmove(receives[i]->output, sends[i]->input, sends[i]->bytes);
  exchange.finish(message_lane);
}

}  // namespace lockstep::detail::nccl
