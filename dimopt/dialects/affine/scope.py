"""Which values an affine map may take as symbols, and which as dims.

A symbol is fixed throughout the enclosing function. A dim may also follow an affine loop's counter.
"""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import (
    CONSTANT,
    INDEX,
    ISOLATED,
    PURE,
    AffineMap,
    Block,
    IntegerSet,
    Operation,
    UnknownOp,
    Value,
)

# The search back through a value's operands stops here, or long chains would take quadratic time.
_MOST_VISITS = 64

_INDEX_MAPS = ("affine.apply", "affine.delinearize_index", "affine.linearize_index")
_DIM_OPS = ("tensor.dim", "memref.dim")


def _opens_scope(op: Operation) -> bool:
    return ISOLATED in op.traits or op.name == "gpu.launch"


def _holder(block: Block | None) -> Operation | None:
    """The op around a block, unless one of them is still being built."""
    return block.parent.parent if block and block.parent else None


def _is_fixed_in_scope(value: Value, place: Block) -> bool:
    """Whether it is defined at the top level of the scope around `place`, or outside that scope."""
    home = _holder(value.op.parent if value.op else value.block)
    holder = _holder(place)
    while holder and holder is not home and not _opens_scope(holder):
        holder = holder.parent_op
    return any(op and _opens_scope(op) for op in (home, holder))


def _classify(value: Value, place: Block, allows_counters: bool) -> bool | None:
    pending, seen = [(value, allows_counters)], set()
    while pending:
        value, may_vary = entry = pending.pop()
        op = value.op
        if entry in seen or (op and CONSTANT in op.traits and value.type is INDEX):
            continue
        seen.add(entry)
        if value.type is not INDEX:
            return False
        if _is_fixed_in_scope(value, place):
            continue
        owner = op or _holder(value.block)
        if len(seen) > _MOST_VISITS or owner is None or isinstance(owner, UnknownOp):
            return None
        if op is None:
            if not (may_vary and owner.name in ("affine.for", "affine.parallel")):
                return False
        elif op.name in _DIM_OPS:
            if not _is_fixed_in_scope(source := op.operands[0], place):
                return None if source.op else False
        elif PURE in op.traits and not op.regions:
            pending += [(each, may_vary and op.name in _INDEX_MAPS) for each in op.operands]
        else:
            return False
    return True


def is_symbol(value: Value, place: Block) -> bool | None:
    """Whether an op in `place` may take it as a symbol. None if that is not known."""
    return _classify(value, place, allows_counters=False)


def is_dim(value: Value, place: Block) -> bool | None:
    """Whether an op in `place` may take it as a dim, as it may any symbol. None if not known."""
    return _classify(value, place, allows_counters=True)


def is_counter(value: Value, place: Block) -> bool:
    """Whether it is surely a dim and no symbol, and so follows an affine loop's counter."""
    return is_symbol(value, place) is False and is_dim(value, place) is True


def verify_inputs(op: Operation, map_: AffineMap | IntegerSet, inputs: Sequence[Value]) -> None:
    if len(inputs) != map_.input_count:
        raise op.error("operand count and affine map dimension and symbol count must match")
    if any(is_dim(value, op.block) is False for value in inputs[: map_.dim_count]):
        raise op.error("operand cannot be used as a dimension id")
    if any(is_symbol(value, op.block) is False for value in inputs[map_.dim_count :]):
        raise op.error("operand cannot be used as a symbol")
