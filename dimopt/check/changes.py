"""Which code of a function differs between two modules, and the constants that it mentions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import isfinite
from typing import NamedTuple

from dimopt.check.program import attributes_key
from dimopt.ir import (
    AffineExpr,
    AffineMap,
    ArrayAttr,
    Attribute,
    Block,
    DenseArrayAttr,
    DenseAttr,
    FloatAttr,
    FunctionLike,
    IntegerAttr,
    IntegerSet,
    Operation,
    Value,
    element_type,
)
from dimopt.ir.affine import Const
from dimopt.ir.queries import constant_of


class Constants(NamedTuple):
    """The numbers that two functions mention. Those that only one of them has come first."""

    integers: Sequence[int]
    floats: Sequence[float]
    new_integers: Sequence[int]
    new_floats: Sequence[float]
    """Those that only the second function has."""


class Changes:
    """Numbers the values of both functions, so that equal computations get equal numbers."""

    def __init__(self, before: Sequence[Operation], after: Sequence[Operation]) -> None:
        """Each is the ops that one of the functions may run."""
        sides = before, after
        self._numbers = _ValueNumbers([*before, *after]).of_ops
        self._shared_numbers = _shared(map(self._numbers.get, ops) for ops in sides)
        self._shared_kinds = _shared(map(local_signature, ops) for ops in sides)
        self.constants = _interesting_constants(before, after)

    def is_changed(self, op: Operation) -> bool:
        """Whether only its own function has this computation. What uses a changed op is too."""
        return self._numbers.get(op) not in self._shared_numbers

    def is_novel(self, op: Operation) -> bool:
        """Whether the other function has no such op at all, whatever its operands."""
        return local_signature(op) not in self._shared_kinds


def local_signature(op: Operation) -> int:
    """A hash of what the op does with its operands, which ignores their shapes."""
    elements = map(element_type, (*op.operand_types, *op.result_types))
    return hash((op.name, attributes_key(op), *elements, *map(constant_of, op.operands)))


def _shared(sides: Iterable[Iterable[int | None]]) -> set[int | None]:
    first, second = map(set, sides)
    return first & second


class _ValueNumbers:
    def __init__(self, ops: Iterable[Operation]) -> None:
        self.of_ops: dict[Operation, int] = {}
        self._of_values: dict[Value, int] = {}
        for op in ops:
            if isinstance(op, FunctionLike):
                self.of_ops[op] = hash(op.symbol)
                self._number_regions(op, self.of_ops[op])

    def _number_regions(self, op: Operation, header: int) -> list[int]:
        return [
            self._number_block(block, hash((header, at, position)))
            for at, region in enumerate(op.regions)
            for position, block in enumerate(region.blocks)
        ]

    def _number_block(self, block: Block, place: int) -> int:
        values = self._of_values
        values.update((each, hash((place, each.index, each.type))) for each in block.arguments)
        numbers = []
        for op in block.ops:
            header = hash(
                (
                    op.name,
                    attributes_key(op),
                    op.result_types,
                    place if op.operands or not op.results else 0,  # A constant may be hoisted.
                    *map(values.get, op.operands),
                    *(
                        target.parent.blocks.index(target)
                        for target in op.successors
                        if target.parent
                    ),
                )
            )
            whole = hash((header, *self._number_regions(op, header)))
            values.update((result, hash((whole, result.index))) for result in op.results)
            self.of_ops[op] = whole
            numbers.append(whole)
        return hash(tuple(numbers))


def _interesting_constants(before: Iterable[Operation], after: Iterable[Operation]) -> Constants:
    old, new = ({each for op in ops for each in op.attributes.values()} for ops in (before, after))
    integers = [{n for each in side for n in _integers_in(each)} for side in (old, new)]
    floats = [{x for each in side for x in _floats_in(each)} for side in (old, new)]
    new_integers = sorted(integers[1] - integers[0], reverse=True)
    return Constants(
        # Among the old ones, a small number is the most likely to be a tile size.
        [*new_integers, *sorted(integers[0], key=lambda number: (number > 32, -number))],
        [*sorted(floats[0] ^ floats[1]), *sorted(floats[0] & floats[1])],
        new_integers,
        sorted(floats[1] - floats[0]),
    )


def _integers_in(attribute: Attribute | None) -> Iterator[int]:
    match attribute:
        case IntegerAttr(value):
            yield value
        case DenseAttr():
            yield from _integers_in(attribute.splat)
        case DenseArrayAttr(values):
            yield from values
        case ArrayAttr(items):
            yield from (number for item in items for number in _integers_in(item))
        case AffineMap(results=results):
            yield from _constants_in(results)
        case IntegerSet(constraints=constraints):
            yield from _constants_in(expr for expr, _ in constraints)


def _constants_in(exprs: Iterable[AffineExpr]) -> Iterator[int]:
    parts = (part for expr in exprs for part in expr.walk())
    return (abs(part.value) for part in parts if isinstance(part, Const))


def _floats_in(attribute: Attribute) -> Iterator[float]:
    scalar = attribute.splat if isinstance(attribute, DenseAttr) else attribute
    if isinstance(scalar, FloatAttr) and isfinite(scalar.value):
        yield scalar.value
