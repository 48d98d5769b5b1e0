scale: quick   # a file in experiments/scales/: smoke, quick or acceptance
workers: auto  # one for each core
device: auto   # auto, cpu or cuda
