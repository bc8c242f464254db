"""The patterns that the loops and conditionals of scf share with those of affine."""

from __future__ import annotations

from dimopt.dialects.scf.base import Conditional, CountingLoop, Yield
from dimopt.dialects.scf.ops import ExecuteRegionOp, IndexSwitchOp
from dimopt.dialects.scf.rebuilding import (
    drop_arguments,
    drop_operands,
    is_defined_outside,
    with_fewer_results,
    without,
)
from dimopt.ir import Operation, Region, Value
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern


def inline_region(region: Region, rewriter: Rewriter) -> tuple[Value, ...]:
    """Moves the ops of a region of at most one block here, and gives what it yields."""
    return rewriter.inline(region.entry) if region.blocks else ()


def only_yields(region: Region) -> bool:
    return not region.blocks or region.entry.first is region.entry.last


def yields_of(op: Operation) -> list[Yield]:
    blocks = [block for region in op.regions for block in region.blocks]
    return [block.last for block in blocks if isinstance(block.last, Yield)]


def drop_results(op: Operation, dropped: dict[int, Value | None], rewriter: Rewriter) -> Outcome:
    if not dropped:
        return Miss("each result is needed")
    for terminator in yields_of(op):
        drop_operands(rewriter, terminator, dropped)
    with_fewer_results(rewriter, op, op.operands, dropped)
    return DONE


@pattern(Conditional, IndexSwitchOp, ExecuteRegionOp)
def needless_results(op: Operation, rewriter: Rewriter) -> Outcome:
    """Drops a result that is unused, or that is the same outer value on every path."""
    dropped: dict[int, Value | None] = {}
    yields = yields_of(op)
    for result in op.results:
        value, *others = {terminator.operands[result.index] for terminator in yields} or [result]
        if not result.users:
            dropped[result.index] = None
        elif yields and not others and is_defined_outside(value, op):
            dropped[result.index] = value
    return drop_results(op, dropped, rewriter)


@pattern(Conditional)
def empty_else(op: Conditional, rewriter: Rewriter) -> Outcome:
    """if c { a } else { } -> if c { a }."""
    if op.results or not op.regions[1].blocks or not only_yields(op.regions[1]):
        return Miss("there is no empty else")
    rewriter.set_regions(op, [op.regions[0], Region()])
    return DONE


def _unchanging(op: CountingLoop) -> set[Value]:
    """The carried values that keep their initial value, though equal ones may trade places."""
    inits = dict(zip(op.iter_args, op.initial_values, strict=True))
    following = dict(zip(op.iter_args, op.yielded_values, strict=True))
    kept = {each for each, new in following.items() if inits.get(new, new) is inits[each]}
    lost = inits.keys() - kept
    while lost := {each for each in kept if following[each] in lost}:
        kept -= lost
    return kept


@pattern(CountingLoop)
def needless_carried_values(op: CountingLoop, rewriter: Rewriter) -> Outcome:
    """Drops a carried value that never changes, is never read, or repeats another."""
    dropped: dict[int, Value | None] = {}
    first_with: dict[tuple[Value, Value], tuple[Value, Value]] = {}
    unchanging = _unchanging(op)
    carried = zip(op.initial_values, op.iter_args, op.yielded_values, op.results, strict=True)
    for init, argument, yielded, result in carried:
        twin_argument, twin_result = first_with.get((init, yielded), (None, None))
        if argument in unchanging:
            rewriter.replace_uses(argument, init)
            dropped[result.index] = init
        elif not argument.users and not result.users:
            dropped[result.index] = None
        elif twin_argument:
            rewriter.replace_uses(argument, twin_argument)
            dropped[result.index] = twin_result
        else:
            first_with[init, yielded] = argument, result
    if not dropped:
        return Miss("each carried value is needed")
    drop_operands(rewriter, op.body_block.terminator, dropped)
    drop_arguments(rewriter, op.body_block, dropped, offset=1)
    operands = without(op.operands, dropped, offset=len(op.operands) - len(op.results))
    with_fewer_results(rewriter, op, operands, dropped)
    return DONE
