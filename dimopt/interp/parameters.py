"""External weights, from safetensors files and IREE's parameter archives (`.irpa`)."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from math import prod
from typing import Any

import numpy as np

from dimopt.interp.arguments import as_elements
from dimopt.interp.dtypes import Array, dtype_of
from dimopt.interp.encoding import as_bytes, decode, stored_width
from dimopt.interp.errors import CannotRunError
from dimopt.interp.machine import Provider
from dimopt.interp.tensors import format_shape
from dimopt.ir import FloatType, ShapedType, Type, UsageError, element_type
from dimopt.ir.diagnostics import suggestion

Entry = tuple[str, Callable[[], Array]]
"""A parameter's key, and a function that reads it. A file with no types gives flat bytes."""


def load_parameters(specs: Iterable[str], fallback: Provider | None = None) -> Provider | None:
    """A provider for the files in `specs`, each `SCOPE=FILE` or just `FILE`.

    Only the index of a file is read now. `fallback` is asked for what no file has.
    """
    readers: dict[str, Callable[[], Array]] = {}
    for spec in [specs] if isinstance(specs, str) else specs:
        scope, path = spec.split("=", 1) if "=" in spec else ("", spec)
        for key, read in _entries(path):
            name = f"{scope}::{key}" if scope else key
            if readers.setdefault(name, read) is not read:
                raise UsageError(f"the parameter '{name}' is given twice, last by '{path}'")
    if not readers:
        return fallback

    def provide(name: str, type_: Type) -> Array | None:
        if name in readers:
            return _as_type(readers[name](), name, type_)
        if fallback:
            return fallback(name, type_)
        scope, _, key = name.rpartition("::")
        hint = f"; give its file as --parameters={scope}=FILE" if key in readers else ""
        raise CannotRunError(
            f"needs the parameter '{name}', which no file has{hint or suggestion(name, readers)}"
        )

    return provide


def _as_type(data: Array, name: str, type_: Type) -> Array:
    """IREE takes any bytes. Here a file that states another type or shape is refused."""
    element = element_type(type_)
    shape = [size or 0 for size in type_.shape] if isinstance(type_, ShapedType) else []
    count, width = prod(shape), stored_width(element)
    typed = as_elements(data, element) if data.size == count else None
    if typed is not None and (data.ndim < 2 or _squeezed(data.shape) == _squeezed(shape)):
        return typed.reshape(shape)
    if typed is None and data.dtype in (np.uint8, np.int8) and data.size == -(-count * width // 8):
        return decode(as_bytes(data), element, width)[:count].reshape(shape)
    is_raw = data.dtype == np.uint8 and data.ndim == 1
    found = f"{data.size} bytes" if is_raw else f"{format_shape(data.shape)} of {data.dtype}"
    raise CannotRunError(f"needs a '{type_}' for the parameter '{name}', but its file has {found}")


def _squeezed(shape: Iterable[int]) -> list[int]:
    return [size for size in shape if size != 1]


def _entries(path: str) -> list[Entry]:
    with open(path, "rb") as file:
        magic = file.read(4)
    try:
        if magic == b"GGUF":
            raise ValueError("GGUF is not read; convert it with iree-convert-parameters")
        return [*(_archive_entries(path) if magic == _MAGIC else _safetensors_entries(path))]
    except ValueError as error:
        raise UsageError(f"cannot read the parameters in '{path}': {error}") from None


# safetensors gives these only as bytes, and only by reading the whole file.
_EIGHT_BIT_FLOATS = {
    "F8_E4M3": "f8E4M3FN",
    "F8_E4M3FNUZ": "f8E4M3FNUZ",
    "F8_E5M2": "f8E5M2",
    "F8_E5M2FNUZ": "f8E5M2FNUZ",
    "F8_E8M0": "f8E8M0FNU",
}


def _safetensors_entries(path: str) -> Iterator[Entry]:
    import ml_dtypes  # noqa: F401 (it teaches numpy the name bfloat16)
    import safetensors

    try:
        file: Any = safetensors.safe_open(path, "numpy")
    except safetensors.SafetensorError as error:
        raise ValueError(f"it is neither a whole safetensors file nor an .irpa: {error}") from None

    @cache
    def as_bytes_by_key() -> dict[str, Any]:
        with open(path, "rb") as stream:
            return dict(safetensors.deserialize(stream.read()))  # type: ignore[no-untyped-call]

    def read(key: str) -> Array:
        kind = file.get_slice(key).get_dtype()
        if kind in _EIGHT_BIT_FLOATS:
            entry, dtype = as_bytes_by_key()[key], dtype_of(FloatType(_EIGHT_BIT_FLOATS[kind]))
            return np.frombuffer(entry["data"], dtype).reshape(entry["shape"])
        if kind.startswith(("F4", "F6", "F8")):
            raise CannotRunError(f"needs the parameter '{key}', but its type {kind} is not read")
        return np.asarray(file.get_tensor(key))

    keys: list[str] = file.keys()
    for key in keys:
        yield key, partial(read, key)


# An archive is a chain of headers. Each has a table of entries, a segment of names and a segment
# of data, at offsets from the header's own.
_MAGIC = b"IRPA"
_HEADER = struct.Struct("<4sH2x8xQ8xQQ8xQ8xQ8x")
_ENTRY = struct.Struct("<QI8xQQ24x")
_SPLAT, _DATA = struct.Struct("<Q16sB"), struct.Struct("<QQ")
_SKIPPED_ENTRY, _SPLAT_ENTRY, _DATA_ENTRY = range(3)
_ENTRY_ALIGNMENT = 16


def _archive_entries(path: str) -> Iterator[Entry]:
    file = np.asarray(np.memmap(path, np.uint8, "r"))

    def span(start: int, length: int) -> Array:
        if start + length > file.size:
            raise ValueError("the archive is cut short")
        return file[start : start + length]

    def fields(layout: struct.Struct, start: int) -> tuple[Any, ...]:
        return layout.unpack(span(start, layout.size).data)

    base = 0
    while True:
        magic, version, to_next, count, table, names, storage = fields(_HEADER, base)
        if magic != _MAGIC or version:
            raise ValueError("only version 0 of the archive's format is read")
        at = base + table
        for _ in range(count):
            size, kind, name_start, name_length = fields(_ENTRY, at)
            name = span(base + names + name_start, name_length).tobytes()
            key = name.decode(errors="surrogateescape")
            if kind == _DATA_ENTRY:
                start, length = fields(_DATA, at + _ENTRY.size)
                yield key, span(base + storage + start, length).view
            elif kind == _SPLAT_ENTRY:
                length, pattern, period = fields(_SPLAT, at + _ENTRY.size)
                yield key, partial(_repeated, pattern[:period] or b"\0", length)
            elif kind != _SKIPPED_ENTRY:
                raise ValueError(f"'{key}' is kept in another file, which is not read")
            if size < _ENTRY.size:
                raise ValueError("the archive's table is damaged")
            at += size + -size % _ENTRY_ALIGNMENT
        if not to_next:
            return
        base += to_next


def _repeated(pattern: bytes, length: int) -> Array:
    return np.tile(np.frombuffer(pattern, np.uint8), length // len(pattern))
