"""Runs the steps of a script in order, and the steps that hold other steps."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.transform.base import ConsumingOp, TransformOp, is_handle
from dimopt.dialects.transform.ops import ForeachOp, IncludeOp, NamedSequenceOp, SequenceOp, YieldOp
from dimopt.ir import Attribute, Block, DimoptError, Operation
from dimopt.ir.limits import MAX_NESTING
from dimopt.transform_interpreter.interfaces import (
    STEP,
    Host,
    Payload,
    SilenceableError,
    silenceable,
    unknown_step,
)
from dimopt.transform_interpreter.state import TransformState


def run_script(entry: Operation, payload_root: Operation, host: Host) -> None:
    """Runs a named or top-level sequence. A silenceable failure that gets this far is an error."""
    state = TransformState(payload_root, host)
    if isinstance(entry, NamedSequenceOp):
        body = _definition(entry, state).body.entry
        _run_block(body, _whole_payload(body, state), state)
    else:
        _run_step(entry, state)


def _whole_payload(body: Block, state: TransformState) -> list[Payload]:
    arguments = body.arguments
    if not arguments or not is_handle(arguments[0].type):
        raise body.owner.error("expects its first argument to be a handle, for the payload")
    if len(arguments) > 1:
        raise DimoptError(
            body.owner.location,
            f"operation expects {len(arguments) - 1} extra value bindings, "
            "but 0 were provided to the interpreter",
        )
    return [[state.payload_root]]


def _run_block(
    body: Block, arguments: Sequence[Payload], state: TransformState, suppresses: bool = False
) -> list[Payload]:
    state.bind(body.arguments, arguments)
    for op in body.ops:
        if isinstance(op, YieldOp):
            break
        try:
            _run_step(op, state)
        except SilenceableError as failure:
            if not suppresses:
                raise
            state.host.explain(op.location, f"suppressed: {failure.diagnostic.message}")
            state.bind(op.results, [[] for _ in op.results])
    state.check_operands(body.terminator)
    return [state.payload(value) for value in body.terminator.operands]


def _run_step(op: Operation, state: TransformState) -> None:
    run = STEP.of(op)
    if run is None or not isinstance(op, TransformOp):
        raise unknown_step(op)
    if len(state.running) >= MAX_NESTING:
        raise op.error(f"is nested deeper than the limit of {MAX_NESTING} steps")
    state.check_operands(op)
    if isinstance(op, ConsumingOp):
        _check_inner_ops_come_first(op, state.ops(op.operands[0]))
    for operand in op.consumed_operands():
        state.consume(op, operand)
    state.running.append(op)
    try:
        state.bind(op.results, run(op, state) or ())
    finally:
        state.running.pop()


def _check_inner_ops_come_first(consumer: Operation, targets: Sequence[Operation]) -> None:
    earlier: set[Operation] = set()
    for target in targets:
        if ancestor := next((op for op in target.ancestors() if op in earlier), None):
            error = DimoptError(
                consumer.location,
                "transform operation consumes a handle pointing to an ancestor payload operation "
                "before its descendant",
            )
            error.with_note(ancestor.location, "ancestor payload op")
            raise error.with_note(target.location, "descendant payload op")
        earlier.add(target)


def _definition(sequence: NamedSequenceOp, state: TransformState) -> NamedSequenceOp:
    if not sequence.is_declaration:
        return sequence
    found = state.host.library.get(sequence.sym_name)
    if found is None:
        blamed = (sequence, *state.running)[-1]
        raise DimoptError(blamed.location, "unresolved external named sequence")
    if found.function_type is not sequence.function_type:
        raise DimoptError(
            sequence.location,
            f"external definition has a mismatching signature ('{found.function_type}')",
        )
    for number in range(len(found.function_type.inputs)):
        if found.is_marked(number, "consumed") != sequence.is_marked(number, "consumed"):
            raise DimoptError(
                sequence.location,
                "external definition has mismatching consumption annotations "
                f"for argument #{number}",
            )
    return found


@STEP.model(SequenceOp)
def sequence(op: SequenceOp, state: TransformState) -> list[Payload]:
    body = op.body.entry
    arguments = [*map(state.payload, op.operands)] or _whole_payload(body, state)
    return _run_block(body, arguments, state, op.failure_propagation_mode == "suppress")


@STEP.model(IncludeOp)
def include(op: IncludeOp, state: TransformState) -> list[Payload]:
    callee = op.callee()
    if callee is None:
        raise op.error("does not reference a named transform sequence")
    if op in state.running[:-1]:
        raise op.error("recursion not allowed in named sequences")
    body, arguments = _definition(callee, state).body.entry, [*map(state.payload, op.operands)]
    return _run_block(body, arguments, state, op.failure_propagation_mode == "suppress")


@STEP.model(ForeachOp)
def foreach(op: ForeachOp, state: TransformState) -> Sequence[Payload]:
    first, *others = columns = [state.payload(value) for value in op.targets]
    for number, column in enumerate(others, 1):
        if len(column) != len(first) and not op.with_zip_shortest:
            raise silenceable(
                op,
                f"prior targets' payload size ({len(first)}) differs from "
                f"payload size ({len(column)}) of target #{number}",
            )
    results: list[list[Operation | Attribute]] = [[] for _ in op.results]
    for row in zip(*columns, strict=False):
        yielded = _run_block(op.body.entry, [[item] for item in row], state)
        for result, payload in zip(results, yielded, strict=True):
            result += payload
    return results
