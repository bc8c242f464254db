"""The tiling interface, for ops that are not loop nests but can compute a slice of their result.

An op that promises `STRUCTURE` needs no such model: it is tiled through its indexing maps.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

from dimopt.dialects.tensor import build
from dimopt.dialects.tensor.size_builder import ZERO, SizeBuilder
from dimopt.ir import AffineExpr, Operation, Value
from dimopt.rewrite import Builder


class Span(NamedTuple):
    """A run of consecutive iterations of a loop, or of elements along an axis."""

    offset: AffineExpr
    size: AffineExpr
    is_whole: bool = False
    """Whether it stands for all of a loop or axis that is not being cut."""

    @classmethod
    def whole(cls, size: AffineExpr) -> Span:
        return cls(ZERO, size, is_whole=True)

    @property
    def end(self) -> AffineExpr:
        return self.offset + self.size


class SliceSource(Protocol):
    """Gives a model the slices of its operands. It may compute them in place of extracting them."""

    sizes: SizeBuilder

    def slice(self, builder: Builder, value: Value, spans: Sequence[Span]) -> Value:
        """The part of `value` that has one span for each axis."""


class TilingModel(ABC):
    """How an op computes a slice of its one result from slices of its operands."""

    is_view: ClassVar[bool] = False
    """Whether it only rearranges its first operand. Fusion looks through it; tiling does not."""

    def __init__(self, op: Any, source: SliceSource) -> None:
        self.op = op
        self.source = source
        self.sizes = source.sizes

    def extents(self) -> list[AffineExpr]:
        """The size of each axis of the result."""
        return self.sizes.shape_of(self.op.results[0])

    def loop_count(self) -> int:
        """How many of the result's axes, from the first on, can be cut."""
        return len(self.extents())

    def destination(self, builder: Builder) -> Value:
        """A tensor with the result's sizes for the tiles to be inserted into."""
        sizes = [self.sizes.mixed(builder, extent) for extent in self.extents()]
        return build.empty(builder, sizes, self.op.results[0].type.element)

    def can_tile(self, spans: Sequence[Span]) -> bool:
        """Whether `tile` can give this slice. Only a view may refuse one."""
        return True

    @abstractmethod
    def tile(
        self, builder: Builder, spans: Sequence[Span], destination: Value | None
    ) -> tuple[Operation | None, Value]:
        """Builds the slice. Returns the smaller copy of the op, if it needs one, and the slice.

        `destination` is the whole tensor that the slice will be inserted into, if there is one.
        """
