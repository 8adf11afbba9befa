// The memory behind cudaMalloc, and behind malloc in a kernel.
#include "backends/openmp/runtime/territory.hpp"

#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

#include "backends/openmp/runtime/free_ranges.hpp"
#include "backends/openmp/runtime/kernel_heap.hpp"

using namespace lockstep::detail::runtime;

TEST_CASE("free ranges join their neighbours, and the tightest is taken") {
  FreeRanges ranges;
  ranges.add({100, 200});
  ranges.add({300, 330});
  CHECK(ranges.take(101) == std::nullopt);
  CHECK(ranges.take(20) == 300U);
  CHECK(ranges.add({200, 320}).bytes() == 230);
  CHECK(ranges.take(230) == 100U);
  CHECK(!ranges.largest());
}

TEST_CASE("removing from free ranges may span several, and the gaps between them") {
  FreeRanges ranges;
  for (const uintptr_t begin : {100, 200, 300}) ranges.add({begin, begin + 50});
  ranges.remove({150, 200});
  CHECK(ranges.bytes() == 150);
  ranges.remove({140, 320});
  CHECK(ranges.bytes() == 70);
  CHECK(ranges.take(30) == 320U);
  CHECK(ranges.take(40) == 100U);
}

TEST_CASE("small blocks that are freed between live ones give their pages back" *
          doctest::skip(has_address_sanitizer())) {
  constexpr size_t bytes = (1 << 20) + 48, count = 240;
  const size_t page = getpagesize();
  std::vector<char*> blocks(count);
  for (char*& block : blocks) block = static_cast<char*>(allocate_in_territory(bytes));
  for (char* block : blocks) block[0] = block[bytes / 2] = block[bytes - 1] = 7;
  for (size_t i = 0; i < count; ++i) {
    if (i % 4 != 0) free_in_territory(blocks[i], bytes);
  }
  size_t resident = 0, intact = 0;
  for (size_t i = 0; i < count; ++i) {
    char* const middle = blocks[i] + bytes / 2;
    unsigned char state = 0;
    if (i % 4 == 0) {
      intact += blocks[i][0] == 7 && *middle == 7 && blocks[i][bytes - 1] == 7;
    } else if (mincore(middle - reinterpret_cast<uintptr_t>(middle) % page, page, &state) == 0) {
      resident += state & 1;
    }
  }
  CHECK(resident <= 66);
  CHECK(intact == count / 4);
  for (size_t i = 0; i < count; i += 4) free_in_territory(blocks[i], bytes);
}

TEST_CASE("a freed block's pages serve the next of its size") {
  if (has_address_sanitizer()) return;
  constexpr size_t bytes = 20 << 20;
  char* const first = static_cast<char*>(allocate_in_territory(bytes));
  first[bytes / 2] = 42;
  free_in_territory(first, bytes);
  char* const second = static_cast<char*>(allocate_in_territory(bytes));
  CHECK(second[bytes / 2] == 42);
  free_in_territory(second, bytes);
}

TEST_CASE("the kernels' heap gives aligned blocks that outlive their threads and do not overlap") {
  struct Block {
    unsigned char* begin;
    size_t bytes, alignment;
  };
  std::vector<Block> blocks(8000);
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (size_t first = 0; first < 4; ++first) {
    threads.emplace_back([&, first] {
      std::mt19937 random(first);
      for (size_t i = first; i < blocks.size(); i += 4) {
        const size_t bytes = random() % (size_t{2} << random() % 16), alignment = size_t{1} << random() % 13;
        lockstep_free(lockstep_malloc(bytes));
        blocks[i] = {static_cast<unsigned char*>(lockstep_aligned_malloc(bytes, alignment)), bytes, alignment};
        std::memset(blocks[i].begin, static_cast<int>(i % 251), bytes);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (size_t i = 0; i < blocks.size(); ++i) {
    const auto [begin, bytes, alignment] = blocks[i];
    const bool is_right = may_be_in_territory(begin) &&
                          reinterpret_cast<uintptr_t>(begin) % std::max<size_t>(alignment, 16) == 0 &&
                          static_cast<size_t>(std::count(begin, begin + bytes, i % 251)) == bytes;
    REQUIRE(is_right);
    lockstep_free(begin);
  }
  CHECK(lockstep_malloc(SIZE_MAX) == nullptr);
  CHECK(lockstep_aligned_malloc(8, 24) == nullptr);
}
