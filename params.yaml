scale: quick     # a file in experiments/scales/, such as smoke, quick, lab or paper
settings: {}     # for every imitator and control, such as {ppo.lr: 3.0e-4}

# Nothing below retrains anything.
executor: local  # or slurm; see docs/cluster.md
workers: auto    # for local: one for each core
device: auto     # auto, cpu or cuda
slurm:           # later entries win: default; vector, minatar or atari; experts, demos or runs
  scratch: null  # a directory for the cells, if not store/
  default:
    partition: null
    account: null
    qos: null
    time: "4:00:00"
    memory: 2G
    concurrency: 200
    setup: []    # shell lines, such as "module load cuda"
  atari:
    time: "12:00:00"
    memory: 8G
    gpus: 0
