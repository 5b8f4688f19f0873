#!/bin/sh
# Runs the tests and the benchmarks on a cluster's GPU node. From the top of the project:
#
#     sbatch scripts/threadlab.sbatch           make test, then make bench
#     sbatch scripts/threadlab.sbatch demo      or any other targets
#
# Load your site's CUDA module first, and add --partition or --account as it requires. Compute
# nodes often have no network, so first run `sh scripts/deps pytest -- true` on the login node.
#SBATCH --job-name=threadlab
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=64G
#SBATCH --time=45
#SBATCH --output=threadlab-%j.log
set -eu
export OMP_NUM_THREADS="${SLURM_CPUS_PER_TASK:-1}"
[ $# -gt 0 ] || set -- test bench
for target; do make "$target" JOBS="$OMP_NUM_THREADS"; done
