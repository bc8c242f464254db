"""Recipes for the ops that are no plain loop nest: attention, softmax, scans, sorts and lookups."""

from __future__ import annotations

from fuzzing.programs.scalars import binary
from fuzzing.programs.sources import (
    any_shaped,
    constant,
    convert,
    empty,
    like,
    new_shape,
)
from fuzzing.programs.structured import einsum_maps, named_op, reducer
from fuzzing.programs.writer import (
    BOOL,
    INDEX,
    LARGEST_VOLUME,
    Kind,
    Val,
    Writer,
    least,
    typed,
    types,
)


def attention(w: Writer) -> None:
    """Its result is returned and not used, since its rounding depends on how it is computed."""
    if not w.is_iree or w.depth:
        return
    known = dict(zip("bmhsn", new_shape(w, 5, LARGEST_VOLUME), strict=True))
    known["s"] = known["s"] if least(known["s"]) else 3
    batch = w.one_of("b", "b", "")
    layouts = [batch + w.one_of(*each) for each in (["mh"], ["sh"], ["sn", "ns"], ["mn"])]
    *inputs, out = (Kind("f32", tuple(known[x] for x in layout)) for layout in layouts)
    operands = [*[like(w, kind, 0) for kind in inputs], constant(w, Kind("f32"), 0.125)]
    layouts.insert(3, "")
    if w.chance(0.3):
        operands.append(like(w, Kind(w.one_of("f32", "f32", "i1"), (known["m"], known["s"])), 0))
        layouts.insert(4, "ms")
    name, outs = "attention", [empty(w, out)]
    if w.chance(0.3):
        rows = out.shaped(out.axes[:-1])
        name, outs = "online_attention", [like(w, kind, 0) for kind in (out, rows, rows)]
        layouts += [batch + "m"] * 2
    head = f"iree_linalg_ext.{name} {{indexing_maps = [{einsum_maps(layouts, batch + 'mhsn')}]}}"
    text = f"{head} ins({typed(operands)}) outs({typed(outs)}) {{"
    w.final_values += w.results(text, [each.kind for each in outs])
    w.label(scores := w.fresh([Kind("f32")]))
    with w.scope(closer=f"}} -> {types(outs)}"):
        if name == "attention" and w.chance(0.4):
            loop = w.random.randrange(len(batch) + 4)
            loop -= loop in (len(batch) + 1, len(batch) + 3)
            counter = w.temporary(f"iree_linalg_ext.index {loop} : index", INDEX)
            scores = [binary(w, "subf", scores[0], convert(w, counter, "f32"))]
        w.line(f"iree_linalg_ext.yield {typed(scores)}")


def softmax(w: Writer) -> None:
    if not w.depth:
        source = like(w, any_shaped(w).kind.of(w.one_of("f32", "f64")))
        kind = source.kind
        head = f"softmax dimension({w.random.randrange(len(kind.axes))})"
        named_op(w, head, [source], empty(w, kind))
        w.final_values.append(w.values.pop())


def scatter_and_gather(w: Writer) -> None:
    table = any_shaped(w)
    kind, (rows, *rest) = table.kind, table.kind.axes
    if not w.is_iree or not least(rows):
        return
    (count,) = new_shape(w, 1, 8)
    part, listing = kind.shaped((count, *rest)), Kind("i32", (count,))
    places = binary(w, "remui", like(w, listing), constant(w, listing, least(rows)))
    if kind.element == "index" or w.chance(0.5):
        operands = f"ins({typed([table, places])}) outs({typed([empty(w, part)])})"
        w.op(f"iree_linalg_ext.gather dimension_map = [0] {operands} -> {part}", part)
        return
    operands = f"ins({typed([like(w, part), places])}) outs({typed([table])})"
    text = f"iree_linalg_ext.scatter dimension_map = [0] unique_indices(false) {operands} {{"
    _combining(w, w.results(text, [kind]))


def _combining(w: Writer, results: list[Val]) -> None:
    """The region of an op that merges two elements."""
    scalar = Kind(results[0].kind.element)
    w.label(pair := w.fresh([scalar, scalar]))
    with w.scope(closer=f"}} -> {types(results)}"):
        w.line(f"iree_linalg_ext.yield {typed([binary(w, reducer(w, scalar), pair[0], pair[1])])}")
    w.values += results


def scan(w: Writer) -> None:
    source = any_shaped(w)
    kind, shape = source.kind, source.kind.axes
    axis = w.random.randrange(len(shape))
    if not w.is_iree or not least(shape[axis]):
        return
    outs = [empty(w, kind), like(w, kind.shaped((*shape[:axis], *shape[axis + 1 :])))]
    head = f"iree_linalg_ext.scan dimension({axis}) inclusive({w.one_of('true', 'false')})"
    text = f"{head} ins({typed([source])}) outs({typed(outs)}) {{"
    _combining(w, w.results(text, [out.kind for out in outs]))


def _ordering(w: Writer, arguments: list[Val], results: list[Val]) -> None:
    """The region of an op that compares the first two of its arguments."""
    w.label(arguments)
    with w.scope(closer=f"}} -> {types(results)}"):
        text = f"arith.cmpi {w.one_of('slt', 'sgt', 'ult')}, {typed(arguments[:1])}"
        holds = w.temporary(text.replace(" :", f", {arguments[1]} :"), BOOL)
        w.line(f"iree_linalg_ext.yield {holds} : i1")
    w.values += results


def sort_or_pick(w: Writer) -> None:
    if not w.is_iree or w.depth:
        return
    keys = like(w, Kind(w.program.integers[0], new_shape(w, w.between(1, 2), 40)))
    kind, scalar = keys.kind, Kind(keys.kind.element)
    axis = w.random.randrange(len(kind.axes))
    if w.chance(0.5):
        outs = [keys, like(w, kind)][: w.between(1, 2)]
        text = f"iree_linalg_ext.sort dimension({axis}) outs({typed(outs)}) {{"
        _ordering(w, w.fresh([scalar] * 2 * len(outs)), w.results(text, [kind] * len(outs)))
        return
    rest = kind.shaped((*kind.axes[:axis], *kind.axes[axis + 1 :]))
    outs = [like(w, rest), like(w, rest.of("i32"))]
    operands = f"ins({typed([keys])}) outs({typed(outs)})"
    results = w.results(
        f"iree_linalg_ext.arg_compare dimension({axis}) {operands} {{", [rest, rest.of("i32")]
    )
    _ordering(w, w.fresh([scalar] * 2), results)


ATTENTION = (attention, attention, softmax)
OTHERS = (scatter_and_gather, scan, sort_or_pick)
