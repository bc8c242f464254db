"""Values as `iree-run-module` spells them: `2x2xi32=1 2 3 4`, `@file.npy`, `3.14`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import BytesIO
from math import prod
from tokenize import TokenError

import numpy as np

from dimopt.interp.dtypes import SMALL_FLOATS, Array, DType, dtype_of, is_float, round_to, wrap
from dimopt.interp.encoding import decode
from dimopt.interp.errors import RunError
from dimopt.interp.limits import Budget
from dimopt.interp.tensors import Tensor
from dimopt.ir import INDEX, FloatType, IntegerType, IntegralType, Type, UsageError
from dimopt.ir.floats import FLOAT_FORMATS

_BUFFER = re.compile(r"&?((?:[0-9]{1,30}x)*)([a-z]\w*)(?:=(.*))?", re.DOTALL)


def read_values(text: str, budget: Budget) -> list[Array]:
    """One value, or each of those in a `.npy` file."""
    try:
        if text[:1] in ("@", "+", "*"):
            return list(_read_npy(text[1:]))
        match = _BUFFER.fullmatch(text.strip())
        if match and (element := _element_named(match[2])):
            shape = [int(size) for size in match[1].split("x")[:-1]]
            budget.admit(shape, dtype_of(element))
            return [_read_buffer(shape, element, (match[3] or "").strip())]
        if match and (match[1] or match[3]):
            raise ValueError(f"there is no element type '{match[2]}'")
        number = _number(text.strip())
        return [np.array(number, object if isinstance(number, int) and number >> 63 > 0 else None)]
    except (ValueError, EOFError, TokenError, RunError) as error:
        reason = error.reason if isinstance(error, RunError) else error
        raise UsageError(f"cannot read the value '{text[:80]}': {reason}") from None


def _read_npy(path: str) -> Iterator[Array]:
    with open(path, "rb") as file:
        stream = file if file.seekable() else BytesIO(file.read())
        while True:
            yield np.lib.format.read_array(stream, allow_pickle=False)
            if not stream.read(1):
                return
            stream.seek(-1, 1)


def _element_named(name: str) -> Type | None:
    if match := re.fullmatch(r"([su]?)i([1-9][0-9]{0,3})", name):
        return IntegerType(int(match[2]), "u" if match[1] == "u" else "")
    return INDEX if name == "index" else FloatType(name) if name in FLOAT_FORMATS else None


def _number(word: str) -> int | float:
    if word in ("true", "false"):
        return word == "true"
    try:
        return int(word, 16 if "0x" in word.lower() else 10) if word != "-0" else -0.0
    except ValueError:
        pass
    try:
        return float(word)
    except ValueError:
        raise ValueError(f"'{word[:40]}' is not a number") from None


def _read_buffer(shape: list[int], element: Type, contents: str) -> Array:
    count = prod(shape)
    if contents.startswith("@"):
        elements = decode(np.fromfile(contents[1:], np.uint8), element)
        if elements.size != count:
            raise ValueError(f"the file has {elements.size} elements, not {count}")
        return elements.reshape(shape)
    numbers = [_number(word) for word in re.findall(r"[^\s,\[\]]+", contents)] or [0]
    if len(numbers) not in (1, count):
        raise ValueError(f"it lists {len(numbers)} elements, not {count} or one for all")
    if isinstance(element, IntegralType):
        for number in numbers:
            if number % 1 or not -(1 << element.width >> 1) <= number < 1 << element.width:
                raise ValueError(f"{number} is not an {element}")
        elements = wrap(np.array([*map(int, numbers)], object), element)
    else:
        elements = round_to(np.array(numbers, float), dtype_of(element))
    return (
        np.full(shape, elements[0], elements.dtype)
        if elements.size == 1
        else elements.reshape(shape)
    )


def spell_dtype(dtype: DType) -> str:
    small = {numpy_name: name for name, numpy_name in SMALL_FLOATS.items()}
    bits = 8 * dtype.itemsize
    by_kind = {"b": "i1", "i": f"i{bits}", "u": f"ui{bits}", "c": f"complex<f{bits // 2}>"}
    return small.get(dtype.name) or by_kind.get(dtype.kind, f"f{bits}")


def spell_value(value: Tensor, element: str, most: int) -> str:
    """With `?` for an undefined element, and `...` for those after the first `most`."""
    shown = min(value.data.size, most)
    pairs = zip(value.data.flat[:shown], value.mask.flat[:shown], strict=True)
    items = ["?" if is_undefined else _spell_number(x, value.dtype) for x, is_undefined in pairs]
    joiner = " "
    for size in reversed(value.shape[1:] if items else ()):
        rows = [items[start : start + size] for start in range(0, len(items), size)]
        items, joiner = [f"[{joiner.join(row)}]" for row in rows], ""
    sizes = "".join(f"{size}x" for size in value.shape)
    return f"{sizes}{element}={joiner.join(items)}{'...' * (shown < value.data.size)}"


def _spell_number(number: np.generic, dtype: DType) -> str:
    if is_float(dtype):
        return f"{float(number):G}"
    return str(number) if dtype.kind == "c" else str(int(number))
