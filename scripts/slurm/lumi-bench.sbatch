#!/bin/bash -l
# Usage, from the repository's root: sbatch --account=PROJECT scripts/slurm/lumi-bench.sbatch [FILTER...] [OPTION...]
# Builds, verifies and times on one die of an MI250X. With no arguments it also runs scripts/amd-report.
#SBATCH --job-name=lumi-bench
#SBATCH --output=%x-%j.log
#SBATCH --partition=small-g
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --gpus-per-node=1
#SBATCH --cpus-per-task=7
#SBATCH --mem=60G
#SBATCH --time=02:00:00

# Slurm runs a copy of this file, so the rest is found from the working folder.
[[ -f scripts/slurm/jobs.sh ]] || { echo "Submit this job from the root of Lockstep's repository." >&2 && exit 1; }
source scripts/slurm/jobs.sh lumi
report_job "$@"
