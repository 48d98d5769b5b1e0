"""Large uint8 frames stay in their file, so that concurrent runs share the system's one copy."""

import mmap
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from inspiration.errors import InputError

FROM_BYTES = 2**26  # smaller arrays are simply read
PART_BYTES = 2**24


def frames(archive: zipfile.ZipFile, name: str, file: BinaryIO) -> np.ndarray | None:
    """Map the `.npy` member `name`, if it is large, uncompressed and made of bytes."""
    info = archive.NameToInfo.get(name)
    if not info or info.compress_type != zipfile.ZIP_STORED or info.file_size < FROM_BYTES:
        return None
    with archive.open(info) as member:
        offset = file.tell()  # opening a member leaves the file at its first byte
        try:
            np.lib.format.read_magic(member)
            shape, transposed, dtype = np.lib.format.read_array_header_1_0(member)
        except ValueError:
            return None
        if transposed or dtype not in (np.uint8, np.bool_):
            return None
        header = member.tell()
        if header + np.prod(shape, dtype=object) != info.file_size:
            raise InputError(f"`{name}` is damaged: its size does not fit its shape {shape}")
    pages = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return np.ndarray(shape, np.uint8, pages, offset + header)


def verify(archive: zipfile.ZipFile, name: str) -> None:
    """Read a member to its end, where zipfile compares the checksum."""
    with archive.open(name) as member:
        while member.read(PART_BYTES):
            pass


def release(array: np.ndarray) -> None:
    """Hand the pages read so far back to the system's cache, if `array` is a mapped file's."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap) and not array.flags.writeable:
        owner.madvise(mmap.MADV_DONTNEED)


def parts(array: np.ndarray) -> Iterator[np.ndarray]:
    """The array a few megabytes at a time."""
    for part in np.array_split(array, min(len(array), array.nbytes // PART_BYTES + 1)):
        yield part
        release(array)
