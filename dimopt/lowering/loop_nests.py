"""Builds loops and scalar code that work on tensors and memrefs alike.

Writing an element gives the container's next state: a new tensor, or the same memref.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from dimopt.dialects.scf.build import for_loop
from dimopt.dialects.scf.ops import IfOp, YieldOp
from dimopt.ir import (
    I1,
    INDEX,
    Block,
    DimoptError,
    FloatType,
    IntegerType,
    MemRefType,
    OpFoldResult,
    Region,
    Type,
    Value,
)
from dimopt.ir.constraints import SIGNLESS
from dimopt.ir.registry import op_class
from dimopt.rewrite import Builder

LoopBody = Callable[[Builder, list[Value], list[Value]], Sequence[Value]]
"""`(builder, counters, state) -> next state`."""

Branch = Callable[[Builder], Sequence[Value]]


def scalar(b: Builder, name: str, *operands: Value, to: Type | None = None, **fields: Any) -> Value:
    """The op called `name`, whose result has the type `to`, or else that of its last operand."""
    op = op_class(name)(operands, [to or operands[-1].type])
    op.update(**fields)
    return b.value(op)


def index_cast(b: Builder, value: Value, to: Type = INDEX) -> Value:
    if value.type is to:
        return value
    _require_signless(b, value.type, to)
    return scalar(b, "arith.index_cast", value, to=to)


def _require_signless(b: Builder, *types: Type) -> None:
    for type_ in types:
        if not SIGNLESS.accepts(type_) or type_ is IntegerType(0):
            raise DimoptError(b.location, f"cannot be lowered: arith does not take '{type_}'")


def float_cast(b: Builder, value: Value, to: Type) -> Value:
    """Between floats, or from a signed integer."""
    source = value.type
    assert isinstance(to, FloatType)
    if source is to:
        return value
    if not isinstance(source, FloatType):
        _require_signless(b, source)
        return scalar(b, "arith.sitofp", value, to=to)
    if source.width == to.width:
        value, source = scalar(b, "arith.extf", value, to=FloatType("f64")), FloatType("f64")
    return scalar(b, "arith.extf" if source.width < to.width else "arith.truncf", value, to=to)


def low_bit(b: Builder, value: Value) -> Value:
    """Whether an element of an integer mask is on."""
    if value.type is INDEX:
        return index_cast(b, value, I1)
    _require_signless(b, value.type)
    return value if value.type is I1 else scalar(b, "arith.trunci", value, to=I1)


def read(b: Builder, container: Value, place: Sequence[Value]) -> Value:
    if isinstance(container.type, MemRefType):
        op = op_class("memref.load").create(memref=container, indices=place)
    else:
        op = op_class("tensor.extract").create(tensor=container, indices=place)
    return b.insert(op).results[0]


def write(b: Builder, element: Value, container: Value, place: Sequence[Value]) -> Value:
    if isinstance(container.type, MemRefType):
        b.insert(op_class("memref.store")([element, container, *place]))
        return container
    op = op_class("tensor.insert").create(scalar=element, dest=container, indices=place)
    return b.insert(op).results[0]


def run_block(b: Builder, block: Block, arguments: Sequence[Value]) -> list[Value]:
    """Clones a block's ops here, and gives what it yields."""
    mapping: dict[Value, Value] = dict(zip(block.arguments, arguments, strict=True))
    return run_mapped(b, block, mapping)


def run_mapped(b: Builder, block: Block, mapping: dict[Value, Value]) -> list[Value]:
    """The same, but an op whose result is in `mapping` already is left out."""
    for op in block.ops[:-1]:
        if not (op.results and op.results[0] in mapping):
            b.clone(op, mapping)
    return [mapping.get(value, value) for value in block.terminator.operands]


def _carried(state: Sequence[Value]) -> list[Value]:
    return [value for value in state if not isinstance(value.type, MemRefType)]


def _with_carried(state: Sequence[Value], carried: Sequence[Value]) -> list[Value]:
    values = iter(carried)
    return [old if isinstance(old.type, MemRefType) else next(values) for old in state]


def loops(
    b: Builder,
    extents: Sequence[OpFoldResult],
    state: Sequence[Value],
    step: LoopBody,
    start: int = 0,
) -> list[Value]:
    """Runs `step` for each place from `start` up to `extents`, and gives the last state."""
    if not extents:
        return list(step(b, [], list(state)))
    lower, one = b.index(start), b.index(1)
    counters: list[Value] = []
    nest, inner, current = [], b, list(state)
    for upper in [b.index(extent) for extent in extents]:
        nest.append(loop := for_loop(inner, lower, upper, one, _carried(current)))
        counter, *carried = loop.regions[0].entry.arguments
        counters.append(counter)
        inner, current = b.at(loop.regions[0].entry), _with_carried(state, carried)
    yielded: Sequence[Value] = _carried(step(inner, counters, current))
    for loop in reversed(nest):
        b.at(loop.regions[0].entry).insert(YieldOp(yielded))
        yielded = loop.results
    return _with_carried(state, yielded)


def choose(b: Builder, condition: Value, then: Branch, otherwise: Sequence[Value]) -> list[Value]:
    """What `then` gives if the condition holds. It does not run if not."""
    types = [value.type for value in _carried(otherwise)]
    op = b.insert(IfOp([condition], types, None, [Region(Block()), Region()]))
    inner = b.at(op.then_region.entry)
    inner.insert(YieldOp(_carried(then(inner))))
    if types:
        op.else_region.append(Block())
        b.at(op.else_region.entry).insert(YieldOp(_carried(otherwise)))
    return _with_carried(otherwise, op.results)


def spliced(place: Sequence[Value], axis: int, position: Value) -> list[Value]:
    """A place that lacks an axis, with `position` put in on it."""
    return [*place[:axis], position, *place[axis:]]
