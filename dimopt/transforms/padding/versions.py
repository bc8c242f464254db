"""Gives a function static versions, among which it chooses by the sizes of its arguments.

%r = scf.if (s0 == 1 and 49 <= s1 <= 64) { pad to 1x64, compute, slice }
     else { scf.if ... else { the general version } }
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from dimopt.analysis.shapes import Shapes
from dimopt.dialects.arith.build import all_of, compare
from dimopt.dialects.scf.build import if_else
from dimopt.dialects.scf.ops import YieldOp
from dimopt.interfaces.padding import Boundary
from dimopt.ir import INDEX, Value, constant_of, effects_of
from dimopt.rewrite import Builder
from dimopt.transforms.padding.function import PaddedCopy, copy_padded, replace_span
from dimopt.transforms.padding.ladder import Version
from dimopt.transforms.padding.span import Span
from dimopt.transforms.weights import hoist_weights

MOST_VERSIONS = 32
"""Each version nests one level deeper, and takes a back end as long as the whole model did."""


def add_versions(
    shapes: Shapes, versions: Sequence[Version], multiples: Mapping[str, int], is_hostile: bool
) -> list[PaddedCopy]:
    """The general version pads the dims of `multiples`. Gives the copies that were made."""
    span = Span(shapes, multiples)
    if not span.ops:
        return []
    if versions:
        _check_can_nest(span)
        span.ops = hoist_weights(span.ops)
    b, types = Builder.before(span.ops[0]), [value.type for value in span.live_out()]
    dims = span.enter(b)
    copies, branches = [], []
    for version in versions:
        branches.append(if_else(b, _is_in(b, dims, version), types))
        inside, b = (b.at(region.entry) for region in branches[-1].regions)
        copies.append(
            copy_padded(inside, span, dims, dict.fromkeys(multiples, 1) | version, is_hostile)
        )
        inside.insert(YieldOp(copies[-1].results))
    copies.append(copy_padded(b, span, dims, multiples, is_hostile))
    results = copies[-1].results
    for branch in reversed(branches):
        b.at(branch.else_region.entry).insert(YieldOp(results))
        results = branch.results
    replace_span(span, results)
    return copies


def _check_can_nest(span: Span) -> None:
    """An affine loop or access may take a value as a symbol only if it is at the top level."""
    indices = {v for op in span.ops for v in op.results if v.type is INDEX and not constant_of(v)}
    for top in span.ops:
        ops = top.walk()
        if any(value in indices for op in ops for value in op.operands) and any(
            op.name.startswith("affine.") and (op.regions or effects_of(op)) for op in ops
        ):
            raise Boundary(
                f"the '{top.name}' on line {top.location.line} cannot be put in a branch "
                "until `lower-affine` has run"
            )


def _is_in(b: Builder, dims: Mapping[str, Value], version: Version) -> Value:
    tests = []
    for name, (low, high) in version.items():
        bounds = [("eq", low)] if low == high else [("sge", low), ("sle", high)]
        tests += [compare(b, predicate, dims[name], bound) for predicate, bound in bounds]
    return all_of(b, tests)
