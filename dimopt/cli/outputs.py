"""Where `dimopt-run` puts values: on standard output, or in `.npy`, `.npz` or raw files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import count

from dimopt.cli import common
from dimopt.files import write_file
from dimopt.interp import Array, Tensor
from dimopt.interp.api import describe_undefined
from dimopt.interp.arguments import output_types
from dimopt.interp.array_files import npy_chunks, npz_bytes, read_npz, split_npz_path
from dimopt.interp.encoding import as_bytes, encode, stored_width
from dimopt.interp.notation import format_dtype, format_value
from dimopt.interp.tensors import Typed
from dimopt.ir import (
    Diagnostic,
    FloatType,
    FunctionLike,
    IntegralType,
    Type,
    UsageError,
    element_type,
)

PRINT, DROP = "-", ""


def place(text: str) -> str:
    """Checks the value of an `--output`, so that no run is wasted on a wrong one."""
    if text not in (PRINT, DROP) and (text[0] not in "@+" or not text[1:]):
        raise ValueError(f"an output goes to @file, +file or -, not to '{text}'")
    return text


def spread(places: Sequence[str], total: int) -> Sequence[str]:
    """A lone `.npz` file takes all `total` outputs."""
    return [*places] * total if len(places) == 1 and places[0].endswith(".npz") else places


def with_element_type(value: Tensor, type_: Type | None) -> Tensor:
    """A buffer view has no element type in the signature; its tensor brings its own."""
    element = type_ and element_type(type_)
    return Typed(value, element) if isinstance(element, IntegralType | FloatType) else value


def format_typed(value: Tensor, most: int) -> str:
    return format_value(value, str(value.element or format_dtype(value.dtype)), most)


def deliver(
    function: FunctionLike, results: Sequence[Tensor], places: Sequence[str], most: int
) -> None:
    if PRINT in places:
        print(f"EXEC @{function.symbol}")
    types = [*output_types(function), *[None] * len(results)]
    archives = Archives()
    for position, (result, where, type_) in enumerate(zip(results, places, types, strict=False)):
        result = with_element_type(result, type_)
        if where == PRINT:
            kind = "" if isinstance(type_, IntegralType | FloatType) else "hal.buffer_view\n"
            print(f"result[{position}]: {kind}{format_typed(result, most)}")
        elif where != DROP:
            if not result.is_defined:
                message = f"@{function.symbol} {describe_undefined(position, result)}"
                common.report(Diagnostic("warning", function.location, message))
            _save(result, where, f"result{position}", archives)
    archives.write()


class Archives:
    """The `.npz` files of one run, each written once when all of its arrays are known."""

    def __init__(self) -> None:
        self._arrays: dict[str, dict[str, Array]] = {}

    def add(self, path: str, name: str, data: Array, keeps_old: bool = False) -> None:
        """A name that is taken gets a number: `x`, `x.1`, `x.2` and so on."""
        if path not in self._arrays:
            self._arrays[path] = read_npz(path) if keeps_old and os.path.exists(path) else {}
        arrays = self._arrays[path]
        names = (f"{name}.{number}" if number else name for number in count())
        arrays[next(each for each in names if each not in arrays)] = data

    def write(self) -> None:
        for path, arrays in self._arrays.items():
            try:
                write_file(path, npz_bytes(arrays))
            except ValueError as error:
                raise UsageError(f"cannot save to '{path}': {error}") from None


def _save(result: Tensor, where: str, default_name: str, archives: Archives) -> None:
    path, appends = where[1:], where[0] == "+"
    try:
        if npz := split_npz_path(path):
            archives.add(npz[0], npz[1] or default_name, result.data, appends)
            return
        chunks = npy_chunks(result.data) if path.endswith(".npy") else [_raw_bytes(result).data]
    except ValueError as error:
        raise UsageError(f"cannot save to '{path}': {error}") from None
    if appends:
        with open(path, "ab") as file:
            file.writelines(chunks)
    else:
        write_file(path, *chunks)


def _raw_bytes(result: Tensor) -> Array:
    if result.element:
        return encode(result.data, result.element, stored_width(result.element))
    if result.dtype.hasobject:
        raise ValueError("the width of its integers is not known")
    return as_bytes(result.data)
