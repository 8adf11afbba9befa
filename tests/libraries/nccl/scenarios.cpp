// Every call that moves data, against a plain reference. Each rank can compute what all others hold.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "team.hpp"

#if defined(LOCKSTEP_OWN_NCCL) || defined(RCCL_GATHER_SCATTER) || NCCL_VERSION_CODE >= NCCL_VERSION(2, 28, 0)
#define LOCKSTEP_HAS_GATHER
#endif

namespace {

struct Type {
  ncclDataType_t name;
  size_t size;
  bool is_integer;
  int lowest, highest;  // Of the inputs.
  double precision;
  void (*store)(double value, char* to);
  double (*load)(const char* from);
};

template <class T>
Type type_of(ncclDataType_t name, double precision = 0) {
  using Between = std::conditional_t<std::is_arithmetic_v<T>, double, float>;
  const bool is_tiny = precision > 0.01;
  return {name,
          sizeof(T),
          std::is_integral_v<T>,
          std::is_unsigned_v<T> || is_tiny ? 0 : -3,
          is_tiny ? 2 : 3,
          precision,
          [](double value, char* to) { *reinterpret_cast<T*>(to) = static_cast<T>(static_cast<Between>(value)); },
          [](const char* from) -> double { return static_cast<Between>(*reinterpret_cast<const T*>(from)); }};
}

std::vector<Type> all_types() {
  std::vector<Type> types = {type_of<int8_t>(ncclChar),          type_of<uint8_t>(ncclUint8),
                             type_of<int32_t>(ncclInt),          type_of<uint32_t>(ncclUint32),
                             type_of<int64_t>(ncclInt64),        type_of<uint64_t>(ncclUint64),
                             type_of<__half>(ncclHalf, 0x1p-10), type_of<__nv_bfloat16>(ncclBfloat16, 0x1p-7),
                             type_of<float>(ncclFloat, 0x1p-23), type_of<double>(ncclDouble, 0x1p-52)};
  // AMD's 8-bit formats depend on the GPU, and NVIDIA's need Hopper.
#if !defined(RCCL_BFLOAT16) && NCCL_VERSION_CODE >= NCCL_VERSION(2, 24, 0)
  int major = 9;
#ifndef LOCKSTEP_OWN_NCCL
  REQUIRE_OK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
#endif
  if (major >= 9) {
    types.push_back(type_of<__nv_fp8_e4m3>(ncclFloat8e4m3, 0x1p-3));
    types.push_back(type_of<__nv_fp8_e5m2>(ncclFloat8e5m2, 0x1p-2));
  }
#endif
  return types;
}

enum Shape { all_reduce, reduce, reduce_scatter, broadcast, all_gather, all_to_all, gather, scatter };

struct Case {
  Shape shape;
  Type type;
  ncclRedOp_t op;
  size_t size;
  int root;
  bool is_in_place;
};

double input_of(const Type& type, int rank, size_t index) {
  const uint64_t mixed = (index * 4 + rank + 1) * 0x9e3779b97f4a7c15;
  return type.lowest + static_cast<int>((mixed ^ mixed >> 29) * mixed >> 40) % (type.highest - type.lowest + 1);
}

double reduced(const Case& c, int count, size_t index) {
  double result = input_of(c.type, 0, index);
  for (int rank = 1; rank < count; ++rank) {
    const double next = input_of(c.type, rank, index);
    if (c.op == ncclSum || c.op == ncclAvg) result += next;
    if (c.op == ncclProd) result *= next;
    if (c.op == ncclMax) result = std::max(result, next);
    if (c.op == ncclMin) result = std::min(result, next);
  }
  if (c.op != ncclAvg) return result;
  return c.type.is_integer ? std::trunc(result / count) : result / count;
}

double output_of(const Case& c, int count, int rank, size_t index) {
  switch (c.shape) {
    case reduce_scatter: return reduced(c, count, rank * c.size + index);
    case broadcast: return input_of(c.type, c.root, index);
    case all_gather:
    case gather: return input_of(c.type, static_cast<int>(index / c.size), index % c.size);
    case all_to_all: return input_of(c.type, static_cast<int>(index / c.size), rank * c.size + index % c.size);
    case scatter: return input_of(c.type, c.root, rank * c.size + index);
    default: return reduced(c, count, index);
  }
}

ncclResult_t call(const Case& c, const void* in, void* out, const Member& m) {
  const ncclDataType_t type = c.type.name;
  switch (c.shape) {
    case all_reduce: return ncclAllReduce(in, out, c.size, type, c.op, m.comm, m.stream);
    case reduce: return ncclReduce(in, out, c.size, type, c.op, c.root, m.comm, m.stream);
    case reduce_scatter: return ncclReduceScatter(in, out, c.size, type, c.op, m.comm, m.stream);
    case all_gather: return ncclAllGather(in, out, c.size, type, m.comm, m.stream);
#ifdef LOCKSTEP_HAS_GATHER
    case all_to_all: return ncclAlltoAll(in, out, c.size, type, m.comm, m.stream);
    case gather: return ncclGather(in, out, c.size, type, c.root, m.comm, m.stream);
    case scatter: return ncclScatter(in, out, c.size, type, c.root, m.comm, m.stream);
#endif
    default:
      return c.is_in_place ? ncclBcast(out, c.size, type, c.root, m.comm, m.stream)
                           : ncclBroadcast(in, out, c.size, type, c.root, m.comm, m.stream);
  }
}

// Input and output lie in one array, among elements that must keep their value.
void run(const Team& team, const Case& c) {
  INFO("shape ", int{c.shape}, ", type ", int(c.type.name), ", operator ", int(c.op), ", size ", c.size, ", root ",
       c.root, ", in place ", c.is_in_place);
  constexpr size_t margin = 3;
  constexpr double filler = 96;
  const bool is_input_long = c.shape == reduce_scatter || c.shape == all_to_all || c.shape == scatter;
  const bool is_output_long = c.shape == all_gather || c.shape == all_to_all || c.shape == gather;
  const size_t inputs = c.size * (is_input_long ? team.count : 1), outputs = c.size * (is_output_long ? team.count : 1);
  const size_t total = c.is_in_place ? std::max(inputs, outputs) + 2 * margin : inputs + outputs + 3 * margin;
  const auto input_at = [&](int rank) { return margin + (c.is_in_place && is_output_long ? rank * c.size : 0); };
  const auto output_at = [&](int rank) {
    return margin + (!c.is_in_place ? inputs + margin : is_input_long ? rank * c.size : 0);
  };
  const auto before = [&](int rank, size_t i) {
    return i - input_at(rank) < inputs ? input_of(c.type, rank, i - input_at(rank)) : filler;
  };

  const Arrays arrays(team, total * c.type.size);
  for (const Member& m : team.members) {
    std::vector<char> bytes(total * c.type.size);
    for (size_t i = 0; i < total; ++i) c.type.store(before(m.rank, i), &bytes[i * c.type.size]);
    arrays.write(m, bytes);
  }
  team.together([&](const Member& m) {
    REQUIRE_OK(
        call(c, arrays.of(m) + input_at(m.rank) * c.type.size, arrays.of(m) + output_at(m.rank) * c.type.size, m));
  });
  for (const Member& m : team.members) {
    const std::vector<char> bytes = arrays.read<char>(m);
    const size_t first = output_at(m.rank);
    const size_t written = (c.shape == reduce || c.shape == gather) && m.rank != c.root ? 0 : outputs;
    const double tolerance = c.op == ncclAvg ? c.type.highest * c.type.precision : 0;
    size_t wrong = 0;
    for (size_t i = 0; i < total; ++i) {
      const double expected = i - first < written ? output_of(c, team.count, m.rank, i - first) : before(m.rank, i);
      wrong += !(std::abs(c.type.load(&bytes[i * c.type.size]) - expected) <= tolerance);
    }
    REQUIRE(wrong == 0);
  }
}

std::vector<int> numbers_of(int rank, size_t size) {
  std::vector<int> numbers(size);
  for (size_t i = 0; i < size; ++i) numbers[i] = static_cast<int>(i) * 4 + rank;
  return numbers;
}

}  // namespace

