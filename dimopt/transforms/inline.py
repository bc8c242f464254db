"""Replaces calls with the bodies of the functions that they call."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from dimopt.dialects.cf.ops import BranchOp
from dimopt.ir import Block, CallLike, FunctionLike, Operation, ReturnLike, Value, functions_in
from dimopt.ir.queries import holds_more_than
from dimopt.rewrite import Listener, Rewriter
from dimopt.rewrite.builder import NO_LISTENER

# Functions that each call the next twice would double in size with every link.
MOST_INLINED_OPS = 100_000

_AFFINE_INDEX_OPS = ("apply", "min", "max", "linearize_index", "delinearize_index")


def why_not_inlined(call: CallLike) -> str | None:
    """The reason why `inline_call` may not be used on it, if there is one."""
    callee = call.target()
    if callee is None or callee.is_declaration:
        return "the callee has no body"
    if _forbids_inlining(call) or _forbids_inlining(callee):
        return "it is marked as never to be inlined"
    if callee.contains(call):
        return "the callee is recursive"
    if holds_more_than(callee, MOST_INLINED_OPS):
        return f"the callee holds more than {MOST_INLINED_OPS} ops"
    blocks = callee.code.blocks
    if not all(isinstance(each.last, ReturnLike) or each.terminator.successors for each in blocks):
        return "the callee does not end by returning"
    if len(blocks) > 1 and not _may_branch(call.block):
        return "the callee branches, and the call is in a region of one block"
    if not isinstance(call.parent_op, FunctionLike) and any(map(_needs_symbols, callee.walk())):
        return "the callee's affine ops need values that are fixed throughout a function"
    return None


def _forbids_inlining(op: Operation) -> bool:
    is_marked = "no_inline" in op.attributes or "noinline" in op.attributes
    return is_marked or str(op.attributes.get("inlining_policy")) == "#util.inline.never"


def _may_branch(block: Block) -> bool:
    return any(field.may_branch for field in block.owner.schema.regions)


def _needs_symbols(op: Operation) -> bool:
    dialect, _, name = op.name.partition(".")
    return dialect == "affine" and name not in _AFFINE_INDEX_OPS and bool(op.operands)


def inline_call(call: CallLike, listener: Listener = NO_LISTENER) -> list[CallLike]:
    """Puts a copy of the callee's body in place of a call that `why_not_inlined` allows.

    Returns the calls in that copy.
    """
    callee, rewriter = call.target(), Rewriter.before(call, listener)
    assert callee
    entry, *others = callee.code.clone().blocks
    calls = [each for block in (entry, *others) for op in block.ops for each in op.find(CallLike)]
    returned = rewriter.inline(entry, call.arguments)
    if not others:
        rewriter.replace(call, returned)
        rewriter.erase(entry.terminator)
        return calls
    rewriter.move(entry.terminator)
    head, rest = call.block, rewriter.split_block(call, others)
    results: list[Value] = [rest.add_argument(each.type) for each in call.results]
    rewriter.replace(call, results)
    for end in [block.terminator for block in (head, *others)]:
        if isinstance(end, ReturnLike):
            Rewriter.before(end, listener).insert(BranchOp(end.operands, successors=[rest]))
            rewriter.erase(end)
    return calls


def inline_calls(
    root: Operation,
    listener: Listener = NO_LISTENER,
    *,
    simplify: Callable[[FunctionLike], object] = lambda function: None,
    on_left: Callable[[CallLike, str], object] = lambda call, reason: None,
) -> list[FunctionLike]:
    """Inlines all it can, callees first. Returns the callee of each call that it inlined.

    `simplify` is run on each function once its own calls are inlined, and before it is copied.
    """
    inlined: list[FunctionLike] = []
    order, recursive = _callees_first(functions_in(root))
    # These are left to their one caller, or a chain of calls would be copied once for each link.
    deferred = _called_once(order) - recursive
    for function in (each for each in order if each not in deferred):
        pending = function.find(CallLike)[::-1]
        while pending:
            call = pending.pop()
            callee = call.target()
            reason = "the callee is recursive" if callee in recursive else why_not_inlined(call)
            if reason:
                on_left(call, reason)
            elif callee:
                copies = inline_call(call, listener)
                pending += reversed(copies) if callee in deferred else ()
                inlined.append(callee)
        simplify(function)
    return inlined


def _called_once(functions: list[FunctionLike]) -> set[FunctionLike]:
    """The private ones whose only call can be inlined wherever its caller is."""
    calls = [call for function in functions for call in function.find(CallLike)]
    counts = Counter(call.target() for call in calls)
    return {
        callee
        for call in calls
        if (callee := call.target()) and counts[callee] == 1 and not callee.is_public
        if not why_not_inlined(call) and len(callee.code.blocks) == 1
        if not any(map(_needs_symbols, callee.walk()))
    }


def _callees_first(functions: list[FunctionLike]) -> tuple[list[FunctionLike], set[FunctionLike]]:
    """The call graph in post-order, and at least one function of each of its cycles."""
    order: list[FunctionLike] = []
    recursive: set[FunctionLike] = set()
    unseen = set(functions)
    path: dict[FunctionLike | None, Iterator[FunctionLike | None]] = {None: iter(functions)}
    while path:
        for callee in next(reversed(path.values())):
            if callee and callee in path:
                recursive.add(callee)
            elif callee and callee in unseen:
                unseen.remove(callee)
                path[callee] = (call.target() for call in callee.find(CallLike))
                break
        else:
            if done := path.popitem()[0]:
                order.append(done)
    return order, recursive
