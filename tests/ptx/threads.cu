// Warp operations, barriers and special registers.
#include "trial.cuh"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WORD(text) PIECE(text, b32, b32, b32, b32)
#define SHUFFLE(mode)                                                                               \
  WORD("shfl.sync" mode ".b32 %0|p, %1, %2, %3, -1; @!p not.b32 %0, %0;")                           \
  WORD("shfl.sync" mode ".b32 %0|p, %1, 3, 0x1807, 0xffffffff; @!p not.b32 %0, %0;")
#define VOTE(name, vote) WORD("setp.lt.s32 q, %2, 16; " name " p, " vote "; selp.u32 %0, 1, 0, p;")
// The odd lanes, with their own mask.
#define SOME(text) RESULT(text, b32, if (threadIdx.x % 2 != 0) RUN(text, b32, b32, count, b32))

SUITE(warps) {
  SHUFFLE(".up") SHUFFLE(".down") SHUFFLE(".bfly") SHUFFLE(".idx")
  PIECE("shfl.sync.up.b32 %0, %1, 1, 0, -1;", f32, f32, f32, f32) SOME("shfl.sync.bfly.b32 %0, %1, 6, 31, 0xaaaaaaaa;")
  VOTE("vote.sync.all.pred", "q, -1") VOTE("vote.sync.any.pred", "!q, -1") VOTE("vote.sync.uni.pred", "q, -1")
  WORD("setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, !p, -1;") SOME("setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xaaaaaaaa;")
  WORD("bar.warp.sync -1; activemask.b32 %0;")
}

SUITE(matches_and_reductions) {
  PIECE("match.any.sync.b32 %0, %1, -1;", b32, count, b32, b32) PIECE("match.any.sync.b64 %0, %3, -1;", b32, b64, b64, b64)
  WORD("match.all.sync.b32 %0|p, %2, -1; @p xor.b32 %0, %0, 5;") PIECE("match.all.sync.b64 %0, %2, -1;", b32, b64, b64, b64)
  WORD("redux.sync.add.u32 %0, %1, -1;") WORD("redux.sync.add.s32 %0, %1, -1;") WORD("redux.sync.min.u32 %0, %1, -1;")
  WORD("redux.sync.min.s32 %0, %1, -1;") WORD("redux.sync.max.u32 %0, %1, -1;") WORD("redux.sync.max.s32 %0, %1, -1;")
  WORD("redux.sync.and.b32 %0, %2, -1;") WORD("redux.sync.or.b32 %0, %2, -1;") WORD("redux.sync.xor.b32 %0, %1, -1;")
  SOME("redux.sync.add.u32 %0, %1, 0xaaaaaaaa;")
}

// nvcc no longer takes the forms without .sync, so it runs what the manual gives as their equals.
#ifdef __LOCKSTEP_NVCC__
#define OLD(before, name, rest, after) WORD(before name rest ";" after)
#else
#define OLD(before, name, rest, after) RESULT(before name rest ";" after, b32, RUN(before name ".sync" rest ", -1;" after, b32, b32, b32, b32))
#endif
#define OLD_VOTE(mode) OLD("setp.lt.s32 q, %2, 16; ", "vote", mode ".pred p, q", " selp.u32 %0, 1, 0, p;")

SUITE(before_volta) {
  OLD("", "shfl", ".up.b32 %0, %1, %2, %3", "") OLD("", "shfl", ".down.b32 %0, %1, %2, %3", "")
  OLD("", "shfl", ".bfly.b32 %0, %1, %2, %3", "") OLD("", "shfl", ".idx.b32 %0|p, %1, %2, %3", "")
  OLD("setp.lt.s32 p, %1, 0; ", "vote", ".ballot.b32 %0, p", "")
  OLD_VOTE(".all") OLD_VOTE(".any") OLD_VOTE(".uni")
}

#define REGISTER(name) WORD("mov.u32 %0, %%" name ";")
#define HOLDS(text) WORD(text " selp.u32 %0, 1, 0, p;")

