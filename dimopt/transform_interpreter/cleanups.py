"""The steps that run patterns and passes on parts of the payload."""

from __future__ import annotations

from collections.abc import Callable

from dimopt.dialects.transform import cleanups as ops
from dimopt.dialects.transform.directives import (
    option_entries,
    option_leaves,
    option_operand,
    option_text,
)
from dimopt.ir import Attribute, DimoptError, Operation, UsageError, Value, is_dead
from dimopt.ir.dominance import ancestor_in
from dimopt.rewrite import CANONICALIZATION, PatternSet, Rewriter
from dimopt.rewrite.cse import eliminate_common_subexpressions
from dimopt.rewrite.driver import apply_patterns
from dimopt.syntax.pass_options import unenclosed
from dimopt.transform_interpreter.interfaces import (
    PATTERN_SET,
    STEP,
    Payload,
    silenceable,
    unknown_step,
)
from dimopt.transform_interpreter.state import TransformState
from dimopt.transforms.pattern_sets import TILING_CANONICALIZATION


@PATTERN_SET.model(ops.CanonicalizationPatternsOp)
def canonicalization(op: Operation) -> PatternSet:
    return CANONICALIZATION


@PATTERN_SET.model(ops.TilingCanonicalizationPatternsOp)
def tiling_canonicalization(op: Operation) -> PatternSet:
    return TILING_CANONICALIZATION


def _targets(op: Operation, state: TransformState) -> list[Operation]:
    targets = state.ops(op.operands[0])
    for target in targets:
        if any(map(target.contains, state.running)):
            message = "cannot apply transform to itself (or one of its ancestors)"
            raise DimoptError(op.location, message).with_note(target.location, "target payload op")
    state.forget_extents()
    return targets


@STEP.model(ops.ApplyPatternsOp)
def apply_pattern_sets(op: ops.ApplyPatternsOp, state: TransformState) -> None:
    patterns = PatternSet(op.name)
    for each in op.patterns.entry.ops:
        model = PATTERN_SET.of(each)
        if model is None:
            raise unknown_step(each)
        patterns.members.append(model(each))
    for target in _targets(op, state):
        if state.is_gone(target):
            continue
        apply_patterns(target, patterns, state)
        while op.apply_cse and eliminate_common_subexpressions(target, state):
            apply_patterns(target, patterns, state)
    _report_lost_ops(op, state)


@STEP.model(ops.ApplyCSEOp)
def apply_cse(op: ops.ApplyCSEOp, state: TransformState) -> None:
    for target in _targets(op, state):
        if not state.is_gone(target):
            eliminate_common_subexpressions(target, state)
    _report_lost_ops(op, state)


@STEP.model(ops.ApplyDCEOp)
def apply_dce(op: ops.ApplyDCEOp, state: TransformState) -> None:
    for target in _targets(op, state):
        for inner in () if state.is_gone(target) else reversed(target.walk()[1:]):
            if is_dead(inner):
                Rewriter.before(inner, state).erase(inner)


def _report_lost_ops(op: Operation, state: TransformState) -> None:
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


@STEP.model(ops.ApplyRegisteredPassOp)
def apply_registered_pass(op: ops.ApplyRegisteredPassOp, state: TransformState) -> list[Payload]:
    run_pass, targets = _make_pass(op, state), _targets(op, state)
    for target in targets:
        try:
            run_pass(target)
        except UsageError as problem:
            message = f"pass pipeline failed: {problem}"
            raise silenceable(op, message, (target, "target op")) from None
    return [targets]


def _make_pass(op: ops.ApplyRegisteredPassOp, state: TransformState) -> Callable[[Operation], None]:
    def filled_in(leaf: Attribute) -> list[Attribute]:
        number = option_operand(leaf)
        return [leaf] if number is None else state.params(op.dynamic_options[number])

    if op.pass_name == "transform-interpreter":
        raise op.error("cannot start the interpreter again; use transform.include")
    if not state.host.has_pass(op.pass_name):
        raise DimoptError(op.location, f"unknown pass or pass pipeline: {op.pass_name}")
    texts = [
        (key, option_text(each for leaf in option_leaves(value) for each in filled_in(leaf)))
        for key, value in option_entries(op.options)
    ]
    settings = [f"{key}='{unenclosed(text)}'" for key, text in texts]
    try:
        return state.host.make_pass(op.pass_name, " ".join(settings))
    except UsageError as problem:
        message = f"failed to add pass or pass pipeline to pipeline: {problem}"
        raise DimoptError(op.location, message) from None
