// The scalar and vector units' arithmetic, against values worked out from AMD's manual and against the host.
#include "instructions.hpp"

#include "../support/scramble.hpp"

// Runs scalar instructions on s20 and s21, and gives s22 and scc.
#define SCALAR(text)                                                 \
  "v_readfirstlane_b32 s20, v0\n v_readfirstlane_b32 s21, v2\n" text \
  "\n s_cselect_b32 s23, 1, 0\n v_mov_b32 v6, s22\n v_mov_b32 v7, s23"

#define IN_MODE(mode, text)                                       \
  "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 10), " mode "\n" text \
  "\n s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 10), 0x3f0"

TEST_CASE("scalar instructions set scc") {
  CHECK_ASSEMBLY(SCALAR("s_add_u32 s22, s20, s21"), 0xffffffff, 2, 0, pair(1, 1));
  CHECK_ASSEMBLY(SCALAR("s_add_i32 s22, s20, s21"), 0xffffffff, 2, 0, pair(1, 0));
  CHECK_ASSEMBLY(SCALAR("s_sub_i32 s22, s20, s21"), 0x80000000, 1, 0, pair(0x7fffffff, 1));
  CHECK_ASSEMBLY(SCALAR("s_sub_u32 s22, s20, s21\n s_subb_u32 s22, s21, s20"), 1, 5, 0, pair(3, 0));
  CHECK_ASSEMBLY(SCALAR("s_min_i32 s22, s20, s21"), 0xfffffffe, 3, 0, pair(0xfffffffe, 1));
  CHECK_ASSEMBLY(SCALAR("s_bfe_i32 s22, s20, 0x40008"), 0x0900, 0, 0, pair(0xfffffff9, 1));
  CHECK_ASSEMBLY(SCALAR("s_lshl2_add_u32 s22, s20, s21"), 0x40000001, 3, 0, pair(7, 1));
  CHECK_ASSEMBLY(SCALAR("s_movk_i32 s22, 0x8000\n s_cmpk_lt_i32 s20, 0xffff"), 5, 0, 0, pair(0xffff8000, 0));
  CHECK_ASSEMBLY(SCALAR("s_flbit_i32_b64 s22, s[20:21]\n s_bitcmp1_b64 s[20:21], 33"), 0, 2, 0, pair(30, 1));
}

TEST_CASE("constants take the type of their operand") {
  CHECK_ASSEMBLY("v_add_f64 v[6:7], v[0:1], 0.5", f64(2), 0, 0, f64(2.5));
  CHECK_ASSEMBLY("v_rcp_f64 v[6:7], 0x40200000", 0, 0, 0, f64(0.125));
  CHECK_ASSEMBLY("v_mul_f64 v[6:7], 1.0, 0.15915494309189532", 0, 0, 0, 0x3fc45f306dc9c882);
  CHECK_ASSEMBLY("v_mov_b32 v6, 0.15915494", 0, 0, 0, 0x3e22f983);
  CHECK_ASSEMBLY("v_add_f16 v6, -4.0, v0", 0x3c00, 0, 0, 0xc200);
  CHECK_ASSEMBLY("v_lshlrev_b64 v[6:7], 4, -1", 0, 0, 0, 0xfffffffffffffff0);
  CHECK_ASSEMBLY("v_madmk_f32 v6, v0, 0x41200000, v2", f32(2), f32(3), 0, f32(23));
}

TEST_CASE("modifiers change sources and results") {
  CHECK_ASSEMBLY("v_fma_f32 v6, -|v0|, |v2|, -v4", f32(2), f32(-3), f32(1), f32(-7));
  CHECK_ASSEMBLY("v_add_f64 v[6:7], -v[0:1], |v[2:3]|", f64(1), f64(-4), 0, f64(3));
  CHECK_ASSEMBLY("v_add_f32_e64 v6, v0, v2 clamp", f32(0.75), f32(0.5), 0, f32(1));
  CHECK_ASSEMBLY("v_add_f32_e64 v6, v0, v2 clamp", 0x7fc00000, 0, 0, 0);
  CHECK_ASSEMBLY("v_add_u32_e64 v6, v0, v2 clamp", 0xfffffff0, 0x20, 0, 0xffffffff);
  CHECK_ASSEMBLY("v_sub_i32 v6, v0, v2 clamp", 0x80000001, 5, 0, 0x80000000);
  CHECK_ASSEMBLY("v_add_f32_e64 v6, v0, v2 mul:4", f32(1), f32(2), 0, f32(3));
  CHECK_ASSEMBLY(IN_MODE("0x1c0", "v_add_f32_e64 v6, v0, v2 mul:4"), f32(1), f32(2), 0, f32(12));
}

