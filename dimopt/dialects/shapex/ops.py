"""The type and the ops of `shapex`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

from dimopt.ir import (
    EXECUTE,
    FACTS,
    FOLD,
    INDEX,
    PATTERNS,
    PURE,
    SIGNLESS,
    Attr,
    Axis,
    Constraint,
    Era,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    Result,
    Results,
    Shape,
    ShapedResults,
    ShapedType,
    Type,
    Value,
    join_mixed,
    shapes_compatible,
)
from dimopt.ir.interned import Formatter
from dimopt.syntax import Parser, dialect_type
from dimopt.syntax.kinds import INT64


class RankedShapeType(Type):
    """`!shapex.ranked_shape<[1,?]>`: a list of sizes, of which the type may fix some."""

    __match_args__ = ("shape",)
    shape: Shape

    def __new__(cls, shape: Iterable[int | None]) -> Self:
        return cls._intern(tuple(shape))

    @property
    def dynamic_axes(self) -> tuple[int, ...]:
        return tuple(axis for axis, size in enumerate(self.shape) if size is None)

    def to_text(self, show: Formatter) -> str:
        sizes = ["?" if size is None else str(size) for size in self.shape]
        return f"!shapex.ranked_shape<[{','.join(sizes)}]>"


RANKED_SHAPE: Constraint[RankedShapeType] = Constraint(
    "ranked shape", lambda type_: isinstance(type_, RankedShapeType)
)


@dialect_type("shapex.ranked_shape")
def read_ranked_shape(parser: Parser, name: str) -> Type:
    def size() -> int | None:
        if parser.peek() == "-":
            raise parser.error("expected '?' or a non-negative size")
        return None if parser.accept("?") else parser.integer()

    parser.tables.style.note(RankedShapeType, Era.Y2021)
    return RankedShapeType(parser.bracketed("[", size))


def known_sizes(shape: Value[RankedShapeType]) -> Sequence[OpFoldResult | None]:
    """Each size as a number or as the value that the shape was made from, if it is at hand."""
    if isinstance(maker := shape.op, MakeRankedShapeOp):
        return join_mixed(shape.type.shape, maker.dynamic_dimensions)
    return shape.type.shape


class ShapeOp(Operation):
    traits = (PURE,)
    known_in = Era.Y2021

    def verify_shape_of(self, operand: ShapedType, shape: RankedShapeType) -> None:
        if not shapes_compatible(operand.shape, shape.shape):
            raise self.error(f"operand '{operand}' cannot have the shape '{shape}'")


class MakeRankedShapeOp(ShapeOp, name="shapex.make_ranked_shape"):
    """A shape from its dynamic sizes."""

    dynamic_dimensions = Operands(SIGNLESS)
    shape = Result(RANKED_SHAPE)

    syntax = "($dynamic_dimensions^)? `:` functional-type($dynamic_dimensions, $shape) attr-dict"
    promises = {FOLD, PATTERNS, FACTS, EXECUTE}

    def verify(self) -> None:
        if len(self.dynamic_dimensions) != len(self.shape.type.dynamic_axes):
            raise self.error("number of dynamic dims doesn't match number of operands")


class ConstRankedShapeOp(ShapeOp, name="shapex.const_ranked_shape"):
    """The shape that its type gives in full."""

    result = Result(RANKED_SHAPE)

    syntax = "attr-dict `:` type($result)"
    promises = {EXECUTE}

    def result_names(self) -> Sequence[str]:
        return (f"rs{'_'.join(map(str, self.result.type.shape))}",)

    def verify(self) -> None:
        if self.result.type.dynamic_axes:
            raise self.error("must be a fully static ranked_shape")


class RankedDimOp(ShapeOp, name="shapex.ranked_dim"):
    """One size of a shape."""

    shape = Operand(RANKED_SHAPE)
    index = Attr(INT64)
    result = Result(SIGNLESS)

    syntax = "$shape `[` $index `]` attr-dict `:` type($shape) `->` type($result)"
    promises = {FOLD, FACTS, EXECUTE}

    def verify(self) -> None:
        if not 0 <= self.index < len(self.shape.type.shape):
            raise self.error(f"index {self.index} out of bounds of shape")


class RankedDimsOp(ShapeOp, name="shapex.ranked_dims"):
    """All the sizes of a shape."""

    shape = Operand(RANKED_SHAPE)
    sizes = Results(SIGNLESS)

    syntax = "$shape attr-dict `:` type($shape) (`->` type($sizes)^)?"
    promises = {PATTERNS, FACTS, EXECUTE}

    def verify(self) -> None:
        if len(self.sizes) != (rank := len(self.shape.type.shape)):
            raise self.error(
                f"expected {rank} results, one for each dim, but has {len(self.sizes)}"
            )


class GetRankedShapeOp(ShapeOp, name="shapex.get_ranked_shape"):
    """The shape of a tensor."""

    operand = Operand(ShapedType)
    shape = Result(RANKED_SHAPE)

    syntax = "$operand attr-dict `:` type($operand) `->` type($shape)"
    promises = {FOLD, PATTERNS, FACTS, EXECUTE}

    def verify(self) -> None:
        self.verify_shape_of(self.operand.type, self.shape.type)


class TieShapeOp(ShapeOp, ShapedResults, name="shapex.tie_shape"):
    """Gives back a tensor, and promises that it has a shape."""

    operand = Operand(ShapedType)
    shape = Operand(RANKED_SHAPE)
    result = Result(ShapedType, like="operand")

    syntax = "$operand `,` $shape attr-dict `:` type($operand) `,` type($shape)"
    promises = {FOLD, FACTS, EXECUTE}

    def size_of(self, result: Value, axis: int) -> OpFoldResult | Axis | None:
        size = known_sizes(self.shape)[axis]
        return None if isinstance(size, Value) and size.type is not INDEX else size

    def verify(self) -> None:
        self.verify_shape_of(self.operand.type, self.shape.type)
