"""Which ops of a module may see what some others compute."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from dimopt.check.program import Program
from dimopt.dialects.hal.interface import (
    InterfaceBindingSubspanOp,
    InterfaceConstantLoadOp,
    WorkgroupOp,
)
from dimopt.ir import TERMINATOR, AssertLike, Effect, FunctionLike, Operation, ReturnLike, Value
from dimopt.ir.symbols import symbol_references

_DISPATCH_INPUTS = InterfaceBindingSubspanOp | InterfaceConstantLoadOp | WorkgroupOp


def dependents(
    ops: Sequence[Operation], seeds: Iterable[Operation], follows: Callable[[Value], bool] = bool
) -> set[Operation]:
    """The `seeds`, and the ops among `ops` that use what they compute through `follows` values.

    All of memory counts as one place, and so do the arguments and results of all functions.
    """
    known = {*ops}
    callers = [op for op in ops if any(symbol_references(op))]
    names = {each.path[-1] for op in callers for each in symbol_references(op)}
    callees = {op for op in ops if isinstance(op, FunctionLike) and op.symbol in names}
    distant = [*filter(_reads_memory, ops), *callers, *callees]
    found: set[Operation] = set()
    pending = [*seeds]
    while pending:
        if (op := pending.pop()) in found or op not in known:
            continue
        found.add(op)
        blocks = [*(block for region in op.regions for block in region.blocks), *op.successors]
        values = [*op.results, *(each for block in blocks for each in block.arguments)]
        pending += (user for value in values if follows(value) for user in value.users)
        holder = op.parent_op
        is_exit = TERMINATOR in op.traits and not op.successors
        if is_exit and holder and not isinstance(holder, FunctionLike):
            pending.append(holder)
        elif (is_exit and holder in callees) or _escapes(op):
            pending += distant
            distant = []
    return found


def input_readers(program: Program) -> list[Operation]:
    """The ops through which the inputs of a call, or the state that it finds, come in."""
    arguments = (each for entry in program.entries.values() for each in entry.code.entry.arguments)
    readers = (
        op for op in program.module.walk() if isinstance(op, _DISPATCH_INPUTS) or _reads_memory(op)
    )
    return [*(user for each in arguments for user in each.users), *readers]


def _reads_memory(op: Operation) -> bool:
    return (
        Effect.READ in op.effects()
        and not isinstance(op, FunctionLike)
        and bool(op.operands or op.results)
    )


def _escapes(op: Operation) -> bool:
    return (
        bool(op.operands)
        and Effect.WRITE in op.effects()
        and not isinstance(op, AssertLike | ReturnLike)
    )
