"""Small questions about values and ops that every layer asks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dimopt.ir.attributes import Attribute, IntegerAttr
from dimopt.ir.dense import DenseAttr
from dimopt.ir.operation import Operation
from dimopt.ir.traits import CONSTANT, NO_EFFECT, RECURSIVE_EFFECTS, TERMINATOR, Effect
from dimopt.ir.types import ShapedType
from dimopt.ir.values import Value

OpFoldResult = int | Value
"""A size, offset or stride: a number if it is static, else an `index` value."""

DYNAMIC = -(1 << 63)
"""In a `static_sizes` attribute and its kin, the mark of an entry that an operand gives."""


def constant_of(value: Value) -> Attribute | None:
    op = value.op
    return op.attributes.get("value") if op is not None and CONSTANT in op.traits else None


def constant_int(value: OpFoldResult) -> int | None:
    """The signed value of a number or of a scalar integer constant."""
    if isinstance(value, int):
        return value
    attribute = constant_of(value)
    return attribute.value if isinstance(attribute, IntegerAttr) else None


def uniform_constant(value: Value) -> Attribute | None:
    """The scalar that a constant is, or is a splat of."""
    constant = constant_of(value)
    return constant.splat if isinstance(constant, DenseAttr) else constant


def uniform_int(value: Value) -> int | None:
    """The signed value of an integer constant, or of each element of a splat."""
    scalar = uniform_constant(value)
    return scalar.value if isinstance(scalar, IntegerAttr) else None


def join_mixed(static: Iterable[int | None], dynamic: Iterable[Value]) -> list[OpFoldResult]:
    """`static`, with the next of `dynamic` in place of each `DYNAMIC` or None."""
    values = iter(dynamic)
    return [next(values) if entry is None or entry == DYNAMIC else entry for entry in static]


def split_mixed(entries: Sequence[OpFoldResult]) -> tuple[tuple[int, ...], list[Value]]:
    """The attribute's entries and the operands that `join_mixed` puts together."""
    static = tuple(entry if isinstance(entry, int) else DYNAMIC for entry in entries)
    return static, [entry for entry in entries if not isinstance(entry, int)]


def shape_of_mixed(sizes: Iterable[OpFoldResult]) -> tuple[int | None, ...]:
    return tuple(size if isinstance(size, int) else None for size in sizes)


def effects_of(op: Operation) -> Effect:
    """The op's effects, with those of the ops that it runs."""
    effects = op.effects()
    if op.regions and RECURSIVE_EFFECTS in op.traits:
        for region in op.regions:
            for block in region.blocks:
                for inner in block.ops:
                    if (more := effects_of(inner)) is not NO_EFFECT:
                        effects |= more
    return effects


def post_order(root: Operation) -> list[Operation]:
    """`root` and the ops under it in the order of the text, but each after those inside it."""
    ops, pending = [], [root]
    while pending:
        ops.append(op := pending.pop())
        pending += [each for region in op.regions for block in region.blocks for each in block.ops]
    return ops[::-1]


def is_speculatable(op: Operation) -> bool:
    """Whether running it where it would not have run can do no harm."""
    return effects_of(op) is NO_EFFECT and not any(each.may_trap() for each in op.walk())


def holds_more_than(op: Operation, count: int) -> bool:
    """Whether its regions hold more ops than that. No more than that are looked at."""
    pending = [op]
    while pending:
        for block in (block for region in pending.pop().regions for block in region.blocks):
            inner = block.first
            while inner is not None:
                if (count := count - 1) < 0:
                    return True
                pending.append(inner)
                inner = inner.next
    return False


def count_dynamic_axes(root: Operation) -> int:
    """How many `?` the types of the values that are defined inside it have."""
    blocks = (block for op in root.walk() for region in op.regions for block in region.blocks)
    values = (
        value
        for block in blocks
        for value in (*block.arguments, *(result for op in block.ops for result in op.results))
    )
    return sum(len(each.type.dynamic_axes) for each in values if isinstance(each.type, ShapedType))


def is_dead(op: Operation) -> bool:
    """Whether erasing it would change nothing that can be observed."""
    for result in op.results:
        if result.users:
            return False
    if TERMINATOR in op.traits or "sym_name" in op.attributes:
        return False
    effects = effects_of(op)
    return effects is NO_EFFECT or Effect.WRITE not in effects
