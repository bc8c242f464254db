"""What the ops that split axes into groups, or merge the groups again, have in common."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING

from dimopt.ir import (
    BOUNDS,
    DYNAMIC,
    INDEX,
    PURE,
    Attr,
    Axis,
    Operands,
    OpFoldResult,
    Shape,
    ShapedResults,
    ShapedType,
    Type,
    Value,
    join_mixed,
)
from dimopt.syntax.kinds import INT64, INT64_ARRAY, ListOf

Reassociation = Sequence[Sequence[int]]
"""For each axis of the collapsed type, its run of axes in the expanded type."""


class Regrouping(ShapedResults):
    """The same elements in the same order, with axes split or merged."""

    if TYPE_CHECKING:

        @property
        def src(self) -> Value[ShapedType]: ...
        @property
        def result(self) -> Value[ShapedType]: ...

    reassociation = Attr(ListOf(ListOf(INT64)))

    traits = (PURE,)
    promises = {BOUNDS}
    has_only_type_rules = True

    def verify_groups(self, expanded: ShapedType, collapsed: ShapedType) -> None:
        groups = self.reassociation
        if expanded.rank < collapsed.rank:
            raise self.error(
                f"expected the expanded type, '{expanded}' to have a higher (or same) rank "
                f"than the collapsed type, '{collapsed}'."
            )
        if len(groups) != collapsed.rank:
            raise self.error(
                f"expected collapsed rank ({collapsed.rank}) to equal the number of "
                f"reassociation maps ({len(groups)})."
            )
        covered = 0
        for number, group in enumerate(groups):
            if not group or list(group) != list(range(covered, covered + len(group))):
                raise self.error(
                    f"expected reassociation map #{number} to be valid and contiguous."
                )
            covered += len(group)
        if groups and covered != expanded.rank:
            raise self.error(
                f"expected the reassociation maps to cover the expanded rank ({expanded.rank}), "
                f"but they cover {covered}."
            )
        if not groups and any(size not in (1, None) for size in expanded.shape):
            raise self.error("rank 0 types can only be extended or collapsed with/from ones")
        self._verify_sizes(collapsed_shape(expanded.shape, groups), collapsed.shape)
        if collapsed.element is not expanded.element:
            wanted = collapsed.with_element(expanded.element)
            raise self.error(f"expected collapsed type to be '{wanted}', but got '{collapsed}'")

    def _verify_sizes(self, wanted: Shape, got: Shape) -> None:
        for axis, size in enumerate(wanted):
            if size != got[axis]:
                should_be = f"static value of {size}"
                if size is None:
                    should_be = (
                        "dynamic since one or more of the corresponding dimensions in the "
                        "expanded type is dynamic"
                    )
                raise self.error(f"expected dimension {axis} of collapsed type to be {should_be}")


class ExpandLike(Regrouping):
    """Splits each axis into a group. The operand is declared in a base listed before this one."""

    output_shape = Operands(INDEX)
    static_output_shape = Attr(INT64_ARRAY)

    syntax = (
        "$src $reassociation `output_shape` custom<MixedList>($output_shape, $static_output_shape) "
        "attr-dict `:` type($src) `into` type($result)"
    )

    @property
    def mixed_output_shape(self) -> list[OpFoldResult]:
        """Before mlir24 the list could disagree with a static size of the type, which then wins."""
        listed = join_mixed(self.static_output_shape, self.output_shape)
        pairs = zip(self.result.type.shape, listed, strict=True)
        return [entry if size is None else size for size, entry in pairs]

    def verify(self) -> None:
        static, rank = self.static_output_shape, self.result.type.rank
        if len(static) != rank:
            raise self.error(
                f"expected number of static shape dims to be equal to the output rank ({rank}) "
                f"but found {len(static)} inputs instead"
            )
        if static.count(DYNAMIC) != len(self.output_shape):
            raise self.error(
                "mismatch in dynamic dims in output_shape and static_output_shape: "
                f"static_output_shape has {static.count(DYNAMIC)} dynamic dims "
                f"while output_shape has {len(self.output_shape)} values"
            )
        self.verify_groups(self.result.type, self.src.type)

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return self.mixed_output_shape[axis]


class CollapseLike(Regrouping):
    """Merges each group of axes into one."""

    syntax = "$src $reassociation attr-dict `:` type($src) `into` type($result)"

    def verify(self) -> None:
        self.verify_groups(self.src.type, self.result.type)

    def size_of(self, result: Value, axis: int) -> Axis | None:
        shape = self.src.type.shape
        wide = [member for member in self.reassociation[axis] if shape[member] != 1]
        return (self.src, wide[0]) if len(wide) == 1 else None


def static_product(sizes: Sequence[int | None]) -> int | None:
    return None if None in sizes else prod(size for size in sizes if size is not None)


def collapsed_shape(shape: Shape, reassociation: Reassociation) -> Shape:
    return tuple(static_product([shape[axis] for axis in group]) for group in reassociation)


def counts_differ(*types: Type) -> bool:
    """Whether two of the types are known to have different numbers of elements."""
    return len({t.element_count for t in types if isinstance(t, ShapedType)} - {None}) > 1