TEST_CASE("SDWA and op_sel choose parts of registers") {
  CHECK_ASSEMBLY("v_add_u32_sdwa v6, v0, sext(v2) src0_sel:WORD_1 src1_sel:BYTE_1", 0x00100005, 0xff00, 0, 15);
  CHECK_ASSEMBLY("v_mov_b32_sdwa v6, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PAD", 0x1280, 0, 0, 0x8000);
  CHECK_ASSEMBLY("v_mov_b32_sdwa v6, v0 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT", 0x1280, 0, 0, 0xffff8000);
  CHECK_ASSEMBLY("v_mov_b32_sdwa v6, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE", 0x1280, 0, 0, 0xaaaa80bb);
  CHECK_ASSEMBLY("v_cvt_f32_f16_sdwa v6, -v0 src0_sel:WORD_1", 0x40000000, 0, 0, f32(-2));
  CHECK_ASSEMBLY("v_add_u16 v6, v0, v2", 0x1ffff, 3, 0, 2);
  CHECK_ASSEMBLY("v_fma_f16 v6, v0, v2, v4", 0x4000, 0x4200, 0x3c00, 0xaaaa4700);
  CHECK_ASSEMBLY("v_mad_u16 v6, v0, v2, v4 op_sel:[1,0,0,1]", 0x00030009, 5, 1, 0x0010bbbb);
}

TEST_CASE("packed and mixed instructions") {
  CHECK_ASSEMBLY("v_pk_add_f16 v6, v0, v2 neg_hi:[0,1]", 0x44003c00, 0x3c004000, 0, 0x42004200);
  CHECK_ASSEMBLY("v_pk_mul_f16 v6, v0, 2.0 op_sel_hi:[1,0]", 0x44003c00, 0, 0, 0x48004000);
  CHECK_ASSEMBLY("v_pk_sub_u16 v6, v0, v2 op_sel:[1,0] op_sel_hi:[0,1] clamp", 0x00090001, 0x00020004, 0, 5);
  CHECK_ASSEMBLY("v_pk_fma_f32 v[6:7], v[0:1], v[2:3], 1.0 op_sel:[0,1,0] op_sel_hi:[1,0,0]", pair(f32(2), f32(3)),
                 pair(f32(5), f32(7)), 0, pair(f32(15), f32(16)));
  CHECK_ASSEMBLY("v_pk_mov_b32 v[6:7], v[0:1], v[2:3] op_sel:[1,0]", pair(1, 2), pair(3, 4), 0, pair(2, 3));
  CHECK_ASSEMBLY("v_fma_mix_f32 v6, v0, v2, -v4 op_sel:[1,0,0] op_sel_hi:[1,0,1]", 0x42000000, f32(5), 0x3c00, f32(14));
  CHECK_ASSEMBLY("v_fma_mixhi_f16 v6, v0, v2, v4", f32(2), f32(3), f32(1), 0x4700bbbb);
  CHECK_ASSEMBLY("v_dot2_f32_f16 v6, v0, v2, v4", 0x40003c00, 0x44004200, f32(0.5), f32(11.5));
  CHECK_ASSEMBLY("v_dot4_i32_i8 v6, v0, v2, v4", 0xff020304, 0x05060708, 100, 160);
  // v_dot4_i32_i8 v6, v0, v2, v4 op_sel_hi:[1,1,0], as rocBLAS has it. Some assemblers refuse that text.
  CHECK_ASSEMBLY(".long 0xd3a80006, 0x1c120500", 0xff020304, 0x05060708, 0x10064, 0x100a0);
  CHECK_ASSEMBLY("v_dot8_u32_u4 v6, v0, v2, v4 clamp", 0xffffffff, 0x11111111, 0xffffffc0, 0xffffffff);
}

