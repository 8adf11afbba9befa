// The ranks of a communicator that one thread drives, and what every such team must be able to do.
#pragma once

#include <doctest/doctest.h>
#include <nccl.h>

#include <functional>
#include <vector>

// A forked rank learns of a failure only from the exception, so these tests use REQUIRE throughout.
#define REQUIRE_OK(...) REQUIRE(static_cast<int>(__VA_ARGS__) == 0)

struct Member {
  ncclComm_t comm = nullptr;
  cudaStream_t stream = nullptr;
  int device = 0, rank = 0;
};

class Team {
 public:
  // It owns the communicators.
  explicit Team(const std::vector<ncclComm_t>& comms);
  Team(const Team&) = delete;
  ~Team();

  static Team of_all_devices();
  static Team of_rank(const ncclUniqueId& id, int rank, int count);

  // Calls `call` for each member in one group, with its device current.
  void together(const std::function<void(const Member&)>& call) const;
  void synchronize() const;

  int count = 0;  // In all threads and processes.
  std::vector<Member> members;
};

// At most four, so that every sum in these tests is exact in every type.
int devices_to_use();

// An array on each member's device, by rank.
class Arrays {
 public:
  Arrays(const Team& team, size_t bytes);
  Arrays(const Arrays&) = delete;
  ~Arrays();

  template <class T = char>
  T* of(const Member& member) const {
    return static_cast<T*>(by_rank_[member.rank]);
  }

  template <class T>
  void write(const Member& member, const std::vector<T>& values) const {
    copy(member, of(member), values.data(), values.size() * sizeof(T));
  }

  template <class T>
  std::vector<T> read(const Member& member) const {
    std::vector<T> values(bytes_ / sizeof(T));
    copy(member, values.data(), of(member), values.size() * sizeof(T));
    return values;
  }

 private:
  static void copy(const Member& member, void* to, const void* from, size_t bytes);

  size_t bytes_;
  std::vector<void*> by_rank_;
};

void check_reductions(const Team& team);
void check_collectives(const Team& team);
void check_messages(const Team& team);
void check_weighted_sums(const Team& team);
void check_split(const Team& team);
