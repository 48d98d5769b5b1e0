#!/bin/bash
# sbatch [--partition P --account A] experiments/slurm/tune.sbatch SEARCH
#SBATCH --job-name=inspire-tune
#SBATCH --output=inspire-tune-%j.log
#SBATCH --open-mode=append
#SBATCH --time=12:00:00
#SBATCH --cpus-per-task=1
#SBATCH --mem=4G
#SBATCH --requeue
#SBATCH --signal=B:USR1@120

source experiments/slurm/launcher.sh || { echo "call sbatch from the project's root" >&2; exit 1; }
launch inspire tune "$@"
