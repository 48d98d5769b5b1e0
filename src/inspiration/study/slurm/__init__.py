"""Running cells as SLURM job arrays. See docs/cluster.md."""
