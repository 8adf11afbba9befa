# shellcheck shell=bash disable=SC2034 # jobs.sh reads these.
# What the jobs need to know of LUMI-G.

cluster=lumi
# The one place that names versions. Set these variables to take others.
stack=${LOCKSTEP_LUMI_STACK:-25.03}
rocm=${LOCKSTEP_LUMI_ROCM:-6.3.4}
# cpeGNU puts g++ and Cray MPICH behind CC, and buildtools has CMake.
modules="LUMI/$stack partition/G cpeGNU/$stack rocm/$rocm buildtools/$stack"
# Local rank N takes device N, and gets a core next to it. Slurm allows this on whole nodes only.
rank_options=("--cpu-bind=map_cpu:49,57,17,25,1,9,33,41")
rank_environment=(MPICH_GPU_SUPPORT_ENABLED=1)
