// Usage: emulator_faults SCENARIO [pinned]
// Kernels that the emulator has to stop, and similar ones that it has to let run. faults.sh checks each.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <map>
#include <string>

// v[0:1] and s[20:21] hold the address of 64 bytes, and v2 an offset in LDS.
#define SCENARIO(name, text)                                                                                      \
  __global__ void name(char* memory) {                                                                            \
    __shared__ int shared[4];                                                                                     \
    asm volatile("s_waitcnt vmcnt(0) lgkmcnt(0)\n" text "\n s_waitcnt vmcnt(0) lgkmcnt(0)"                        \
                 :                                                                                                \
                 : "{v[0:1]}"(memory), "{s[20:21]}"(memory), "{v2}"(uint32_t(reinterpret_cast<uint64_t>(shared))) \
                 : "v3", "v4", "v5", "v6", "v7", "s22", "s23", "vcc", "memory");                                  \
  }                                                                                                               \
  const bool has_##name = scenarios.emplace(#name, name).second

std::map<std::string, void (*)(char*)> scenarios;

#define TWO_LOADS "global_load_dword v4, v[0:1], off\n global_load_dword v5, v[0:1], off\n"

SCENARIO(read_early, TWO_LOADS "s_waitcnt vmcnt(1)\n v_mov_b32 v6, v5");
SCENARIO(read_in_order, TWO_LOADS "s_waitcnt vmcnt(1)\n v_mov_b32 v6, v4");
SCENARIO(overwrite_early, TWO_LOADS "v_mov_b32 v4, 0");
SCENARIO(load_again, TWO_LOADS "global_load_dword v4, v[0:1], off");
SCENARIO(load_again_from_lds, TWO_LOADS "ds_read_b32 v4, v2");
SCENARIO(store_counts, TWO_LOADS "global_store_dword v[0:1], v2, off\n s_waitcnt vmcnt(1)\n v_mov_b32 v6, v5");
SCENARIO(wrong_counter, "ds_read_b32 v4, v2\n s_waitcnt vmcnt(0)\n v_mov_b32 v6, v4");
SCENARIO(lds_in_order, "ds_read_b32 v4, v2\n ds_read_b32 v5, v2\n s_waitcnt lgkmcnt(1)\n v_mov_b32 v6, v4");
SCENARIO(scalars_in_any_order,
         "s_load_dword s22, s[20:21], 0\n s_load_dword s23, s[20:21], 0\n s_waitcnt lgkmcnt(1)\n v_mov_b32 v6, s22");
SCENARIO(scalar_passes_lds,
         "ds_read_b32 v4, v2\n s_load_dword s22, s[20:21], 0\n s_waitcnt lgkmcnt(1)\n v_mov_b32 v6, v4");
SCENARIO(branch_early, "s_load_dwordx2 vcc, s[20:21], 0\n s_cbranch_vccz 0");
SCENARIO(flat_early, "flat_load_dword v4, v[0:1]\n s_waitcnt lgkmcnt(0)\n v_mov_b32 v6, v4");

#define CLEAR_V5 "v_mov_b32 v3, 0xf00000\n ds_read_b32 v5, v3\n"

SCENARIO(clear_without_wait, CLEAR_V5 "v_mov_b32 v6, v5");
SCENARIO(clear_counts, "ds_read_b32 v4, v2\n" CLEAR_V5 "s_waitcnt lgkmcnt(1)\n v_mov_b32 v6, v4");
SCENARIO(clear_early, TWO_LOADS CLEAR_V5);
SCENARIO(one_lane_reads_lds,
         "v_mov_b32 v3, 0xf00000\n v_writelane_b32 v3, 0, 37\n ds_read_b32 v5, v3\n v_mov_b32 v6, v5");
SCENARIO(beyond_own_lds, "ds_read_b32 v5, v2 offset:4096\n v_mov_b32 v6, v5");

SCENARIO(unknown_opcode, "v_cubeid_f32 v4, v0, v1, v2");
SCENARIO(no_instruction, ".long 0xffffffff");
SCENARIO(trap, "s_trap 2");
SCENARIO(wild_jump, "s_setpc_b64 s[20:21]");

SCENARIO(last_bytes, "global_store_dwordx4 v[0:1], v[4:7], off offset:48");
SCENARIO(across_the_end, "global_store_dwordx4 v[0:1], v[4:7], off offset:52");
SCENARIO(one_lane_outside,
         "v_mov_b32 v3, 0\n s_movk_i32 s22, 64\n v_writelane_b32 v3, s22, 37\n global_load_dword v4, v3, s[20:21]");
SCENARIO(inactive_lanes_outside,
         "s_mov_b64 exec, 0\n global_load_dword v4, v[0:1], off offset:64\n s_mov_b64 exec, -1");
SCENARIO(widened_scalar_load, "s_load_dwordx2 s[22:23], s[20:21], 60");
SCENARIO(scalar_load_outside, "s_load_dword s22, s[20:21], 64");
SCENARIO(buffer_ends_in_time,
         "s_mov_b32 s22, 64\n s_mov_b32 s23, 0x20000\n buffer_load_dword v4, off, s[20:23], 60 offset:4");
SCENARIO(buffer_too_long,
         "s_mov_b32 s22, 68\n s_mov_b32 s23, 0x20000\n buffer_load_dword v4, off, s[20:23], 60 offset:4");
SCENARIO(misaligned_atomic, "global_atomic_add v[0:1], v2, off offset:2");
SCENARIO(lds_outside, "ds_write_b32 v2, v2 offset:4096");
SCENARIO(scratch_outside, "scratch_load_dword v4, v2, off offset:4000");
SCENARIO(float_atomic, "global_atomic_add_f32 v[0:1], v2, off");

int main(int count, char** arguments) {
  constexpr size_t bytes = 64;
  void* memory = nullptr;
  const bool is_pinned = count > 2;
  if ((is_pinned ? hipHostMalloc(&memory, bytes, hipHostMallocCoherent) : hipMalloc(&memory, bytes)) != hipSuccess)
    return 1;
  scenarios.at(arguments[1])<<<1, 64>>>(static_cast<char*>(memory));
  if (hipDeviceSynchronize() != hipSuccess) return 1;
  std::puts("finished");
}
