// The exec mask, and the instructions that move values between lanes.
#include "instructions.hpp"

#define IN_EVEN_LANES(text) \
  "s_mov_b32 exec_lo, 0x55555555\n s_mov_b32 exec_hi, 0x55555555\n" text "\n s_mov_b64 exec, -1"

#define CHECK_DPP(control, expected) CHECK_ASSEMBLY("v_mov_b32_dpp v6, v0 " control, lane, 0, 0, expected)

#define WAIT "\n s_waitcnt lgkmcnt(0)"

TEST_CASE("inactive lanes keep their registers, and are zero in masks") {
  CHECK_ASSEMBLY(IN_EVEN_LANES("v_add_u32 v6, 1, v0"), lane, 0, 0, lane % 2 ? untouched : lane + 1);
  CHECK_ASSEMBLY(IN_EVEN_LANES("v_cmp_gt_u32 vcc, 8, v0") "\n v_mov_b32 v6, vcc_lo", lane, 0, 0, 0x55);
  CHECK_ASSEMBLY("v_cmpx_le_u32 vcc, 40, v0\n v_readfirstlane_b32 s20, v0\n s_mov_b64 exec, -1\n v_mov_b32 v6, s20",
                 lane, 0, 0, 40);
  CHECK_ASSEMBLY(IN_EVEN_LANES("v_readlane_b32 s20, v0, 33\n v_writelane_b32 v6, s20, 5"), lane, 0, 0,
                 lane == 5 ? 33 : untouched);
  CHECK_ASSEMBLY("v_mbcnt_lo_u32_b32 v6, v0, 0\n v_mbcnt_hi_u32_b32 v6, v0, v6", 0x55555555, 0, 0, (lane + 1) / 2);
  CHECK_ASSEMBLY("v_add_co_u32 v6, vcc, v0, v2\n v_addc_co_u32 v7, vcc, v1, v3, vcc", 0xffffffe0, lane, 0,
                 0xffffffe0ull + lane);
  CHECK_ASSEMBLY("v_accvgpr_write_b32 a0, v0\n v_accvgpr_mov_b32 a1, a0\n v_accvgpr_read_b32 v6, a1", lane, 0, 0, lane);
}

TEST_CASE("DPP") {
  CHECK_DPP("quad_perm:[1,2,3,0]", lane % 4 == 3 ? lane - 3 : lane + 1);
  CHECK_DPP("row_shl:3", lane % 16 < 13 ? lane + 3 : untouched);
  CHECK_DPP("row_shr:3 bound_ctrl:1", lane % 16 >= 3 ? lane - 3 : 0);
  CHECK_DPP("row_ror:1", lane % 16 ? lane - 1 : lane + 15);
  CHECK_DPP("wave_shl:1", lane < 63 ? lane + 1 : untouched);
  CHECK_DPP("wave_shr:1", lane > 0 ? lane - 1 : untouched);
  CHECK_DPP("wave_rol:1", (lane + 1) % 64);
  CHECK_DPP("wave_ror:1", (lane + 63) % 64);
  CHECK_DPP("row_mirror", lane / 16 * 16 + 15 - lane % 16);
  CHECK_DPP("row_half_mirror bank_mask:0x2", lane % 16 / 4 == 1 ? lane / 8 * 8 + 7 - lane % 8 : untouched);
  CHECK_DPP("row_bcast:15 row_mask:0xa", lane / 16 % 2 ? lane / 16 * 16 - 1 : untouched);
  CHECK_DPP("row_bcast:31 row_mask:0xc", lane >= 32 ? 31 : untouched);
  CHECK_ASSEMBLY("v_floor_f64_dpp v[6:7], v[0:1] row_newbcast:5", f64(lane + 0.5), 0, 0, f64(lane / 16 * 16 + 5));
  CHECK_ASSEMBLY("v_add_f32_dpp v6, -v0, v0 row_mirror", f32(lane), 0, 0, f32(2 * (lane % 16) - 15));
  CHECK_ASSEMBLY(IN_EVEN_LANES("v_mov_b32_dpp v6, v0 quad_perm:[1,0,0,0]"), lane, 0, 0,
                 lane % 4 == 2 ? lane - 2 : untouched);
}

TEST_CASE("permutations neither read nor write inactive lanes") {
  CHECK_ASSEMBLY("ds_bpermute_b32 v6, v0, v2 offset:8" WAIT, 4 * lane, lane, 0, (lane + 2) % 64);
  CHECK_ASSEMBLY("ds_permute_b32 v6, v0, v2 offset:8" WAIT, 4 * lane, lane, 0, (lane + 62) % 64);
  CHECK_ASSEMBLY(IN_EVEN_LANES("ds_bpermute_b32 v6, v0, v2" WAIT), 2 * lane, 100 + lane, 0,
                 lane % 2   ? untouched
                 : lane % 4 ? 0
                            : 100 + lane / 2);
  CHECK_ASSEMBLY(IN_EVEN_LANES("ds_permute_b32 v6, v0, v2" WAIT), 2 * lane, 100 + lane, 0,
                 lane % 2    ? untouched
                 : lane < 32 ? 100 + 2 * lane
                             : 0);
  CHECK_ASSEMBLY("ds_swizzle_b32 v6, v0 offset:swizzle(SWAP,8)" WAIT, lane, 0, 0, lane ^ 8);
  CHECK_ASSEMBLY("ds_swizzle_b32 v6, v0 offset:swizzle(BROADCAST,16,3)" WAIT, lane, 0, 0, lane / 16 * 16 + 3);
  CHECK_ASSEMBLY("ds_swizzle_b32 v6, v0 offset:swizzle(QUAD_PERM,3,2,1,0)" WAIT, lane, 0, 0, lane ^ 3);
}
