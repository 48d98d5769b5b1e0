"""A real SLURM of one node, on loopback, for as long as the tests need it."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from studies import wait_for

DAEMONS = ("munged", "slurmctld", "slurmd")
ARRAY_LIMIT = 3


def find(program):
    return shutil.which(program, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))


def obstacle():
    if missing := [name for name in (*DAEMONS, "sbatch") if not find(name)]:
        return f"SLURM is absent (no {missing[0]}); .ci/run installs it"
    if not socket.gethostbyname(socket.gethostname()).startswith("127."):
        return "SLURM listens on the host's address, which here is not loopback"
    return None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def configuration(folder):
    host, user = socket.gethostname().partition(".")[0], getpass.getuser()
    address = socket.gethostbyname(socket.gethostname())
    return f"""
        ClusterName=tests
        SlurmctldHost={host}({address})
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
        AuthInfo=socket={folder}/munge,cred_expire=5
        SlurmUser={user}
        SlurmdUser={user}
        SlurmctldPort={free_port()}
        SlurmdPort={free_port()}
        SlurmctldPidFile={folder}/slurmctld.pid
        SlurmdPidFile={folder}/slurmd.pid
        StateSaveLocation={folder}/controller
        SlurmdSpoolDir={folder}/node
        MailProg=/bin/true
        ProctrackType=proctrack/linuxproc
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        SchedulerParameters=batch_sched_delay=0,sched_interval=1
        SlurmdParameters=config_overrides
        MaxArraySize={ARRAY_LIMIT}
        PreemptType=preempt/partition_prio
        PreemptMode=REQUEUE
        MinJobAge=3600
        ReturnToService=1
        NodeName={host} NodeAddr={address} CPUs=8 RealMemory=64000
        PartitionName=main Nodes=ALL Default=YES
        PartitionName=other Nodes=ALL
        PartitionName=urgent Nodes=ALL PriorityTier=2
    """


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@contextmanager
def cluster(monkeypatch):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        log = stack.enter_context((folder / "daemons.log").open("w"))
        for name in "controller", "node":
            (folder / name).mkdir()
        (folder / "slurm.conf").write_text(configuration(folder))
        (folder / "key").write_bytes(os.urandom(128))
        (folder / "key").chmod(0o600)
        monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))

        def start(name, *options):
            daemon = subprocess.Popen([find(name), *options], stdout=log, stderr=log)
            stack.enter_context(daemon)
            stack.callback(daemon.terminate)

        places = {"socket": "munge", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        start("munged", "-F", "--force", *(f"--{k}={folder / v}" for k, v in places.items()))
        wait_for((folder / "munge").exists, 20)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_for(lambda: slurm("sinfo", "--noheader", "--format=%t").strip() == "idle", 60)
        try:
            yield
        finally:
            slurm("scancel", "--me")
            wait_for(lambda: not slurm("squeue", "--noheader"), 60)
