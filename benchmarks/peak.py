"""Running a command, and reading its peak memory."""

import os
import subprocess
import sys


def peak_mb(command):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return round(usage.ru_maxrss * 1024 / 1e6)
