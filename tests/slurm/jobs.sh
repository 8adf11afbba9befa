#!/usr/bin/env bash
# Usage: jobs.sh LOCKSTEP
# The cluster jobs on the real tool, with stand-ins for srun, module, cmake and lockstep-heat that log their arguments.
set -euo pipefail
# shellcheck source=tests/driver/expect.sh
source "$(dirname "$0")/../driver/expect.sh"

if [[ -n ${LOCKSTEP_TEST_IS_EMULATED-} ]]; then
  echo "skipped: the jobs run bench, which refuses an emulated device"
  exit 77
fi

mkdir -p stand-ins build/bin
ln -s "$1" build/bin/lockstep
install /dev/stdin stand-ins/srun <<'END'
#!/usr/bin/env bash
name=$(basename "$0")
echo "$name $*" >>"$CALLS"
[[ $name != "${FAILING:-}" ]] || exit 3
case $name in
  srun)
    while [[ $1 == -* ]]; do shift; done
    exec "$@"
    ;;
  lockstep-heat)
    echo "GPU support: ${MPICH_GPU_SUPPORT_ENABLED:-unset}"
    for digest in ${DIGESTS-1f}; do echo "digest $digest"; done
    ;;
esac
END
for name in stand-ins/{cmake,module} build/bin/lockstep-heat; do ln -s "$PWD/stand-ins/srun" "$name"; done
unset -f module
unset BASH_ENV LOCKSTEP_PRESET LOCKSTEP_MODULES MPICH_GPU_SUPPORT_ENABLED SLURM_CPUS_PER_TASK
export PATH=$PWD/stand-ins:$PATH CALLS=$PWD/calls LOCKSTEP_BUILD_DIR=$PWD/build LOCKSTEP_RESULTS_DIR=$PWD/results

# job ID NAME ARGUMENTS...: as Slurm does, runs a copy of the script.
job() {
  : >"$CALLS"
  cp "$repository/scripts/slurm/$2.sbatch" copy
  SLURM_JOB_ID=$1 env -C "${FOLDER:-$repository}" bash "$PWD/copy" "${@:3}"
}
called() { grep -Eq -- "$1" "$CALLS" || fail "no call matches '$1' in: $(<"$CALLS")"; }

succeeds job 1 karolina-bench library/sum/i32 --size 1000 --no-peers --no-peaks
called '^module load .*CUDA/13'
called '^cmake .* --preset karolina .* -DLOCKSTEP_DOWNLOAD=OFF$'
called '^cmake --build .* --target lockstep_tool '
succeeds "$1" compare --exact results/karolina-1-{verify,bench}.json
says "1 identical"
says "time at 1000"

succeeds job 2 lumi-heat --size 9 --steps 2
called '^module load LUMI/.* rocm/'
called '^srun .*--cpu-bind=map_cpu:49,.*/lockstep-heat --size 9 --steps 2$'
! grep -q -- --cpus-per-task "$CALLS" || fail "the map of cores would not have the whole node"
[[ $(<results/lumi-2-heat.txt) == $'GPU support: 1\ndigest 1f' ]] || fail "another result"

# From here on the folder is configured, and the preset must not undo its user's options.
touch build/Makefile
SLURM_CPUS_PER_TASK=16 LOCKSTEP_MODULES="Mine/1" succeeds job 3 karolina-heat
called '^module load Mine/1$'
called '^srun .*--cpus-per-task=16 .*--mpi=pmix .*/lockstep-heat --size [0-9]+ --steps [0-9]+$'
! grep -q -- --preset "$CALLS" || fail "the preset was applied again"

LOCKSTEP_LUMI_STACK=26.03 LOCKSTEP_LUMI_ROCM=7.2.4 FAILING=cmake fails job 4 lumi-heat
called '^module load LUMI/26.03 partition/G cpeGNU/26.03 rocm/7.2.4 buildtools/26.03$'

FAILING=module fails job 4 lumi-bench
says "Set LOCKSTEP_MODULES"
FAILING=cmake fails job 5 lumi-bench
says "lumi: configure failed with status 3"
! grep -q ^srun "$CALLS" || fail "it ran what it could not build"
# With no arguments the report comes first. The job goes on if it fails.
FAILING=srun fails job 5 lumi-bench
called '^srun .*/scripts/amd-report --build .* --output .*/lumi-5-report.txt$'
says "lumi: devices failed with status 3"
fails job 6 lumi-bench no/such/case
says "lumi: verify failed with status 2"
fails job 7 lumi-bench library/sum/i32 --size 0
says "lumi: bench failed with status 2"
FAILING=lockstep-heat fails job 8 lumi-heat
says "lumi: heat failed with status 3"
DIGESTS="1f 1f" fails job 9 karolina-heat
says "heat printed 2 digests"
fails job '' karolina-bench
says "sbatch --account=PROJECT"
FOLDER=$PWD fails job 10 karolina-bench
says "from the root of Lockstep's repository"

succeeds env LC_ALL=C ls -A results
[[ $output == "$(printf '%s\n' karolina-{1-{bench,verify}.json,3-heat.txt} lumi-{2-heat.txt,7-verify.json})" ]] ||
  fail "other result files"