SUITE(registers) {
  REGISTER("tid.x") REGISTER("tid.y") REGISTER("ntid.x") REGISTER("ntid.z") REGISTER("ctaid.x") REGISTER("ctaid.z")
  REGISTER("nctaid.x") REGISTER("nctaid.y") REGISTER("laneid") REGISTER("lanemask_eq") REGISTER("lanemask_lt")
  REGISTER("lanemask_le") REGISTER("lanemask_gt") REGISTER("lanemask_ge") REGISTER("dynamic_smem_size")
  WORD("mov.u32 %0, WARP_SZ;") WORD("mov.v4.u32 {x, y, z, w}, %%ntid; mad.lo.u32 %0, y, z, x;")
  PIECE("mov.u16 %0, %%tid.x;", b16, b32, b32, b32) PIECE("cvt.u64.u32 %0, %%ctaid.x;", b64, b32, b32, b32)
  HOLDS("mov.u32 x, %%warpid; mov.u32 y, %%nwarpid; setp.lt.u32 p, x, y;")
  HOLDS("mov.u32 x, %%smid; mov.u32 y, %%nsmid; setp.lt.u32 p, x, y;")
  HOLDS("mov.u32 x, %%dynamic_smem_size; mov.u32 y, %%total_smem_size; setp.le.u32 p, x, y;")
  HOLDS("mov.u64 l, %%clock64; nanosleep.u32 100; mov.u64 m, %%clock64; setp.lt.u64 p, l, m;")
  HOLDS("mov.u32 x, %%clock; pmevent 1; pmevent.mask 3; mov.u32 y, %%clock; sub.u32 x, y, x; setp.ge.s32 p, x, 0;")
  HOLDS("mov.u32 x, %%clock_hi; mov.u64 l, %%clock64; mov.b64 {z, y}, l; sub.u32 x, y, x; setp.le.u32 p, x, 1;")
  HOLDS("mov.u32 x, %%globaltimer_hi; mov.u32 w, %%globaltimer_lo; mov.u64 m, %%globaltimer; mov.b64 l, {w, x}; setp.le.u64 p, l, m;")
}

__device__ __forceinline__ unsigned* words() {
  __shared__ unsigned all[block_threads];
  return all;
}

#define WAIT(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")
// The threads within `apart` of each other swap a value.
#define SWAP(text, apart, ...) \
  RESULT(text, b32, words()[threadIdx.x] = INPUT(b32, 0); WAIT(text, __VA_ARGS__); d = words()[threadIdx.x ^ (apart)]; __syncthreads(); \
         words()[threadIdx.x] = 0; __syncthreads())
#define REDUCE(name, operands) \
  WORD("setp.lt.s32 q, %2, 16; " name ".popc.u32 %0, " operands ";") VOTE(name ".and.pred", operands) VOTE(name ".or.pred", operands)
// The first warp hands each of the others a value in turn, and runs ahead as far as it may.
#define HAND_OVER(arrive, wait)                                                                          \
  RESULT(arrive " and " wait, b32, const unsigned warp = threadIdx.x / 32;                                \
         for (unsigned round = 0; round < 7; ++round) {                                                  \
           const unsigned taker = 1 + round % 3;                                                         \
           if (warp == 0) {                                                                              \
             if (round >= 3) WAIT(wait " %0, 64;", "r"(4 + taker));                                      \
             words()[32 * taker + threadIdx.x] = INPUT(b32, 0) + round;                                  \
             WAIT(arrive " %0, 64;", "r"(taker));                                                        \
           } else if (warp == taker) {                                                                   \
             WAIT(wait " %0, 64;", "r"(taker));                                                          \
             d = d * 31 + words()[threadIdx.x ^ 1];                                                      \
             if (round + 3 < 7) WAIT(arrive " %0, 64;", "r"(4 + taker));                                 \
           }                                                                                             \
         }                                                                                               \
         __syncthreads())

SUITE(barriers) {
  SWAP("bar.sync 0;", 127, ) SWAP("barrier.sync 15;", 64, ) SWAP("barrier.cta.sync.aligned 3, 128;", 96, )
  SWAP("bar.cta.sync %0, 64;", 63, "r"(1 + threadIdx.x / 64)) SWAP("bar.sync %0, %1;", 31, "r"(8 + threadIdx.x / 32), "n"(32))
  REDUCE("bar.red", "0, q") REDUCE("barrier.red", "2, 128, !q")
  WORD("mov.u32 x, %%tid.x; shr.u32 x, x, 6; add.u32 x, x, 1; setp.lt.s32 p, %1, 0; bar.red.popc.u32 %0, x, 64, p;")
  RESULT("barrier.sync 0; at two places", b32, words()[threadIdx.x] = INPUT(b32, 0);
         if (threadIdx.x < 64) { WAIT("barrier.sync 0;", ); d = words()[threadIdx.x + 64]; } else { d = 5; WAIT("barrier.sync 0;", ); })
}

