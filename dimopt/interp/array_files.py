"""Arrays in files: `.npy`, `.npz` and raw bytes. A fault in a file is raised as ValueError."""

from __future__ import annotations

from collections.abc import Mapping
from io import BytesIO
from tokenize import TokenError
from typing import IO
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

import numpy as np

from dimopt.interp.dtypes import SMALL_FLOATS, Array

_NPY_MAGIC = np.lib.format.MAGIC_PREFIX


class InputFile:
    """A file that is read piece by piece. Each piece starts where the one before it ended."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self._bytes = file.read()
        self._stream = BytesIO(self._bytes)

    @property
    def bytes_left(self) -> int:
        return len(self._bytes) - self._stream.tell()

    def rewind(self) -> None:
        self._stream.seek(0)

    def next_array(self) -> Array:
        if not self.bytes_left:
            raise ValueError("the file has no array left")
        if not self._bytes.startswith(_NPY_MAGIC):
            raise ValueError("it is not a .npy file; raw bytes need a type, as in 2x3xf32=@FILE")
        return _read_array(self._stream)

    def next_bytes(self, count: int) -> Array:
        if self._bytes.startswith(_NPY_MAGIC):
            raise ValueError("a .npy file states its own shape and type, so give just @FILE")
        if count > self.bytes_left:
            raise ValueError(f"it needs {count} bytes, but the file has {self.bytes_left} left")
        return np.frombuffer(self._stream.read(count), np.uint8)


def _read_array(stream: IO[bytes]) -> Array:
    try:
        return np.lib.format.read_array(stream, allow_pickle=False)
    except (EOFError, TokenError) as error:
        raise ValueError(f"the array's header is damaged: {error}") from None


def split_npz_path(text: str) -> tuple[str, str | None] | None:
    """The file and the array's name of `FILE.npz:NAME` or `FILE.npz`; None for any other file."""
    if text.endswith(".npz"):
        return text, None
    stem, found, name = text.rpartition(".npz:")
    return (f"{stem}.npz", name) if found else None


def read_npz(path: str) -> dict[str, Array]:
    """By name, in the order in which they were saved."""
    try:
        with ZipFile(path) as archive:
            return {
                name.removesuffix(".npy"): _read_array(archive.open(name))
                for name in archive.namelist()
            }
    except (BadZipFile, ZlibError) as error:
        raise ValueError(f"it is not a whole .npz file: {error}") from None


def npy_chunks(data: Array) -> list[memoryview]:
    """The header and the elements of a `.npy` file, with no copy of a large array."""
    if data.dtype.hasobject:
        raise ValueError("numpy's formats have no integers of more than 64 bits")
    data = np.asarray(data, order="C")
    if data.dtype.name in SMALL_FLOATS.values():  # The format has no name for these types.
        data = data.view(f"V{data.itemsize}")
    header = BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(data))
    return [header.getbuffer(), data.reshape(-1).view(np.uint8).data]


def npz_bytes(arrays: Mapping[str, Array]) -> memoryview:
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                entry.writelines(npy_chunks(data))
    return content.getbuffer()
