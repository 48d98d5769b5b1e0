"""Keeping a store's cells on a cluster's scratch file system."""

import shutil

from inspiration.errors import InputError, naming
from inspiration.study.params import Params
from inspiration.study.store import STAGES, Store


def link_to_scratch(store: Store, params: Params) -> None:
    """Link each directory alone: DVC takes an output that is a link, but none under one."""
    for folder in store.path, store.path.parent:
        if folder.is_symlink():
            raise InputError(f"{folder}: DVC cannot use a link here; set slurm.scratch instead")
    # The same params.yaml reaches laptops, which have no such place.
    if not (scratch := params.slurm.scratch) or not shutil.which("sbatch"):
        return
    if not (scratch.is_absolute() and scratch.is_dir()):
        raise InputError(f"params.yaml: slurm.scratch: {scratch} is not a directory's full path")
    for name in (*STAGES, store.live.name):
        link, target = store.path / name, scratch / store.path.name / name
        with naming(link):
            if link.resolve() != target.resolve():
                if link.is_dir() and any(link.iterdir()):
                    raise InputError(f"is in use; with nothing running, move it to {target}")
                if link.is_symlink():
                    link.unlink()
                elif link.is_dir():
                    link.rmdir()
                store.path.mkdir(parents=True, exist_ok=True)
                link.symlink_to(target)
            target.mkdir(parents=True, exist_ok=True)