SUITE(arrivals) {
  HAND_OVER("bar.arrive", "bar.sync") HAND_OVER("barrier.arrive", "barrier.sync")
  // No thread waits for this one, and the next block must not find it.
  RESULT("bar.arrive 1, 64; at the end", b32, if (threadIdx.x < 32) WAIT("bar.arrive 1, 64;", ))
}

SUITE(ended_warps) {
  RESULT("bar.sync 1; after exit;", b32, words()[threadIdx.x] = INPUT(b32, 0); *t.results = 9;
         if (threadIdx.x >= 80) asm volatile("exit;");
         WAIT("bar.sync 1;", ); d = words()[79 - threadIdx.x])
}

// %1 is a barrier's address in shared memory, and %2 its generic one.
#define OBJECT(count, text)                                                                                       \
  RESULT(text, b32, __shared__ uint64_t object; const unsigned address = __cvta_generic_to_shared(&object);        \
         if (threadIdx.x == 0) WAIT("mbarrier.init.shared.b64 [%0], %1;", "r"(address), "r"(count));              \
         __syncthreads();                                                                                         \
         for (unsigned round = 0; round < 2; ++round) {                                                           \
           words()[threadIdx.x] = INPUT(b32, 0) + round;                                                          \
           unsigned extra = 0;                                                                                    \
           asm volatile(SCOPED(text) : "+r"(extra) : "r"(address), "l"(&object), "r"(round) : "memory");          \
           d = d * 31 + words()[threadIdx.x ^ 127] + extra;                                                       \
           __syncthreads();                                                                                       \
         }                                                                                                        \
         if (threadIdx.x == 0) WAIT("mbarrier.inval.shared.b64 [%0];", "r"(address)))
#define UNTIL(test) " AGAIN: mbarrier.test_wait" test "; @!p bra AGAIN;"
// One thread's own barrier.
#define ALONE(text) \
  RESULT(text, b32, __shared__ uint64_t objects[block_threads]; \
         asm volatile(SCOPED(text) : "=r"(d) : "r"(static_cast<unsigned>(__cvta_generic_to_shared(objects + threadIdx.x))), \
                      "l"(objects + threadIdx.x), "r"(5 + threadIdx.x) : "memory"))

SUITE(barrier_objects) {
  OBJECT(block_threads, "mbarrier.arrive.shared.b64 l, [%1];" UNTIL(".shared.b64 p, [%1], l"))
  OBJECT(block_threads, "mbarrier.arrive.release.cta.b64 _, [%2];" UNTIL(".parity.acquire.cta.b64 p, [%2], %3"))
  OBJECT(2 * block_threads, "mbarrier.arrive.noComplete.shared::cta.b64 l, [%1], 1; mbarrier.arrive.b64 l, [%2];" UNTIL(".b64 p, [%2], l"))
  OBJECT(block_threads, "cp.async.mbarrier.arrive.shared.b64 [%1]; mbarrier.arrive.shared.b64 l, [%1];" UNTIL(".shared.b64 p, [%1], l"))
  OBJECT(2 * block_threads, "cp.async.mbarrier.arrive.noinc.b64 [%2]; mbarrier.arrive.b64 l, [%2];" UNTIL(".b64 p, [%2], l"))
  ALONE("mbarrier.init.b64 [%2], %3; mbarrier.arrive.noComplete.b64 l, [%2], 2; mbarrier.arrive.noComplete.b64 l, [%2], 1; "
        "mbarrier.pending_count.b64 %0, l; mbarrier.test_wait.b64 p, [%2], l; @p mov.u32 %0, 0; mbarrier.inval.b64 [%2];")
  ALONE("mbarrier.init.shared.b64 [%1], 5; mbarrier.arrive_drop.noComplete.shared.b64 l, [%1], 2; mbarrier.arrive.shared.b64 l, [%1], 2; "
        "mbarrier.arrive_drop.shared.b64 l, [%1]; mbarrier.test_wait.shared.b64 p, [%1], l; "
        "mbarrier.arrive.noComplete.shared.b64 l, [%1], 1; mbarrier.pending_count.b64 %0, l; @p add.u32 %0, %0, 100;")
}
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

int main(int argc, char** argv) {
  Trials trials(argc, argv);
  trials.run<warps>();
  trials.run<matches_and_reductions>();
  trials.run<before_volta>();
  trials.run<registers>(200);
  trials.run<barriers>();
  trials.run<arrivals>();
  trials.run<ended_warps>();
  trials.run<barrier_objects>();
}
