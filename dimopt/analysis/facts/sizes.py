"""How the sizes of axes relate. Unlike integer ops, this arithmetic never wraps."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from dimopt.analysis.facts.congruences import Residue
from dimopt.analysis.facts.known import Known
from dimopt.analysis.facts.residues import Residues
from dimopt.analysis.facts.rules import Forward
from dimopt.analysis.facts.terms import Term, size_of
from dimopt.analysis.lattice import INDEX_WIDTH, MAX_SIZE, IntFacts, from_signed, index_range
from dimopt.analysis.progression import Progression, exactly
from dimopt.ir import Operation, ShapedResults, ShapedType
from dimopt.ir.interfaces import FACTS, Model
from dimopt.ir.structure import structure_of


def facts_model(op: Operation) -> Model | None:
    """The op's own model, or else what its `size_of` says."""
    return FACTS.of(op) or (sized_results if isinstance(op, ShapedResults) else None)


def sized_results(op: ShapedResults, known: Known) -> None:
    """Each dynamic axis of a result has the size that the op names for it."""
    for result in op.results:
        if isinstance(result.type, ShapedType):
            for axis in result.type.dynamic_axes:
                size = op.size_of(result, axis)
                if size is not None:
                    known.equal((result, axis), size_of(*size) if isinstance(size, tuple) else size)


def as_index(values: Progression | None) -> IntFacts | None:
    return from_signed(INDEX_WIDTH, [values])


def _sum(*parts: IntFacts) -> IntFacts | None:
    return as_index(reduce(Progression.plus, [part.signed for part in parts]))


def _before_sum(total: IntFacts, *parts: IntFacts) -> list[IntFacts | None]:
    # What is left of the total after the parts to the left, less those to the right.
    left, right = [total.signed], [exactly(0)]
    for first, last in zip(parts[:-1], parts[:0:-1], strict=True):
        left.append(left[-1].minus(first.signed))
        right.append(right[-1].plus(last.signed))
    return [as_index(a.minus(b)) for a, b in zip(left, reversed(right), strict=True)]


def _product(*factors: IntFacts) -> IntFacts | None:
    return as_index(reduce(Progression.times, [factor.signed for factor in factors]))


def _before_product(total: IntFacts, *factors: IntFacts) -> list[IntFacts | None]:
    """Only a lone unknown factor can be solved for."""
    fixed = [factor for factor in factors if factor.constant is not None]
    scale = _product(*fixed) if fixed else None
    if len(fixed) != len(factors) - 1 or not scale or not scale.constant:
        return []
    rest = as_index(total.signed.exact_quotients(scale.constant))
    return [rest if factor.constant is None else None for factor in factors]


def is_sum(known: Known, total: Term, parts: Sequence[Term]) -> None:
    known.relate(total, "sum", parts)
    parts = [part for part in parts if part != 0]
    if len(parts) < 2:
        known.equal(total, parts[0] if parts else 0)
    elif not all(isinstance(term, int) for term in (total, *parts)):
        rule: Forward = _sum
        if not isinstance(total, int):
            residues = Residues(known, parts)
            residue = reduce(Residue.plus, map(residues.__getitem__, parts))
            rule = residues.record(total, residue, rule)
        known.derive(total, parts, rule, _before_sum)


def is_product(known: Known, total: Term, factors: Sequence[Term]) -> None:
    known.relate(total, "product", factors)
    factors = [factor for factor in factors if factor != 1]
    if len(factors) < 2:
        known.equal(total, factors[0] if factors else 1)
    elif not all(isinstance(term, int) for term in (total, *factors)):
        known.derive(total, factors, _product, _before_product)


def is_tile_count(known: Known, count: Term, size: Term, tile: Term) -> None:
    def tiles(whole: IntFacts, each: IntFacts) -> IntFacts | None:
        positive = each.signed.clip(1, MAX_SIZE)
        return positive and as_index(whole.signed.ceil_divided(positive))

    known.relate(count, "tile count", (size, tile))
    known.derive(count, (size, tile), tiles)


def is_position(known: Known, position: Term, size: Term) -> None:
    """`0 <= position < size`."""
    known.derive(position, (size,), lambda facts: index_range(0, facts.smax - 1))


def share_loops(known: Known, op: Operation) -> None:
    """The axes that one loop of a structured op runs along have one size."""
    if not any(isinstance(v.type, ShapedType) and v.type.dynamic_axes for v in op.operands):
        return
    structure = structure_of(op)
    extents: dict[int, Term] = {}
    for operand, map_ in zip(op.operands, structure.maps if structure else (), strict=False):
        if isinstance(operand.type, ShapedType) and map_.results:  # A vector is one element.
            for axis, (size, loop) in enumerate(
                zip(operand.type.shape, map_.bare_dims, strict=True)
            ):
                if loop is not None:
                    term = (operand, axis) if size is None else size
                    if (first := extents.setdefault(loop, term)) is not term:
                        known.equal(first, term)
