"""What the walker works out about a block once, however often it runs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from dimopt.interp.errors import CannotRunError
from dimopt.ir import (
    EXECUTE,
    TERMINATOR,
    Block,
    ContainerType,
    Effect,
    Operation,
    ShapedType,
    Value,
    element_type,
)

Model = Callable[..., Any]
ModelT = TypeVar("ModelT", bound=Model)

_LANEWISE: set[Model] = set()
_HOLDING_VECTORS: set[Model] = set()


def lanewise(model: ModelT) -> ModelT:
    """Marks a model that is right when its scalars hold many iterations' values at once."""
    _LANEWISE.add(model)
    return model


def holds_vectors(model: ModelT) -> ModelT:
    """Marks a model that takes memrefs of vectors, whose buffers end in the vectors' axes."""
    _HOLDING_VECTORS.add(model)
    return model


class PlannedOp(NamedTuple):
    op: Operation
    model: Model
    shaped: tuple[Value, ...]
    """The results whose types fix a shape, which must be checked."""
    dying: list[Value]
    """The tensors that nothing needs after it, whose memory can go."""


class Plan(NamedTuple):
    steps: list[PlannedOp]
    terminator: Operation | None


def _refuse(op: Operation, frame: object) -> None:
    raise CannotRunError("cannot be run: dimopt does not know what it computes")


def _refuse_nested(op: Operation, frame: object) -> None:
    raise CannotRunError("cannot be run: the elements that it works on are not single numbers")


def model_of(op: Operation) -> Model:
    return EXECUTE.of(op) or _refuse


def step_of(op: Operation) -> PlannedOp:
    shaped = tuple(result for result in op.results if isinstance(result.type, ShapedType))
    model = model_of(op)
    if any(_is_nested(value) for value in (*op.operands, *shaped)):
        shaped = tuple(result for result in shaped if not _is_nested(result))
        model = model if model in _HOLDING_VECTORS else _refuse_nested
    return PlannedOp(op, model, shaped, [])


def _is_nested(value: Value) -> bool:
    return isinstance(element_type(value.type), ContainerType)


def plan_block(block: Block) -> Plan:
    ops = block.ops
    terminator = ops.pop() if ops and TERMINATOR in ops[-1].traits else None
    if terminator and not terminator.successors and EXECUTE.of(terminator):
        ops.append(terminator)  # It does more than hand over its operands.
    steps = [step_of(op) for op in ops]
    positions = {op: position for position, op in enumerate(ops)}
    for position, op in enumerate(ops):
        for result in op.results:
            if isinstance(result.type, ContainerType):
                last = _last_position(result.users, positions, position)
                if last is not None:
                    steps[last].dying.append(result)
    return Plan(steps, terminator)


def _last_position(
    users: Iterable[Operation], positions: dict[Operation, int], last: int
) -> int | None:
    """Of the ops that are or hold the users; None if one is outside `positions`."""
    for user in users:
        holder: Operation | None = user
        while holder is not None and holder not in positions:
            holder = holder.parent_op
        if holder is None:
            return None
        last = max(last, positions[holder])
    return last


def takes_lanes(step: PlannedOp) -> bool:
    return step.model in _LANEWISE and not step.shaped


def may_run_once_for_all(op: Operation) -> bool:
    """Whether, given the same operands in each iteration, one run of it serves them all."""
    return not op.regions and not op.effects() & (Effect.WRITE | Effect.ALLOCATE)
