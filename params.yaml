scale: quick   # a file in experiments/scales/, such as smoke, quick, lab or paper
workers: auto  # one for each core
device: auto   # auto, cpu or cuda
