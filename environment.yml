# What the omp backend needs, without root:
#   conda env create -f environment.yml && conda activate lockstep && scripts/setup
name: lockstep
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.22
  - make
  - ninja
  - libboost-devel
  - cli11
  - nlohmann_json
  - doctest
  # Thrust, CUB and libcu++, for programs that use them
  - cccl=3.2
  # Beneath cuBLAS and cuSOLVER
  - openblas
  # For lockstep::mpi and lockstep-heat
  - openmpi
  # For compiling kernels
  - clangxx=22
  - clangdev=22
  - llvmdev=22
  - llvm-openmp
  - sleef
