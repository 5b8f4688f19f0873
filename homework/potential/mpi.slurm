#!/bin/sh
# The pair sum on a cluster: one MPI rank on each node, and OpenMP threads on its cores.
#
#   make mpi && sbatch mpi.slurm
#   sbatch --nodes=4 --cpus-per-task=32 mpi.slurm --n 2e6
#
# Submit it from this folder. Add the --partition, --account and `module load` that your site needs.
#SBATCH --job-name=potential
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --time=00:10:00
#SBATCH --output=potential-%j.out
set -eu

[ -x bin/mpi ] || { echo "No bin/mpi in $PWD: run 'make mpi', and submit from there." >&2; exit 2; }
[ $# -gt 0 ] || set -- --n 500000
export OMP_NUM_THREADS="${SLURM_CPUS_PER_TASK:-1}"

# mpirun takes the nodes and the number of ranks from Slurm. Left to itself, it may bind a rank and
# all its threads to a single core.
exec mpirun --bind-to none bin/mpi "$@"
