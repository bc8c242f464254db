"""Arrays in files: `.npy`, `.npz` and raw bytes. A fault in a file is raised as ValueError."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import SEEK_END, BytesIO
from tokenize import TokenError
from typing import IO
from zlib import error as ZlibError

import numpy as np

from dimopt.interp.dtypes import SMALL_FLOATS, Array

_NPY_MAGIC = np.lib.format.MAGIC_PREFIX


class InputFile:
    """A file that is read piece by piece. Each piece starts where the one before it ended."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._position = 0
        with open(path, "rb") as file:
            self._piped = None if file.seekable() else file.read()  # A pipe can be read only once.
        with self._opened() as stream:
            self._is_npy = stream.read(len(_NPY_MAGIC)) == _NPY_MAGIC
            self._size = stream.seek(0, SEEK_END)
        self.rewind()

    @property
    def bytes_left(self) -> int:
        return self._size - self._position

    def rewind(self) -> None:
        self._position = 0

    def next_array(self) -> Array:
        if not self.bytes_left:
            raise ValueError("the file has no array left")
        if not self._is_npy:
            raise ValueError("it is not a .npy file; raw bytes need a type, as in 2x3xf32=@FILE")
        with self._opened() as stream:
            return _read_array(stream)

    def next_bytes(self, count: int) -> Array:
        if self._is_npy:
            raise ValueError("a .npy file states its own shape and type, so give just @FILE")
        if count > self.bytes_left:
            raise ValueError(f"it needs {count} bytes, but the file has {self.bytes_left} left")
        with self._opened() as stream:
            return np.frombuffer(stream.read(count), np.uint8)

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        with open(self._path, "rb") if self._piped is None else BytesIO(self._piped) as stream:
            stream.seek(self._position)
            yield stream
            self._position = stream.tell()


def _read_array(stream: IO[bytes]) -> Array:
    try:
        array = np.lib.format.read_array(stream, allow_pickle=False)
    except (EOFError, TokenError) as error:
        raise ValueError(f"the array's header is damaged: {error}") from None
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def split_npz_path(text: str) -> tuple[str, str | None] | None:
    """The file and the array's name of `FILE.npz:NAME` or `FILE.npz`; None for any other file."""
    if text.endswith(".npz"):
        return text, None
    stem, found, name = text.rpartition(".npz:")
    return (f"{stem}.npz", name) if found else None


def read_npz(path: str) -> dict[str, Array]:
    """By name, in the order in which they were saved."""
    from zipfile import BadZipFile, ZipFile  # Slow to import.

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
    from zipfile import ZipFile

    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                entry.writelines(npy_chunks(data))
    return content.getbuffer()
