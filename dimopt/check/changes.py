"""Which code of a function differs between two modules, and the constants that it mentions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import isfinite
from typing import NamedTuple

from dimopt.check.program import Program, attributes_key
from dimopt.ir import (
    AffineExpr,
    AffineMap,
    ArrayAttr,
    Attribute,
    Block,
    CallLike,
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

    def __init__(self, before: Program, after: Program, name: str) -> None:
        old, new = before.reached(name), after.reached(name)
        numbers = _number_code(old, before.symbols_key), _number_code(new, after.symbols_key)
        self._numbers = numbers[0] | numbers[1]
        self._shared_numbers = {*numbers[0].values()} & {*numbers[1].values()}
        self._shared_kinds = {*map(_local_signature, old)} & {*map(_local_signature, new)}
        self.constants = _interesting_constants(old, new)

    def is_changed(self, code: Operation | Block) -> bool:
        """Whether only its own function has this computation. What uses a changed op is too."""
        return self._numbers.get(code) not in self._shared_numbers

    def is_novel(self, op: Operation) -> bool:
        """Whether the other function has no such op at all, whatever its operands."""
        return _local_signature(op) not in self._shared_kinds


def computation_around(program: Program, name: str, callees: Iterable[str]) -> list[int]:
    """What an entry does besides calling the entries `callees`, wherever its constants stand."""
    called = {program.entries[callee] for callee in callees}

    def symbols_key(op: Operation) -> Hashable:
        return () if isinstance(op, CallLike) and op.target() in called else program.symbols_key(op)

    function, *ops = program.entries[name].walk()
    numbers = _number_code([function], symbols_key)
    return [numbers[op] for op in ops if op.operands or not op.results]


def _local_signature(op: Operation) -> int:
    """A hash of what the op does with its operands, which ignores their shapes."""
    elements = map(element_type, (*op.operand_types, *op.result_types))
    return hash((op.name, attributes_key(op), *elements, *map(constant_of, op.operands)))


def _number_code(
    ops: Iterable[Operation], symbols_key: Callable[[Operation], Hashable]
) -> dict[Operation | Block, int]:
    """Hashes each op and block with all that it is computed from, and the place where it runs."""
    numbers: dict[Operation | Block, int] = {}
    values: dict[Value, int] = {}
    places: dict[Block, int] = {}

    def number_regions(op: Operation, header: int) -> list[int]:
        for at, region in enumerate(op.regions):
            places.update((block, hash((header, at, n))) for n, block in enumerate(region.blocks))
        return [number_block(block) for region in op.regions for block in region.blocks]

    def number_block(block: Block) -> int:
        place = places[block]
        values.update((each, hash((place, each.index, each.type))) for each in block.arguments)
        for op in block.ops:
            is_hoistable = bool(op.results) and not op.operands and not op.regions
            uses = (*map(values.get, op.operands), *map(places.get, op.successors))
            own = op.name, attributes_key(op), op.result_types, symbols_key(op)
            header = hash((own, uses, 0 if is_hoistable else place))
            numbers[op] = hash((header, *number_regions(op, header)))
            values.update((result, hash((numbers[op], result.index))) for result in op.results)
        numbers[block] = hash(tuple(map(numbers.get, block.ops)))
        return numbers[block]

    for function in ops:
        if isinstance(function, FunctionLike):
            numbers[function] = hash(function.symbol)
            number_regions(function, numbers[function])
    return numbers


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