void check_reductions(const Team& team) {
  for (const Type& type : all_types()) {
    for (const ncclRedOp_t op : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg}) {
#ifndef LOCKSTEP_OWN_NCCL
      // NCCL 2.28 refuses a lone rank's average of 8-bit floats.
      if (op == ncclAvg && type.size == 1 && !type.is_integer) continue;
#endif
      run(team, {all_reduce, type, op, op == ncclAvg ? size_t{1031} : 67, 0, op == ncclProd});
    }
  }
}

void check_collectives(const Team& team) {
#ifdef LOCKSTEP_HAS_GATHER
  constexpr Shape last = scatter;
#else
  constexpr Shape last = all_gather;
#endif
  const Type small = type_of<__half>(ncclHalf), large = type_of<double>(ncclDouble);
  for (int number = 0; number <= last; ++number) {
    const auto shape = static_cast<Shape>(number);
    const bool may_be_in_place = shape != all_to_all;
    run(team, {shape, small, ncclSum, 0, 0, false});
    run(team, {shape, small, ncclMax, 1, team.count - 1, false});
    run(team, {shape, small, ncclSum, 37, team.count / 2, may_be_in_place});
#ifndef LOCKSTEP_SMALL_SIZES
    // On the CPU these take several steps, and fill the buffers between ranks.
    const size_t size = shape == all_reduce || shape == broadcast ? 140001 : 33001;
    run(team, {shape, large, ncclSum, size, team.count - 1, may_be_in_place});
#endif
  }
  run(team, {all_reduce, large, ncclMin, 4099, 0, false});
}

