"""The steps that run patterns and passes on parts of the payload."""

from __future__ import annotations

from dimopt.dialects.transform import cleanups as ops
from dimopt.dialects.transform.directives import (
    option_entries,
    option_leaves,
    option_operand,
    option_text,
)
from dimopt.ir import Attribute, DimoptError, Operation, UsageError, Value, is_dead
from dimopt.ir.dominance import ancestor_in
from dimopt.passes.manager import run_steps
from dimopt.passes.pipeline import Step, make_step
from dimopt.passes.script.state import Payload, State, silenceable, step
from dimopt.passes.table import find_pass
from dimopt.rewrite import CANONICALIZATION, PatternSet, Rewriter
from dimopt.rewrite.cse import eliminate_common_subexpressions
from dimopt.rewrite.driver import apply_patterns
from dimopt.syntax.pass_options import unenclosed
from dimopt.transforms.pattern_sets import TILING_CANONICALIZATION
from dimopt.transforms.tiling.plan import ExtentFacts

_PATTERN_SETS: dict[type[Operation], PatternSet] = {
    ops.CanonicalizationPatternsOp: CANONICALIZATION,
    ops.TilingCanonicalizationPatternsOp: TILING_CANONICALIZATION,
}


def _targets(op: Operation, state: State) -> list[Operation]:
    targets = state.ops(op.operands[0])
    for target in targets:
        if any(map(target.contains, state.running)):
            message = "cannot apply transform to itself (or one of its ancestors)"
            raise DimoptError(op.location, message).with_note(target.location, "target payload op")
    state.facts = ExtentFacts()  # The step may rewrite ops in place.
    return targets


@step(ops.ApplyPatternsOp)
def apply_pattern_sets(op: ops.ApplyPatternsOp, state: State) -> None:
    sets = op.patterns.entry.ops
    for unknown in (each for each in sets if not isinstance(each, ops.PatternSetOp)):
        raise unknown.error("is not a set of patterns that dimopt has")
    patterns = PatternSet(op.name, [_PATTERN_SETS[type(each)] for each in sets])
    for target in _targets(op, state):
        if state.is_gone(target):
            continue
        apply_patterns(target, patterns, state)
        while op.apply_cse and eliminate_common_subexpressions(target, state):
            apply_patterns(target, patterns, state)
    _report_lost_ops(op, state)


@step(ops.ApplyCSEOp)
def apply_cse(op: ops.ApplyCSEOp, state: State) -> None:
    for target in _targets(op, state):
        if not state.is_gone(target):
            eliminate_common_subexpressions(target, state)
    _report_lost_ops(op, state)


@step(ops.ApplyDCEOp)
def apply_dce(op: ops.ApplyDCEOp, state: State) -> None:
    for target in _targets(op, state):
        for inner in () if state.is_gone(target) else reversed(target.walk()[1:]):
            if is_dead(inner):
                Rewriter.before(inner, state).erase(inner)


def _report_lost_ops(op: Operation, state: State) -> None:
    """An op that was replaced by nothing like it matters only if its handle is used again."""
    lost, state.lost = state.lost, []
    if "transform.silence_tracking_failures" in op.attributes:
        return
    for replaced, handle in lost:
        if _is_used_after(handle, op):
            raise silenceable(
                op,
                "tracking listener failed to find replacement op "
                "during application of this transform op",
                (replaced, "replaced op"),
                (handle, "replacement is required because this handle must be updated"),
            )


def _is_used_after(handle: Value, op: Operation) -> bool:
    region = handle.block.parent
    here, users = ancestor_in(region, op), [ancestor_in(region, user) for user in handle.users]
    return here is not None and any(user and here.is_before(user) for user in users)


@step(ops.ApplyRegisteredPassOp)
def apply_registered_pass(op: ops.ApplyRegisteredPassOp, state: State) -> list[Payload]:
    context, pass_step = state.context, _pass_step(op, state)
    targets, outer_name = _targets(op, state), context.pass_name
    for target in targets:
        try:
            run_steps(target, [pass_step], context)
        except UsageError as problem:
            message = f"pass pipeline failed: {problem}"
            raise silenceable(op, message, (target, "target op")) from None
        finally:
            context.pass_name = outer_name
    return [targets]


def _pass_step(op: ops.ApplyRegisteredPassOp, state: State) -> Step:
    def filled_in(leaf: Attribute) -> list[Attribute]:
        number = option_operand(leaf)
        return [leaf] if number is None else state.params(op.dynamic_options[number])

    if op.pass_name == "transform-interpreter":
        raise op.error("cannot start the interpreter again; use transform.include")
    try:
        find_pass(op.pass_name)
    except UsageError:
        raise DimoptError(op.location, f"unknown pass or pass pipeline: {op.pass_name}") from None
    texts = [
        (key, option_text(each for leaf in option_leaves(value) for each in filled_in(leaf)))
        for key, value in option_entries(op.options)
    ]
    settings = [f"{key}='{unenclosed(text)}'" for key, text in texts]
    try:
        return make_step(op.pass_name, " ".join(settings))
    except UsageError as problem:
        message = f"failed to add pass or pass pipeline to pipeline: {problem}"
        raise DimoptError(op.location, message) from None
