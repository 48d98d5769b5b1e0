"""MuJoCo's settings for the whole process. None changes a simulation."""

import ctypes
import sys
from functools import cache


def settle_mujoco() -> None:
    """If an environment has loaded it. A user's own callbacks stay."""
    if not (mujoco := sys.modules.get("mujoco")):
        return
    if not mujoco.get_mju_user_warning():  # or each copy would repeat it, over the run's progress
        mujoco.set_mju_user_warning(cache(lambda text: print(f"MuJoCo: {text}", file=sys.stderr)))
    # The bindings turn on a profiler, which takes a quarter of Hopper's step. Only the C interface
    # can turn it off: `set_mjcb_time(None)` turns it on.
    if not mujoco.get_mjcb_time():
        ctypes.c_void_p.in_dll(ctypes.CDLL(mujoco._functions.__file__), "mjcb_time").value = None
