"""Pads a function in place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dimopt.analysis.shapes import Shapes
from dimopt.dialects.linalg.ops import GenericOp
from dimopt.dialects.linalg.unused_outputs import unused_outputs
from dimopt.ir import FunctionLike, Operation, Value, is_dead
from dimopt.rewrite import Builder, Rewriter
from dimopt.transforms.padding.padder import CopyingPadder
from dimopt.transforms.padding.rounding import Targets
from dimopt.transforms.padding.span import Span


class PaddedCopy(NamedTuple):
    results: Sequence[Value]
    """What stands for each of the span's live-out values."""
    boundaries: Mapping[Operation, str]
    counts: Counter[str]


def copy_padded(
    b: Builder, span: Span, dims: Mapping[str, Value], targets: Targets, is_hostile: bool
) -> PaddedCopy:
    """Builds the span's ops again at `b`, over padded tensors."""
    padder = CopyingPadder(b, span.shapes, dims, targets, is_hostile)
    padder.copy(span.ops, span.may_be_poison)
    results = [padder.real(value) for value in span.live_out()]
    return PaddedCopy(results, padder.boundaries, +padder.counts)


def replace_span(span: Span, results: Sequence[Value]) -> None:
    """Erases the span's ops, and all that its copies built and did not need."""
    rewriter = Rewriter.before(span.ops[0])
    for old, new in zip(span.live_out(), results, strict=True):
        rewriter.replace_uses(old, new)
    for op in reversed(span.ops):
        rewriter.erase(op)
    for op in reversed(span.block.owner.walk()):
        if op.results and is_dead(op):
            rewriter.erase(op)


def prepare(function: FunctionLike) -> Shapes:
    """Drops unused outputs, which would keep a reduction from being repaired cheaply."""
    for op in function.find(GenericOp):
        unused_outputs(op, Rewriter.before(op))
    return Shapes(function)


def pad_function(
    shapes: Shapes, multiples: Mapping[str, int], is_hostile: bool
) -> PaddedCopy | None:
    """Rounds each of these dims up to its multiple. None says that no op can be padded."""
    span = Span(shapes, multiples)
    if not span.ops:
        return None
    b = Builder.before(span.ops[0])
    copy = copy_padded(b, span, span.enter(b), multiples, is_hostile)
    replace_span(span, copy.results)
    return copy
