#!/usr/bin/env bash
# Usage: faults.sh SCENARIOS EMULATOR
# Which kernels of faults.hip the emulator stops, and what it says.
set -euo pipefail
# shellcheck source=tests/tool/expect.sh
source "$(dirname "$0")/../tool/expect.sh"
export LD_PRELOAD=$2
ulimit -c 0
aborted=134

# stops SCENARIO INSTRUCTION REASON [ARGUMENT]
stops() {
  run $aborted "$1" "${@:4}"
  shows "kernel $1\(char\*\), workgroup \(0, 0, 0\), wavefront 0, .$2.*: $3"
  lacks finished
}

for scenario in read_in_order load_again store_counts lds_in_order last_bytes inactive_lanes_outside \
  widened_scalar_load float_atomic clear_without_wait clear_counts buffer_ends_in_time; do
  run 0 $scenario
  shows '^finished$'
done

stops read_early 'v_mov_b32_e32 v6, v5. at offset 0x[0-9a-f]+' 'it uses v5, .* s_waitcnt vmcnt is missing'
stops overwrite_early v_mov_b32 'it uses v4, .* vmcnt'
stops load_again_from_lds ds_read_b32 'it uses v4, .* vmcnt'
stops wrong_counter v_mov_b32 'it uses v4, .* lgkmcnt'
stops scalars_in_any_order v_mov_b32 'it uses s22, .* lgkmcnt'
stops scalar_passes_lds v_mov_b32 'it uses v4, .* lgkmcnt'
stops branch_early s_cbranch_vccz 'it uses vcc, .* lgkmcnt'
stops flat_early v_mov_b32 'it uses v4, .* vmcnt'
stops clear_early ds_read_b32 'it uses v5, .* vmcnt'
stops one_lane_reads_lds v_mov_b32 'it uses v5, .* lgkmcnt'
stops beyond_own_lds v_mov_b32 'it uses v5, .* lgkmcnt'

stops unknown_opcode v_cubeid_f32 'the emulator does not know this instruction'
stops no_instruction '.long 0xffffffff' 'the emulator does not know this instruction'
stops trap 's_trap 2' 'the kernel stopped itself'
stops wild_jump ' jump to 0x' ".*code object has no instruction there"

stops across_the_end global_store_dwordx4 'lane 0 writes 16 bytes at address 0x[0-9a-f]+, but its allocation ends'
stops one_lane_outside global_load_dword 'lane 37 reads 4 bytes .* outside every allocation'
stops scalar_load_outside s_load_dword 'it reads 4 bytes .* outside every allocation'
stops buffer_too_long buffer_load_dword 'lane 0 reads 4 bytes .* outside every allocation'
stops misaligned_atomic global_atomic_add '.* not aligned'
stops lds_outside ds_write_b32 'lane 0 writes 4 bytes at offset 4096 of LDS, but the workgroup has 16 bytes'
stops scratch_outside scratch_load_dword 'lane 0 reads 4 bytes at offset 4000 of its scratch memory'
stops float_atomic global_atomic_add_f32 '.* fine-grained memory' pinned
