# Sourced by the .sbatch files. `launch COMMAND...` runs a launcher, and on SLURM's warning of the
# time limit stops it cleanly and requeues this job. The jobs that it submitted go on meanwhile.

launch() {
  local warned=0 status=0
  PATH="$PATH:$PWD/.venv/bin"
  set -m  # the command gets a process group of its own, and does not ignore SIGINT
  "$@" &
  local launcher=$!
  trap 'warned=1; kill -INT -- "-$launcher"' USR1
  # `wait` returns early when a signal arrives.
  until wait "$launcher"; status=$?; ! kill -0 "$launcher" 2>/dev/null; do :; done
  if ((warned)); then
    echo "near the time limit: requeueing"
    scontrol requeue "$SLURM_JOB_ID"
    status=$?
  fi
  return "$status"
}
