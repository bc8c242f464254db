"""Recipes for ops that are valid only under a condition, and that run whether it holds or not.

That is what upstream's hoisting leaves behind. Each is followed by ops that would fold, wrongly,
if the hoisted op were taken as proof of its condition.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from fuzzing.programs.control import within_depth
from fuzzing.programs.scalars import combine
from fuzzing.programs.sources import any_size, constant, like, measured
from fuzzing.programs.writer import BOOL, INDEX, Kind, Size, Val, Writer, most


class Risk(NamedTuple):
    """An op on a one-axis tensor that is misused unless `holds` is true."""

    holds: Val
    write: Callable[[], Val]


def _test(w: Writer, predicate: str, lhs: object, rhs: object) -> Val:
    return w.temporary(f"arith.cmpi {predicate}, {lhs}, {rhs} : index", BOOL)


def _index_op(w: Writer, name: str, lhs: object, rhs: object) -> Val:
    return w.temporary(f"arith.{name} {lhs}, {rhs} : index", INDEX)


def _needs_multiple(w: Writer, row: Val, size: Size, k: int) -> Risk:
    holds = _test(w, "eq", _index_op(w, "remui", size, w.index(k)), w.index(0))

    def expanded() -> Val:
        rows = _index_op(w, "divui", size, w.index(k))
        kind = row.kind.shaped((Size(rows.name, 0, size.most // k), k))
        text = f"{row} [[0, 1]] output_shape [{rows}, {k}] : {row.kind} into {kind}"
        return w.temporary(f"tensor.expand_shape {text}", kind)

    def assumed() -> Val:
        multiple = w.temporary(f"util.assume.int {size}<udiv = {k}> : index", INDEX)
        text = f"flow.tensor.tie_shape {row} : {row.kind}{{{multiple}}}"
        return w.temporary(text, row.kind) if w.chance(0.6) else multiple

    return Risk(holds, assumed if w.is_iree and w.chance(0.5) else expanded)


def _needs_at_least(w: Writer, row: Val, size: Size, k: int) -> Risk:
    def write() -> Val:
        rest = _index_op(w, "subi", size, w.index(k))
        kind = row.kind.shaped([Size(rest.name, 0, max(size.most - k, 0))])
        scalar = Kind(kind.element)
        match w.between(0, 2):
            case 0:
                text = f"tensor.extract_slice {row}[{k}] [{rest}] [1] : {row.kind} to {kind}"
            case 1:
                text = f"tensor.splat {constant(w, scalar)}[{rest}] : {kind}"
            case _:
                text, kind = f"tensor.extract {row}[{w.index(k - 1)}] : {row.kind}", scalar
        return w.temporary(text, kind)

    return Risk(_test(w, "sge", size, w.index(k)), write)


def _needs_at_most(w: Writer, row: Val, size: Size, k: int) -> Risk:
    kind = row.kind.shaped([k])

    def inserted() -> Val:
        text = f"{row} into {constant(w, kind)}[0] [{size}] [1] : {row.kind} into {kind}"
        return w.temporary(f"tensor.insert_slice {text}", kind)

    def padded() -> Val:
        room, filler = _index_op(w, "subi", w.index(k), size), constant(w, Kind(kind.element))
        body = f"{{ ^bb0({w.name()}: index): tensor.yield {filler} : {kind.element} }}"
        text = f"tensor.pad {row} low[0] high[{room}] {body} : {row.kind} to {kind}"
        return w.temporary(text, kind)

    return Risk(_test(w, "sle", size, w.index(k)), w.one_of(inserted, padded))


def _needs_exactly(w: Writer, row: Val, size: Size, k: int) -> Risk:
    kind = row.kind.shaped([w.one_of(k, size.least or k, size.most or k)])
    return Risk(
        _test(w, "eq", size, w.index(kind.axes[0])),
        lambda: w.temporary(f"tensor.cast {row} : {row.kind} to {kind}", kind),
    )


def _needs_equal_sizes(w: Writer, row: Val, size: Size, k: int) -> Risk:
    other_size = any_size(w)
    other = like(w, row.kind.shaped([other_size]))

    def write() -> Val:
        if w.chance(0.5):
            name = "addf" if row.kind.is_float else "addi"
            return w.temporary(f"arith.{name} {row}, {other} : {row.kind}", row.kind)
        text = f"ins({other} : {row.kind}) outs({row} : {row.kind}) -> {row.kind}"
        return w.temporary(f"linalg.copy {text}", row.kind)

    return Risk(_test(w, "eq", size, other_size), write)


_RISKS = (_needs_multiple, _needs_at_least, _needs_at_most, _needs_exactly, _needs_equal_sizes)


def _consume(w: Writer, value: Val) -> Val:
    """Some ops on the value, ending in an `index` that depends on it."""
    w.keep(value)
    if w.chance(0.5):
        value = combine(w, value, value)
    w.grow(w.between(0, 1))
    if value.kind.shape:
        return w.temporary(f"tensor.dim {value}, {w.index(0)} : {value.kind}", INDEX)
    if value.kind == INDEX:
        return value
    name = "cmpf olt" if value.kind.is_float else "cmpi slt"
    sign = w.temporary(f"arith.{name}, {value}, {constant(w, value.kind)} : {value.kind}", BOOL)
    return w.temporary(f"arith.index_castui {sign} : i1 to index", INDEX)


def _in_loop(w: Writer, risk: Risk) -> None:
    """The op is ahead of a loop that may not run, or inside it for a pass to hoist."""
    hoisted = risk.write() if w.chance(0.6) else None
    zero, [total] = w.index(0), w.fresh([INDEX])
    trips = w.temporary(f"arith.select {risk.holds}, {w.index(2)}, {zero} : index", INDEX)
    head = f"scf.for {w.name()} = {zero} to {trips} step {w.index(1)}"
    [result] = w.results(f"{head} iter_args({total} = {zero}) -> (index) {{", [INDEX])
    with w.scope():
        found = _consume(w, hoisted or risk.write())
        w.line(f"scf.yield {_index_op(w, 'addi', total, found)} : index")
    w.final_values.append(result)


def _in_branch(w: Writer, risk: Risk) -> None:
    value, zero = risk.write(), w.index(0)
    [result] = w.results(f"scf.if {risk.holds} -> (index) {{", [INDEX])
    with w.scope(closer="} else {"):
        w.line(f"scf.yield {_consume(w, value)} : index")
    with w.scope():
        w.line(f"scf.yield {zero} : index")
    w.final_values.append(result)


def _chosen(w: Writer, risk: Risk) -> None:
    """The op's result is forwarded, by a `select` or as the start of a loop, and maybe dropped."""
    value = risk.write()
    axes = value.kind.axes
    sizes = [any_size(w) if isinstance(each, Size) else each for each in axes]
    other = like(w, value.kind.shaped(sizes) if axes else value.kind)
    hull = [
        Size("", 0, max(most(a), most(b))) if isinstance(a, Size) else a
        for a, b in zip(axes, sizes, strict=True)
    ]
    kind = value.kind.shaped(hull) if axes else value.kind
    if w.chance(0.5):
        text = f"arith.select {risk.holds}, {value}, {other} : {kind}"
    else:
        trips = w.temporary(f"arith.select {risk.holds}, {w.index(0)}, {w.index(1)} : index", INDEX)
        head = f"scf.for {w.name()} = {w.index(0)} to {trips} step {w.index(1)}"
        body = f"{{ scf.yield {other} : {kind} }}"
        text = f"{head} iter_args({w.name()} = {value}) -> ({kind}) {body}"
    result = w.temporary(text, kind)
    w.final_values.append(measured(w, result) if axes else result)


def _after_assertion(w: Writer, risk: Risk) -> None:
    value = risk.write()
    w.line(f'cf.assert {risk.holds}, "checked too late"')
    w.final_values.append(value)


@within_depth(0)
def speculated(w: Writer) -> None:
    size, k = any_size(w), w.between(2, 6)
    row = like(w, Kind(w.element(), (size,)))
    risk = w.one_of(*_RISKS)(w, row, size, k)
    w.one_of(*[_in_loop, _in_loop, _in_branch, _chosen] * 2, _after_assertion)(w, risk)
    # What the condition would decide.
    rest = _index_op(w, "subi", size, w.index(k))
    tempting = [
        risk.holds,
        _index_op(w, "remui", size, w.index(k)),
        _index_op(w, w.one_of("maxsi", "minsi"), rest, w.index(0)),
        combine(w, row, row),
    ]
    w.final_values += w.shuffled(tempting)[:3]


SPECULATION = (speculated,)
