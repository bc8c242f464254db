"""An op seen as a nest of loops, of which a tile runs a part."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from dimopt.analysis.progression import Progression
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.size_builder import ANY_SIZE
from dimopt.dialects.tensor.tileable import Span, TilingModel
from dimopt.ir import AffineExpr, Operation, Value
from dimopt.rewrite import Builder, Rewriter
from dimopt.transforms.tiling.slices import Slicer

ExtentRanges = Sequence[Progression]
"""For each loop of an op, the values that its extent may have."""


class Tile(NamedTuple):
    op: Operation
    """The smaller copy of the op."""
    values: Sequence[Value]
    """A slice of each of the op's results."""
    places: Sequence[Sequence[Span]]
    """Where each of those slices lies."""


class Nest(ABC):
    """An op that is about to be replaced by tiles. Nothing changes until one is built."""

    def __init__(self, op: Operation, slicer: Slicer) -> None:
        self.op = op
        self.slicer = slicer
        self.sizes = slicer.sizes
        self.extents: list[AffineExpr] = []
        self.tiles: dict[Operation, ExtentRanges] = {}
        """The tiles that have been built, with what is known of their extents."""

    def reason_against(self, loops: Collection[int], uneven: Collection[int] = ()) -> str | None:
        """Why these loops cannot be cut. The pieces of the `uneven` ones have dynamic sizes."""
        for loop in loops:
            if not 0 <= loop < len(self.extents):
                return f"dimension {loop} does not exist in target op"
        return None

    @abstractmethod
    def is_independent(self, loop: int) -> bool:
        """Whether the tiles of this loop write disjoint slices, and so may run in any order."""

    @abstractmethod
    def loops_of_result(self, index: int) -> Sequence[int | None]:
        """For each axis of a result, the loop that is its index, if it is just one loop."""

    @abstractmethod
    def destinations(self, builder: Builder) -> Sequence[Value]:
        """For each result, the tensor that its first tile is inserted into."""

    @abstractmethod
    def build_tile(
        self, builder: Builder, spans: Mapping[int, Span], carried: Sequence[Value] | None
    ) -> Tile:
        """Runs the loops of `spans` over just those iterations, and the other loops whole.

        `carried` holds the tiles so far, for each result. With None, the tile stands alone and
        starts from the op's own operands.
        """

    def tile(
        self, builder: Builder, spans: Mapping[int, Span], carried: Sequence[Value] | None
    ) -> Tile:
        tile = self.build_tile(builder, spans, carried)
        sizes = [spans[n].size if n in spans else each for n, each in enumerate(self.extents)]
        self.tiles[tile.op] = [self.sizes.range(each).meet(ANY_SIZE) or ANY_SIZE for each in sizes]
        return tile

    def run_part(
        self, builder: Builder, spans: Mapping[int, Span], carried: Sequence[Value]
    ) -> Sequence[Value]:
        """Builds a tile and inserts it into `carried`. Returns the whole tensors after that."""
        tile = self.tile(builder, spans, carried)
        parts = zip(tile.values, carried, tile.places, strict=True)
        return [self.slicer.insert(builder, *part) for part in parts]

    def spans_for_result(self, index: int, place: Sequence[Span]) -> dict[int, Span] | None:
        """The part of the nest that computes exactly this slice of a result, if there is one."""
        loops, spans = self.loops_of_result(index), {}
        for loop, span in zip(loops, place, strict=True):
            if not span.is_whole:
                if loop is None or loops.count(loop) > 1 or not self.is_independent(loop):
                    return None
                spans[loop] = span
        return None if self.reason_against(spans, uneven=spans) else spans

    def replace(self, values: Sequence[Value]) -> None:
        """Erases the op, now that `values` hold what it computed."""
        rewriter = Rewriter.before(self.op)
        pairs = zip(values, self.op.result_types, strict=True)
        rewriter.replace(self.op, [tensor.cast(rewriter, value, type_) for value, type_ in pairs])


class ResultNest(Nest):
    """An op with a tiling model. It has a loop for each axis of its result that can be cut."""

    def __init__(self, model: TilingModel, slicer: Slicer) -> None:
        super().__init__(model.op, slicer)
        self.model = model
        self._shape = model.extents()
        self.extents = self._shape[: model.loop_count()]

    def is_independent(self, loop: int) -> bool:
        return True

    def loops_of_result(self, index: int) -> Sequence[int | None]:
        return [axis if axis < len(self.extents) else None for axis in range(len(self._shape))]

    def destinations(self, builder: Builder) -> Sequence[Value]:
        return [self.model.destination(builder)]

    def build_tile(
        self, builder: Builder, spans: Mapping[int, Span], carried: Sequence[Value] | None
    ) -> Tile:
        place = [spans.get(axis) or Span.whole(size) for axis, size in enumerate(self._shape)]
        op, value = self.model.tile(builder, place, carried[0] if carried else None)
        assert op
        return Tile(op, [value], [place])