TEST_CASE("MODE sets the rounding, for floats and for the other types") {
  CHECK_ASSEMBLY("v_add_f32 v6, v0, v2", f32(1), f32(0x1p-30), 0, f32(1));
  CHECK_ASSEMBLY(IN_MODE("0x3f1", "v_add_f32 v6, v0, v2"), f32(1), f32(0x1p-30), 0, f32(1) + 1);
  CHECK_ASSEMBLY(IN_MODE("0x3f2", "v_add_f32 v6, v0, v2"), f32(-1), f32(-0x1p-30), 0, f32(-1) + 1);
  CHECK_ASSEMBLY(IN_MODE("0x3f3", "v_add_f32 v6, v0, v2"), f32(-1), f32(0x1p-30), 0, f32(-1) - 1);
  CHECK_ASSEMBLY(IN_MODE("0x3f1", "v_add_f64 v[6:7], v[0:1], v[2:3]"), f64(1), f64(0x1p-60), 0, f64(1));
  CHECK_ASSEMBLY(IN_MODE("0x3f4", "v_add_f64 v[6:7], v[0:1], v[2:3]"), f64(1), f64(0x1p-60), 0, f64(1) + 1);
  CHECK_ASSEMBLY(IN_MODE("0x3f4", "v_cvt_f16_f32 v6, v0"), f32(1) + 1, 0, 0, 0x3c01);
  CHECK_ASSEMBLY(IN_MODE("0x3f1", "v_rndne_f32 v6, v0"), f32(2.5), 0, 0, f32(2));
  // The product lies halfway between two halves, and the sum is too small for a float to hold.
  CHECK_ASSEMBLY("v_fma_f16 v6, v0, v2, v4", 0x5c03, 0x3e00, 0x0001, 0xaaaa5e05);
}

TEST_CASE("MODE, and some instructions, flush subnormal numbers") {
  CHECK_ASSEMBLY("v_mul_f32 v6, v0, v2", f32(0x1p-100), f32(-0x1p-40), 0, f32(-0x1p-140));
  CHECK_ASSEMBLY(IN_MODE("0x3d0", "v_mul_f32 v6, v0, v2"), f32(0x1p-100), f32(-0x1p-40), 0, f32(-0.0));
  CHECK_ASSEMBLY(IN_MODE("0x3d0", "v_mul_f32 v6, v0, v2"), f32(0x1p-140), f32(0x1p40), 0, f32(0x1p-100));
  CHECK_ASSEMBLY(IN_MODE("0x3e0", "v_mul_f32 v6, v0, v2"), f32(0x1p-140), f32(0x1p40), 0, 0);
  CHECK_ASSEMBLY(IN_MODE("0x330", "v_add_f64 v[6:7], v[0:1], v[0:1]"), 5, 0, 0, 0);
  CHECK_ASSEMBLY(IN_MODE("0x300", "v_cmp_class_f32 vcc, v0, v2\n v_cndmask_b32 v6, 0, 1, vcc"), 5, 1 << 7, 0, 1);
  CHECK_ASSEMBLY("v_mad_f32 v6, v0, v2, v4", f32(0x1p-140), f32(0x1p40), 0, 0);
  CHECK_ASSEMBLY("v_rcp_f32 v6, v0", f32(0x1p127), 0, 0, 0);
  CHECK_ASSEMBLY("v_log_f32 v6, v0", 1, 0, 0, 0xff800000);
}

TEST_CASE("NaNs and signed zeros") {
  CHECK_ASSEMBLY("v_rsq_f32 v6, -1.0", 0, 0, 0, 0xffc00000);
  CHECK_ASSEMBLY("v_add_f32 v6, v0, v2", f32(1), 0x7f800123, 0, 0x7fc00123);
  CHECK_ASSEMBLY("v_min_f32 v6, v0, v2", 0x7fc00123, f32(1), 0, f32(1));
  CHECK_ASSEMBLY("v_min_f32 v6, v0, v2", f32(1), 0x7f800123, 0, 0x7fc00123);
  CHECK_ASSEMBLY(IN_MODE("0x1f0", "v_min_f32 v6, v0, v2"), f32(1), 0x7f800123, 0, f32(1));
  CHECK_ASSEMBLY("v_max_f16 v6, v0, v2", 0x7c01, 0x3c00, 0, 0x7e01);
  CHECK_ASSEMBLY("v_min_f64 v[6:7], v[0:1], v[2:3]", 0, f64(-0.0), 0, f64(-0.0));
  CHECK_ASSEMBLY("v_max_f32 v6, v0, v2", f32(-0.0), 0, 0, 0);
  CHECK_ASSEMBLY("v_med3_f32 v6, v0, v2, v4", f32(3), 0x7fc00000, f32(2), f32(2));
  CHECK_ASSEMBLY("v_cvt_i32_f32 v6, v0", 0x7fc00000, 0, 0, 0);
  CHECK_ASSEMBLY("v_cvt_u32_f64 v6, v[0:1]", f64(5e9), 0, 0, 0xffffffff);
  CHECK_ASSEMBLY("v_sin_f32 v6, 0.5", 0, 0, 0, 0);
}