// Each rank sends two messages to the next, before it receives, with a collective between them.
void check_messages(const Team& team) {
#ifdef LOCKSTEP_SMALL_SIZES
  constexpr size_t size = 1001;
#else
  constexpr size_t size = 400001;
#endif
#ifdef RCCL_BFLOAT16
  // RCCL 2.13 loses the second of a group's messages from a rank to itself.
  const size_t head = team.count > 1 ? 5 : 0;
#else
  const size_t head = 5;
#endif
  const Arrays sent(team, size * sizeof(int)), received(team, size * sizeof(int)), sum(team, sizeof(int));
  for (const Member& m : team.members) sent.write(m, numbers_of(m.rank, size));
  team.together([&](const Member& m) {
    const int next = (m.rank + 1) % team.count, previous = (m.rank + team.count - 1) % team.count;
    if (head != 0) REQUIRE_OK(ncclSend(sent.of<int>(m), head, ncclInt, next, m.comm, m.stream));
    REQUIRE_OK(ncclGroupStart());
    REQUIRE_OK(ncclAllReduce(sent.of<int>(m) + 1, sum.of(m), 1, ncclInt, ncclSum, m.comm, m.stream));
    REQUIRE_OK(ncclSend(sent.of<int>(m) + head, size - head, ncclInt, next, m.comm, m.stream));
    REQUIRE_OK(ncclGroupEnd());
    if (head != 0) REQUIRE_OK(ncclRecv(received.of<int>(m), head, ncclInt, previous, m.comm, m.stream));
    REQUIRE_OK(ncclRecv(received.of<int>(m) + head, size - head, ncclInt, previous, m.comm, m.stream));
  });
  for (const Member& m : team.members) {
    REQUIRE((received.read<int>(m) == numbers_of((m.rank + team.count - 1) % team.count, size)));
    REQUIRE(sum.read<int>(m)[0] == 4 * team.count + team.count * (team.count - 1) / 2);
  }
}

// Each rank has its own weight. One on the device is read in the stream's order, and the operator may end before that.
void check_weighted_sums(const Team& team) {
  const Arrays values(team, 2 * sizeof(int)), weights(team, sizeof(int));
  for (const ncclScalarResidence_t residence : {ncclScalarHostImmediate, ncclScalarDevice}) {
    std::vector<ncclRedOp_t> ops(team.count);
    for (const Member& m : team.members) {
      int weight = m.rank + 2;
      values.write<int>(m, {1, m.rank});
      weights.write<int>(m, {0});
      int* const scalar = residence == ncclScalarDevice ? weights.of<int>(m) : &weight;
      REQUIRE_OK(ncclRedOpCreatePreMulSum(&ops[m.rank], scalar, ncclInt, residence, m.comm));
      weights.write<int>(m, {weight});
      weight = 0;
    }
    team.together([&](const Member& m) {
      REQUIRE_OK(ncclAllReduce(values.of(m), values.of(m), 2, ncclInt, ops[m.rank], m.comm, m.stream));
    });
    std::vector<int> expected(2);
    for (int rank = 0; rank < team.count; ++rank) expected[0] += rank + 2, expected[1] += (rank + 2) * rank;
    for (const Member& m : team.members) {
      REQUIRE_OK(ncclRedOpDestroy(ops[m.rank], m.comm));
      REQUIRE((values.read<int>(m) == expected));
    }
  }
}

// Rank 1 stays out, and the others turn their order round.
void check_split([[maybe_unused]] const Team& team) {
#if NCCL_VERSION_CODE >= NCCL_VERSION(2, 18, 0)
  std::vector<ncclComm_t> by_rank(team.count), parts;
  team.together([&](const Member& m) {
    by_rank[m.rank] = m.comm;
    REQUIRE_OK(ncclCommSplit(m.comm, m.rank == 1 ? NCCL_SPLIT_NOCOLOR : 7, -m.rank, &by_rank[m.rank], nullptr));
  });
  const int count = std::max(team.count - 1, 1);
  for (const Member& m : team.members) {
    REQUIRE((by_rank[m.rank] == nullptr) == (m.rank == 1));
    if (m.rank == 1) continue;
    int rank = -1;
    REQUIRE_OK(ncclCommUserRank(by_rank[m.rank], &rank));
    REQUIRE(rank == count - std::max(m.rank, 1));
    parts.push_back(by_rank[m.rank]);
  }
  if (parts.empty()) return;
  const Team part(parts);
  REQUIRE(part.count == count);
  run(part, {all_gather, type_of<int>(ncclInt), ncclSum, 9, 0, false});
#endif
}
