"""What padding asks of an op: to build itself again over tensors that have a tail.

A padded tensor holds the real elements and, past them, a tail of any values. A model of `PADDING`
is a function `(op, padder) -> None`. It builds the op's padded form with `padder.b`, repairs what
would read a tail, and calls `define` for each result. If it cannot, it raises `Boundary`, and the
op runs on real tensors. Scalars are never padded, so a size that is used as data stays right.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from dimopt.analysis.shapes import Size
from dimopt.ir import (
    Attribute,
    Block,
    FloatType,
    IntegralType,
    Operation,
    OpFoldResult,
    Type,
    Value,
)
from dimopt.ir.constraints import is_signless
from dimopt.rewrite import Builder, constant_attribute

Layout = tuple[Size, ...]
"""Where the real elements lie along an axis: its real size as row-major segments, each padded.

With one segment they are a prefix. `(s0, s1)` is a collapsed batch, with a tail after each row.
"""

Layouts = tuple[Layout | None, ...]
"""One for each axis. None says that the elements do not vary along it, so any layout fits."""


class Boundary(Exception):
    """The op cannot run on padded tensors. The message gives the reason."""


class Padded(NamedTuple):
    value: Value
    layouts: Layouts
    tail: Attribute | None = None
    """The constant that every element of the tail is, if that is known."""


class Padder(ABC):
    """Builds a padded copy of some ops. Its methods take the values of the original."""

    b: Builder
    """Inserts where the padded form of the current op belongs."""

    may_run_only_tails = False
    """Whether the body that is being copied might run although the original's never does."""

    @abstractmethod
    def shape(self, value: Value) -> tuple[Size, ...]:
        """The real size of each axis."""

    @abstractmethod
    def size(self, number: OpFoldResult) -> Size | None:
        """The real value of an offset or a size, if the dims decide it."""

    @abstractmethod
    def grows(self, size: Size) -> bool:
        """Whether an axis of this real size gets a tail."""

    @abstractmethod
    def is_monotone(self, size: Size) -> bool:
        """Whether its padded value is sure to be at least its real one."""

    @abstractmethod
    def prefix(self, size: Size) -> Layout:
        """The layout in which the real elements come first."""

    @abstractmethod
    def always_fits(self, needed: Size, available: Size) -> bool:
        """Whether `needed` is sure to be at most `available` once both are padded."""

    @abstractmethod
    def never_fits(self, needed: Size, available: Size) -> bool:
        """Whether static padded sizes show that it is more, which a verifier would refuse."""

    @abstractmethod
    def real_size(self, size: Size) -> OpFoldResult: ...

    @abstractmethod
    def padded_size(self, size: Size) -> OpFoldResult: ...

    @abstractmethod
    def real(self, value: Value) -> Value:
        """The value itself, with its own type. A padded tensor is sliced, once."""

    @abstractmethod
    def padded_form(self, value: Value) -> Padded | None:
        """The tensor as it was computed, if that was in padded form."""

    @abstractmethod
    def padded(self, value: Value, layouts: Layouts | None = None) -> Padded:
        """The tensor in padded form, with those of `layouts` that are not None."""

    @abstractmethod
    def masked(self, padded: Padded, axes: Collection[int], filler: Attribute | Value) -> Padded:
        """The tensor with `filler` in the tails of these axes."""

    @abstractmethod
    def undefined(self, value: Value) -> Value:
        """A `tensor.empty` of the padded shape of `value`."""

    @abstractmethod
    def define(self, result: Value, form: Padded | Value) -> None:
        """Records what stands for a result of the op: its padded form, or its real value."""

    @abstractmethod
    def keep(self, op: Operation) -> None:
        """Copies the op as it is, onto real values."""

    @abstractmethod
    def guard(self, value: Value, safe: int) -> Value:
        """A scalar operand that is `safe` instead in the iterations of a tail."""

    @abstractmethod
    def copy_body(
        self,
        body: Block,
        layouts: Layouts,
        index_op: type[Operation],
        reads: Mapping[Operation, int],
    ) -> Body:
        """Copies the body of a loop nest, but for its terminator, so that no tail can trap.

        `layouts` has one entry for each loop. `reads` are the body's ops of class `index_op`, with
        their loops; their copies give the real positions.
        """

    def layouts(self, value: Value) -> Layouts:
        """The layouts that a tensor already has. One that is not padded yet can take any."""
        form = self.padded_form(value)
        return form.layouts if form else (None,) * len(self.shape(value))

    def with_prefixes(self, value: Value, axes: Collection[int]) -> Padded:
        """The padded tensor, in which real indices along these axes find their elements."""
        shape = self.shape(value)
        wanted = [self.prefix(size) if n in axes else None for n, size in enumerate(shape)]
        return self.padded(value, tuple(wanted))

    def padded_sizes(self, value: Value) -> list[OpFoldResult]:
        return [self.padded_size(size) for size in self.shape(value)]


class Body(ABC):
    """The copy of a loop nest's body, which its model finishes with a terminator."""

    block: Block

    @abstractmethod
    def __getitem__(self, original: Value) -> Value:
        """The copy of a value."""

    @abstractmethod
    def if_real(
        self, b: Builder, loops: Sequence[int], value: Value, otherwise: Value | Attribute
    ) -> Value:
        """`value` in the real iterations of these loops, and `otherwise` in their tails."""


def is_product_of_dims(size: Size) -> bool:
    """Such a size is 0 only if a dim is, and then so is its padded size."""
    return len(size.terms) <= 1 and all(atom.operator is None for atom in size.atoms)


def zero_of(element: Type) -> Attribute:
    """Unsigned and complex numbers have no `arith.constant`, and f8E8M0FNU has no zero."""
    is_integer = isinstance(element, IntegralType) and is_signless(element)
    if not (is_integer or (isinstance(element, FloatType) and element.format.has_sign)):
        raise Boundary(f"there is no constant of type '{element}' to pad with")
    return constant_attribute(0, element)


def pass_through(op: Operation, padder: Padder) -> None:
    """The model of an op whose result is its first operand again, such as a cast."""
    source, result = op.operands[0], op.results[0]
    form = padder.padded_form(source)
    if form is None:
        padder.keep(op)
    elif padder.shape(source) == padder.shape(result):
        padder.define(result, form)
    else:
        raise Boundary("its result is not known to have the sizes of its source")
