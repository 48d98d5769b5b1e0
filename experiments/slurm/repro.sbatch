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
launch dvc repro "$@"
