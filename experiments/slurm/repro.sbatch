#!/bin/bash
# sbatch [--partition P --account A] experiments/slurm/repro.sbatch
#SBATCH --job-name=inspire-repro
#SBATCH --output=inspire-repro-%j.log
#SBATCH --open-mode=append
#SBATCH --time=12:00:00
#SBATCH --cpus-per-task=1
#SBATCH --mem=4G
#SBATCH --requeue
#SBATCH --signal=B:USR1@120

source experiments/slurm/launcher.sh || { echo "call sbatch from the project's root" >&2; exit 1; }

# A killed DVC leaves its process ID in `rwlock`, and the next refuses to run if any process on its
# node has that ID. The system frees this lock with its holder, so it tells whether one is alive.
mkdir -p .dvc/tmp
exec 9>.dvc/tmp/launcher.lock
flock --nonblock 9 && rm -f .dvc/tmp/rwlock
launch dvc repro "$@" 9>&-
