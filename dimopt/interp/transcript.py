"""What a program prints, as text and in a form that can be compared."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TextIO

import numpy as np

from dimopt.interp.dtypes import is_float, wrap
from dimopt.interp.tensors import Tensor, join
from dimopt.ir import I64, INDEX, ComplexType, IntegralType, Type

NumberFormat = Callable[[Any], str]


def _format_float(number: Any) -> str:
    """As C's `%g` does."""
    value = float(number)
    return "-nan" if math.isnan(value) and math.copysign(1, value) < 0 else f"{value:g}"


def number_format(element: Type) -> NumberFormat:
    """How `mlir-runner` prints an element. An `index` is unsigned to it."""
    if element is INDEX:
        return lambda number: str(INDEX.unsigned(int(number)))
    if isinstance(element, IntegralType):
        return lambda number: str(int(number))
    if isinstance(element, ComplexType):
        return lambda number: f"({_format_float(number.real)},{_format_float(number.imag)})"
    return _format_float


class Transcript:
    """The output of one call. It also goes to `stream` as it is printed, if one is given.

    `text` is what `mlir-runner` prints, with `?` for a number that is undefined.
    """

    def __init__(self, stream: TextIO | None = None) -> None:
        self._stream = stream
        self._pieces: list[str] = []
        self._template: list[str] = []
        self._numbers: dict[str, list[Tensor]] = {}

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    @property
    def template(self) -> str:
        """The text with `{}` for each number, and without the addresses and layouts of memrefs."""
        return "".join(self._template)

    def numbers(self) -> dict[str, Tensor]:
        """The numbers that were printed, unrounded and in order, by the name of their dtype.

        Two runs printed the same if their templates are equal and these agree. All integers are
        `int64`, because lowering a print widens them.
        """
        return {name: join(parts, np.concatenate) for name, parts in sorted(self._numbers.items())}

    def write(self, text: str) -> None:
        self._template.append(text)
        self.write_incidental(text)

    def write_incidental(self, text: str) -> None:
        """Prints text that a correct pass may change."""
        self._pieces.append(text)
        if self._stream:
            print(text, end="", file=self._stream, flush="\n" in text)

    def write_numbers(self, template: str, value: Tensor, format_number: NumberFormat) -> None:
        """Prints `template` with the elements of `value` in place of its `{}`s."""
        flat = value.rearranged(np.ravel)
        pairs = zip(flat.data, flat.mask, strict=True)
        texts = ["?" if is_undefined else format_number(number) for number, is_undefined in pairs]
        self._template.append(template)
        self.write_incidental(template.format(*texts))
        if not is_float(flat.dtype) and flat.dtype.kind != "c":
            flat = Tensor(wrap(flat.data, I64), flat.undefined)
        self._numbers.setdefault(flat.dtype.name, []).append(flat)
