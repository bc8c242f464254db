"""Values as `iree-run-module` writes them: `2x2xi32=1 2 3 4`, `@file.npy`, `3.14`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

import numpy as np

from dimopt.interp.array_files import InputFile, read_npz, split_npz_path
from dimopt.interp.dtypes import (
    SMALL_FLOATS,
    Array,
    DType,
    dtype_of,
    holds,
    is_float,
    round_to,
    wrap,
)
from dimopt.interp.encoding import decode, stored_width
from dimopt.interp.errors import RunError
from dimopt.interp.limits import Budget
from dimopt.interp.tensors import Tensor, Typed
from dimopt.ir import (
    INDEX,
    ComplexType,
    FloatType,
    IntegerType,
    IntegralType,
    Type,
    UsageError,
    element_type,
)
from dimopt.ir.diagnostics import suggestion
from dimopt.ir.floats import FLOAT_FORMATS

_BUFFER = re.compile(r"&?((?:[0-9]{1,30}x)*)x?([a-z][\w<>]*)(?:=(.*))?", re.DOTALL)


class ValueReader:
    """Reads the values of one list of flags. `+FILE` goes on where the last read of it ended."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._files: dict[str, InputFile] = {}

    def read_all(self, texts: Iterable[str], types: Sequence[Type] = ()) -> list[Tensor]:
        """`types` are those that the values are for, as far as they are known."""
        values: list[Tensor] = []
        for text in texts:
            values += self.read(text, *types[len(values) :][:1])
        return values

    def read(self, text: str, type_: Type | None = None) -> list[Tensor]:
        """Usually one value. `*FILE` and a `.npz` file give several, and `(null)` gives none."""
        try:
            return self._read(text.strip().strip('"'), type_)
        except (ValueError, OverflowError, RunError) as error:
            reason = error.reason if isinstance(error, RunError) else error
            raise UsageError(f"cannot read the value '{text[:80]}': {reason}") from None

    def unread(self) -> dict[str, int]:
        """For each file that was not read to its end, the bytes that are left."""
        return {path: file.bytes_left for path, file in self._files.items() if file.bytes_left}

    def _read(self, text: str, type_: Type | None) -> list[Tensor]:
        if text == "(null)":  # It stands for a fence, which takes nothing here.
            return []
        if text.startswith(("@", "+", "*")):
            return [*map(Tensor, self._read_arrays(text))]
        match = _BUFFER.fullmatch(text)
        if match and (element := _element_named(match[2])):
            shape = [int(size) for size in match[1].split("x")[:-1]]
            self._budget.admit(shape, dtype_of(element))
            elements = self._read_elements(prod(shape), element, (match[3] or "").strip())
            is_splat = elements.size == 1
            data = np.full(shape, elements[0], elements.dtype) if is_splat else elements
            return [Typed(Tensor(data.reshape(shape)), element)]
        if match and (match[1] or match[3]):
            raise ValueError(f"there is no element type '{match[2]}'")
        number = _number(text, type_ and element_type(type_))
        is_wide = isinstance(number, int) and number >> 63 > 0
        return [Tensor(np.array(number, object if is_wide else None))]

    def _open(self, reference: str) -> InputFile:
        path = reference[1:]
        if path not in self._files:
            self._files[path] = InputFile(path)
        elif reference[0] == "@":
            self._files[path].rewind()
        return self._files[path]

    def _read_arrays(self, reference: str) -> list[Array]:
        if npz := split_npz_path(reference[1:]):
            arrays, name = read_npz(npz[0]), npz[1]
            if name is not None and name not in arrays:
                hint = suggestion(name, arrays) or f"; it has {', '.join([*arrays][:20])}"
                raise ValueError(f"the file has no array '{name}'{hint}")
            return [*arrays.values()] if name is None else [arrays[name]]
        file = self._open(reference)
        found = [file.next_array()]
        while reference[0] == "*" and file.bytes_left:
            found.append(file.next_array())
        return found

    def _read_elements(self, count: int, element: Type, contents: str) -> Array:
        """`count` of them, or one that stands for all."""
        width = stored_width(element)
        size = -(-count * width // 8)
        if contents.startswith("@") or re.match(r"\+(?![0-9.]+(?:[\s,]|$))", contents):
            return decode(self._open(contents).next_bytes(size), element, width)[:count]
        words = re.findall(r"[^\s,\[\]]+", contents) or ["0"]
        if len(words) in (1, count):
            return _elements([_number(word, element) for word in words], element)
        if width < 8 and [*map(len, words)] == [2] * size:  # IREE lists packed bytes in hex.
            raw = np.frombuffer(bytes.fromhex("".join(words)), np.uint8)
            return decode(raw, element, width)[:count]
        raise ValueError(f"it lists {len(words)} elements, not {count} or one for all")


def _element_named(name: str) -> Type | None:
    if match := re.fullmatch(r"([su]?)i([1-9][0-9]{0,3})", name):
        return IntegerType(int(match[2]), "u" if match[1] == "u" else "")
    if name in ("complex<f32>", "complex<f64>"):
        return ComplexType(FloatType(name[-4:-1]))
    return INDEX if name == "index" else FloatType(name) if name in FLOAT_FORMATS else None


def _number(word: str, element: Type | None) -> complex:
    """As in C, `0x` starts a hexadecimal number, and `0` starts an octal integer."""
    if word in ("true", "false"):
        return word == "true"
    is_hexadecimal = "0x" in word.lower()
    try:
        if isinstance(element, ComplexType):
            return complex(word)
        if isinstance(element, FloatType) or not re.fullmatch(r"[-+]?(0[xX]\w+|[0-9]+)", word):
            return float.fromhex(word) if is_hexadecimal else float(word)
        if word == "-0" and not isinstance(element, IntegralType):
            return -0.0
        return int(word, 16 if is_hexadecimal else 8 if re.match(r"[-+]?0", word) else 10)
    except ValueError:
        is_octal = re.fullmatch(r"[-+]?0[0-9]+", word)
        problem = "starts with 0, so it must be octal" if is_octal else "is not a number"
        raise ValueError(f"'{word[:40]}' {problem}") from None


def _elements(numbers: Sequence[Any], element: Type) -> Array:
    if isinstance(element, ComplexType):
        return np.array(numbers, dtype_of(element))
    if not isinstance(element, IntegralType):
        with np.errstate(over="ignore"):
            return round_to(np.array(numbers, float), dtype_of(element))
    for number in numbers:
        if number % 1 or not holds(element, number):
            raise ValueError(f"{number} is not an {element}")
    return wrap(np.array([*map(int, numbers)], object), element)


def format_dtype(dtype: DType) -> str:
    small = {numpy_name: name for name, numpy_name in SMALL_FLOATS.items()}
    bits = 8 * dtype.itemsize
    by_kind = {"b": "i1", "i": f"i{bits}", "u": f"ui{bits}", "c": f"complex<f{bits // 2}>"}
    return small.get(dtype.name) or by_kind.get(dtype.kind, f"f{bits}")


def format_value(value: Tensor, element: str, most: int) -> str:
    """With `?` for an undefined element, and `...` for those after the first `most`."""
    shown = min(value.data.size, most)
    pairs = zip(value.data.flat[:shown], value.mask.flat[:shown], strict=True)
    items = ["?" if is_undefined else _format_number(x, value.dtype) for x, is_undefined in pairs]
    joiner = " "
    for size in reversed(value.shape[1:] if items else ()):
        rows = [items[start : start + size] for start in range(0, len(items), size)]
        items, joiner = [f"[{joiner.join(row)}]" for row in rows], ""
    sizes = "".join(f"{size}x" for size in value.shape)
    return f"{sizes}{element}={joiner.join(items)}{'...' * (shown < value.data.size)}"


def _format_number(number: np.generic, dtype: DType) -> str:
    if is_float(dtype):
        return f"{float(number):G}"
    return str(number) if dtype.kind == "c" else str(int(number))
