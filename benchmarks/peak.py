"""Running a command, and reading what it printed and its peak memory."""

import os
import subprocess
import sys
import tempfile


def watched(command, **options):
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdout=out, stderr=errors, **options)
        _, status, usage = os.wait4(process.pid, 0)
        out.seek(0), errors.seek(0)
        if status:
            sys.exit(f"failed: {command}\n{errors.read().decode()}")
        return out.read().decode(), round(usage.ru_maxrss * 1024 / 1e6)


def peak_mb(command):
    return watched(command)[1]
