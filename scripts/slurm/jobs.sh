# shellcheck shell=bash
# What the jobs do on every cluster. Source it with the cluster's name; docs/clusters.md lists the variables that it reads.
set -euo pipefail

repository=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=scripts/slurm/karolina.sh
source "$repository/scripts/slurm/$1.sh"
preset=${LOCKSTEP_PRESET:-$cluster}
build=$(realpath -m "${LOCKSTEP_BUILD_DIR:-$repository/build/$preset}")
results=${LOCKSTEP_RESULTS_DIR:-$repository/results}

fail() {
  echo "$cluster: $1" >&2
  exit 1
}

# step NAME COMMAND...
step() {
  echo "=== $1"
  "${@:2}" || fail "$1 failed with status $?"
}

load_modules() {
  local names
  read -ra names <<<"${LOCKSTEP_MODULES-$modules}"
  ((${#names[@]} > 0)) || return 0
  command -v module >/dev/null || fail "there is no 'module' command. To load no modules, set LOCKSTEP_MODULES=''."
  # The module system's own shell code reads unset variables.
  set +u
  module load "${names[@]}" || fail "cannot load '${names[*]}'. Set LOCKSTEP_MODULES to modules that 'module spider' lists."
  set -u
}

configure() { step configure cmake -S "$repository" --preset "$preset" -B "$build" "$@"; }

# start_job TARGET: builds it without the network, and sets `stem`, with which the names of the job's results begin.
start_job() {
  [[ -n ${SLURM_JOB_ID:-} ]] || fail "this is a Slurm job. Submit it with: sbatch --account=PROJECT $0"
  stem=$results/$cluster-$SLURM_JOB_ID
  mkdir -p "$results" "$build"
  load_modules
  (
    flock 9 || echo "$cluster: cannot lock $build, so let no other job build there now" >&2
    # A folder that is configured keeps the options that its user gave.
    if [[ -f $build/Makefile || -f $build/build.ninja ]]; then
      step configure cmake -S "$repository" -B "$build" -DLOCKSTEP_DOWNLOAD=OFF
    else
      echo "$cluster: if a header is not found, run 'scripts/slurm/prepare $cluster' on a login node"
      configure -DLOCKSTEP_DOWNLOAD=OFF
    fi
    step build cmake --build "$build" --target "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-${SLURM_CPUS_ON_NODE:-1}}"
  ) 9>"$build/job.lock"
}

# Some releases of Slurm do not pass a job's --cpus-per-task on to srun. A job without one must not get it, since it
# implies --exact, and a map of cores needs the whole node.
launch() { srun --kill-on-bad-exit=1 ${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"} "$@"; }

# bench_job [FILTER...] [BENCH_OPTION...]
bench_job() {
  local filters=() tool=(launch --nodes=1 --ntasks=1 "$build/bin/lockstep")
  while [[ ${1:--} != -* ]]; do
    filters+=("$1")
    shift
  done
  start_job lockstep_tool
  step devices "${tool[@]}" devices
  step verify "${tool[@]}" verify "${filters[@]}" --json "$stem-verify.json"
  step bench "${tool[@]}" bench "${filters[@]}" "$@" --json "$stem-bench.json"
  echo "=== wrote $stem-verify.json and $stem-bench.json"
}

# report_job [FILTER...] [BENCH_OPTION...]: as bench_job. With no arguments it first writes the report of scripts/amd-report.
report_job() {
  local status=0
  if (($# == 0)); then
    start_job lockstep_tool
    echo "=== report"
    launch --nodes=1 --ntasks=1 "$repository/scripts/amd-report" --build "$build" --output "$stem-report.txt" || status=$?
  fi
  bench_job "$@"
  ((status == 0)) || fail "report failed with status $status"
}

run_heat() { launch "${rank_options[@]}" "$build/bin/lockstep-heat" "$@" | tee "$draft"; }

# heat_job [HEAT_OPTION...]
heat_job() {
  local setting digests
  (($# > 0)) || set -- --size 32768 --steps 1000
  start_job lockstep_heat
  for setting in "${rank_environment[@]}"; do export "${setting?}"; done
  draft=$stem-heat.partial
  trap 'rm -f "$draft"' EXIT
  step heat run_heat "$@"
  # Under a launcher that its MPI does not know, each rank takes itself for the whole job, and succeeds.
  digests=$(grep -c '^digest ' "$draft") || true
  ((digests == 1)) || fail "heat printed $digests digests, not one. Check that 'srun ${rank_options[*]}' suits this MPI."
  mv "$draft" "$stem-heat.txt"
  echo "=== wrote $stem-heat.txt"
}