TEST_CASE("m0 indexes vector registers") {
  CHECK_ASSEMBLY("s_set_gpr_idx_on 4, gpr_idx(SRC0)\n v_mov_b32 v6, v0\n s_set_gpr_idx_off", 1, 2, 3, 3);
  CHECK_ASSEMBLY("s_set_gpr_idx_on 1, gpr_idx(DST)\n v_mov_b32 v6, v0\n s_set_gpr_idx_off", 1, 2, 3,
                 pair(untouched, 1));
}

namespace {

// The compiler chooses the instructions. Sums are unsigned, so that none is undefined.
template <class T>
__host__ __device__ uint64_t digest_of_arithmetic(uint64_t x, uint64_t y) {
  const T a = x, b = T(y) == 0 || T(y) == T(-1) ? 3 : y;
  const int shift = y % (8 * sizeof(T));
  const uint64_t values[] = {T(x + y) + 0ull,
                             T(x * y) + 0ull,
                             a / b + 0ull,
                             a % b + 0ull,
                             (a >> shift) + 0ull,
                             T(x << shift) + 0ull,
                             (a < b ? a : b) + 0ull,
                             __builtin_popcountll(a) + 0ull,
                             __builtin_clzll(b) + 0ull,
                             __builtin_ctzll(b) + 0ull,
                             __builtin_bswap64(a),
                             __builtin_bitreverse64(a),
                             __builtin_rotateleft32(x, y),
                             f32(a),
                             f64(a),
                             uint64_t(__uint128_t(a) * __uint128_t(b) >> 64),
                             T(double(a) / 4) + 0ull,
                             T(float(a) / 4) + 0ull};
  uint64_t digest = 0;
  for (const uint64_t value : values) digest = digest * 0x9e3779b97f4a7c15 + value;
  return digest;
}

template <class T>
__global__ void digest_all(const uint64_t* operands, uint64_t* digests, bool is_uniform) {
  const unsigned index = blockIdx.x * lane_count + threadIdx.x;
  // Operands that all lanes share go to the scalar unit.
  digests[index] = is_uniform ? digest_of_arithmetic<T>(operands[blockIdx.x], operands[blockIdx.x + 1])
                              : digest_of_arithmetic<T>(operands[index], operands[index + 1]);
}

}  // namespace

TEST_CASE_TEMPLATE("compiled integer arithmetic gives the host's results", T, int8_t, uint8_t, int16_t, uint16_t,
                   int32_t, uint32_t, int64_t, uint64_t) {
  constexpr int workgroups = 200, count = workgroups * lane_count;
  uint64_t* operands = nullptr;
  REQUIRE(hipHostMalloc(&operands, (2 * count + 1) * sizeof(uint64_t)) == hipSuccess);
  uint64_t* const digests = operands + count + 1;
  for (int i = 0; i <= count; ++i) operands[i] = int64_t(scramble(i)) >> scramble(~i) % 64;
  for (const bool is_uniform : {false, true}) {
    digest_all<T><<<workgroups, lane_count>>>(operands, digests, is_uniform);
    REQUIRE(hipDeviceSynchronize() == hipSuccess);
    int wrong = 0;
    for (int i = 0; i < count; ++i) {
      const int first = is_uniform ? i / lane_count : i;
      wrong += digests[i] != digest_of_arithmetic<T>(operands[first], operands[first + 1]);
    }
    CHECK(wrong == 0);
  }
  REQUIRE(hipHostFree(operands) == hipSuccess);
}
