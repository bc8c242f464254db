"""Recipes for branches and loops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps

from fuzzing.programs.scalars import affine_expression, combine, compare, condition
from fuzzing.programs.sources import (
    any_scalar,
    any_shaped,
    any_size,
    constant,
    generated,
    like,
    measured,
    plus,
)
from fuzzing.programs.tensors import Window, braced_sizes
from fuzzing.programs.writer import (
    BOOL,
    INDEX,
    Kind,
    Recipe,
    Size,
    Val,
    Writer,
    listed,
    most,
    typed,
    types,
)


def within_depth(deepest: int) -> Callable[[Recipe], Recipe]:
    def limit(recipe: Recipe) -> Recipe:
        return wraps(recipe)(lambda w: w.depth <= deepest and recipe(w))

    return limit


def to_carry(w: Writer) -> list[Val]:
    share = 0 if w.is_narrow else 0.4
    return [(any_shaped if w.chance(share) else any_scalar)(w) for _ in range(w.one_of(1, 1, 2, 3))]


def next_values(w: Writer, values: Sequence[Val]) -> list[Val]:
    """A few more ops, and then a successor for each of `values`."""
    w.grow(w.between(0, 2))
    return [
        combine(w, value, like(w, value.kind, 0.6)) if w.chance(0.5) else like(w, value.kind)
        for value in values
    ]


def _bound(names: Sequence[Val], values: Sequence[Val]) -> str:
    return listed(f"{name} = {value}" for name, value in zip(names, values, strict=True))


def kinds_of(values: Sequence[Val]) -> list[Kind]:
    return [value.kind for value in values]


@within_depth(1)
def branch(w: Writer) -> None:
    values = to_carry(w)
    arrow, dialect = f"-> ({types(values)})", "scf"
    match w.between(0, 7):
        case 0:
            head, closers = f"scf.execute_region {arrow} {{", ["}"]
        case 1:
            head = f"scf.index_switch {any_size(w)} -> {types(values)} case 0 {{"
            closers = [f"}} case {w.between(1, 6)} {{", "} default {", "}"]
        case 2 if w.depth == 0:
            test = f"{affine_expression(w, ['s0', 's1'], 2)} {w.one_of('>=', '>=', '==')} 0"
            operands = f"()[{any_size(w)}, {any_size(w)}]"
            head = f"affine.if affine_set<()[s0, s1] : ({test})>{operands} {arrow} {{"
            dialect, closers = "affine", ["} else {", "}"]
        case 3 if w.is_iree and not w.is_narrow:
            sized = listed(f"{each.kind}{braced_sizes(each.kind)}" for each in values)
            if any(each.kind.shape is None for each in values):
                return
            head, closers, dialect = f"flow.dispatch.region -> ({sized}) {{", ["}"], "flow"
        case _:
            head, closers = f"scf.if {condition(w)} {arrow} {{", ["} else {", "}"]
    results = w.results(head, kinds_of(values))
    for closer in closers:
        with w.scope(closer=closer):
            end = "flow.return" if dialect == "flow" else f"{dialect}.yield"
            w.line(f"{end} {typed(next_values(w, values))}")
    w.values += results


@within_depth(1)
def guard(w: Writer) -> None:
    """Ops that run only for some sizes, so that what they imply holds only there."""
    size, limit = any_size(w), w.between(1, 6)
    if size.most >= limit:
        holds = w.temporary(f"arith.cmpi sge, {size}, {w.index(limit)} : index", BOOL)
        [result] = w.results(f"scf.if {holds} -> (index) {{", [INDEX])
        with w.scope(closer="} else {"):
            w.sizes.append(size._replace(least=max(limit, size.least)))
            if w.is_iree:
                w.size_op(f"util.assume.int {size}<umin = {limit}> : index", limit, size.most)
            w.grow(2)
            w.line(f"scf.yield {like(w, INDEX)} : index")
        with w.scope():
            w.line(f"scf.yield {size} : index")
        w.keep(result)


@within_depth(1)
def merge_of_sizes(w: Writer) -> None:
    element, sizes = w.element(), [any_size(w), any_size(w)]
    hull = Size("", min(size.least for size in sizes), max(size.most for size in sizes))
    merged = Kind(element, (hull, 2))
    [result] = w.results(f"scf.if {condition(w)} -> ({merged}) {{", [merged])
    for size, closer in zip(sizes, ["} else {", "}"], strict=True):
        with w.scope(closer=closer):
            w.line(f"scf.yield {typed([like(w, Kind(element, (size, 2)))])}")
    measured(w, result)


@within_depth(1)
def loop(w: Writer) -> None:
    values, start, step = to_carry(w), w.one_of(0, 0, 1, 2), w.one_of(1, 2, 3, 4)
    end = any_size(w) if w.depth == 0 and w.chance(0.6) else w.between(0, 4)
    step = max(step, most(end) // 5)
    counter, carried = w.name(), w.fresh(kinds_of(values))
    dialect = "affine" if w.depth == 0 and w.chance(0.25) else "scf"
    low, high, stride = (
        (start, end, step) if dialect == "affine" else map(w.index, (start, end, step))
    )
    head = f"{dialect}.for {counter} = {low} to {high} step {stride}"
    text = f"{head} iter_args({_bound(carried, values)}) -> ({types(values)}) {{"
    results = w.results(text, kinds_of(values))
    with w.scope([Val(counter, INDEX), *carried]):
        w.keep_size(counter, start, max(most(end) - 1, start))
        w.line(f"{dialect}.yield {typed(next_values(w, carried))}")
    w.values += results


@within_depth(0)
def narrow_loop(w: Writer) -> None:
    """Its counter runs close to where its type wraps."""
    kind = Kind("i8")
    start, end = w.one_of((100, 120), (-128, -110), (-9, 9), (5, -5), (-100, 60))
    step = max((end - start) // w.between(1, 5), 1) if end < 100 else w.between(4, 7)
    bounds = [constant(w, kind, number) for number in (start, end, min(step, 60))]
    initial, (counter, total) = like(w, kind), w.fresh([kind, kind])
    head = "scf.for {} = {} to {} step {}".format(counter, *bounds)
    [result] = w.results(f"{head} iter_args({total} = {initial}) -> (i8) : i8 {{", [kind])
    with w.scope([total, counter]):
        w.grow(1)
        w.line(f"scf.yield {combine(w, total, like(w, kind))} : i8")
    w.keep(result)


@within_depth(0)
def unsigned_loop(w: Writer) -> None:
    """Its counter crosses from the positive numbers to the negative."""
    kind = Kind("i8")
    bounds = [
        constant(w, kind, w.one_of(*each)) for each in ((0, 100, -120), (120, -100), (30, 50))
    ]
    initial, (counter, total) = like(w, kind), w.fresh([kind, kind])
    head = "scf.for unsigned {} = {} to {} step {}".format(counter, *bounds)
    [result] = w.results(f"{head} iter_args({total} = {initial}) -> (i8) : i8 {{", [kind])
    with w.scope([total, counter]):
        holds = compare(w, counter, w.one_of(*bounds))
        text = f"arith.select {holds}, {counter}, {combine(w, total, counter)} : i8"
        w.line(f"scf.yield {w.op(text, kind)} : i8")
    w.keep(result)


@within_depth(0)
def parallel_rows(w: Writer) -> None:
    """A grid that may be empty, with outputs that may be left unwritten or unread."""
    rows = w.extent_of(0, 1, 3, any_size(w))
    kind = Kind(w.element(), (rows or 2, w.extent_of(2, any_size(w))))
    row, initial = kind.shaped((1, kind.axes[1])), [like(w, kind), like(w, kind)]
    counter, *outs = w.fresh([INDEX, kind, kind])
    head = f"scf.forall ({counter}) in ({w.one_of(rows, w.index(rows))}) shared_outs"
    results = w.results(f"{head}({_bound(outs, initial)}) -> ({types(outs)}) {{", [kind, kind])
    with w.scope([counter]):
        window = f"[{counter}, 0] [{listed(row.axes)}] [1, 1]"
        part = w.op(f"tensor.extract_slice {w.one_of(*initial)}{window} : {kind} to {row}", row)
        part = combine(w, part, generated(w, row))
        w.line("scf.forall.in_parallel {")
        for out in outs[w.between(0, 1) :]:
            w.line(f"  tensor.parallel_insert_slice {part} into {out}{window} : {row} into {kind}")
        w.line("}")
    w.values += results[: w.between(1, 2)]


@within_depth(0)
def affine_nest(w: Writer) -> None:
    """Maps that take a counter as a dim, and a size as a symbol that may multiply it."""
    outer, inner, first, second = w.fresh([INDEX] * 4)
    size, start = any_size(w), like(w, INDEX)
    head = f"affine.for {outer} = 0 to {w.between(1, 3)} iter_args({first} = {start})"
    [result] = w.results(f"{head} -> (index) {{", [INDEX])
    with w.scope():
        end = f"min affine_map<(d0)[s0] -> (d0 + 2, s0)>({outer})[{size}]"
        head = f"affine.for {inner} = affine_map<(d0) -> (d0)>({outer}) to {end}"
        [nested] = w.results(f"{head} iter_args({second} = {first}) -> (index) {{", [INDEX])
        with w.scope():
            value = inner
            for _ in range(2):
                expr = affine_expression(w, ["d0", "d1", "s0", "(d0 * s0)"], 2)
                text = f"affine_map<(d0, d1)[s0] -> ({expr})>({value}, {outer})[{size}]"
                value = w.op(f"affine.apply {text}", INDEX)
            w.line(f"affine.yield {combine(w, second, value)} : index")
        w.line(f"affine.yield {nested} : index")
    w.keep(result)


@within_depth(1)
def loop_of_any_bounds(w: Writer) -> None:
    """They may be negative, or in the wrong order, and the step is not a constant."""
    start, end = (
        w.op(f"arith.subi {any_size(w)}, {w.index(w.between(0, 8))} : index", INDEX) for _ in "se"
    )
    step, values = plus(w, any_size(w), 3), to_carry(w)
    counter, *carried = w.fresh([INDEX, *kinds_of(values)])
    head = f"scf.for {counter} = {start} to {end} step {step} iter_args({_bound(carried, values)})"
    results = w.results(f"{head} -> ({types(values)}) {{", kinds_of(values))
    with w.scope([*carried, counter]):
        if w.chance(0.6):
            holds = compare(w, counter, w.one_of(start, end))
            chosen = f"{holds}, {carried[0]}, {like(w, carried[0].kind, 0.3)}"
            carried[0] = w.op(f"arith.select {chosen} : {carried[0].kind}", carried[0].kind)
        w.line(f"scf.yield {typed(next_values(w, carried))}")
    w.values += results


@within_depth(0)
def growing_loop(w: Writer) -> None:
    size, added, trips = any_size(w), w.between(1, 4), w.between(0, 3)
    initial = like(w, Kind(w.element(), (size,)))
    kind = initial.kind.shaped([Size("", size.least, size.most + added * trips)])
    tail, [carried] = like(w, kind.shaped([added])), w.fresh([kind])
    head = f"scf.for {w.name()} = {w.index(0)} to {w.index(trips)} step {w.index(1)}"
    [result] = w.results(f"{head} iter_args({carried} = {initial}) -> ({kind}) {{", [kind])
    with w.scope():
        [changed] = next_values(w, [measured(w, carried)])
        text = f"tensor.concat dim(0) {changed}, {tail} : ({kind}, {tail.kind}) -> {kind}"
        w.line(f"scf.yield {w.temporary(text, kind)} : {kind}")
    measured(w, result)


@within_depth(0)
def tiled_loop(w: Writer) -> None:
    whole = any_shaped(w)
    kind, (extent, *rest) = whole.kind, whole.kind.axes
    step = max(w.between(2, 4), most(extent) // 5)
    counter, [out], end = Size(w.name(), 0, most(extent)), w.fresh([kind]), w.index(extent)
    if is_parallel := w.chance(0.3):
        head = f"scf.forall ({counter}) = (0) to ({extent}) step ({step}) shared_outs"
    else:
        head = f"scf.for {counter} = {w.index(0)} to {end} step {w.index(step)} iter_args"
    [result] = w.results(f"{head}({out} = {whole}) -> ({kind}) {{", [kind])
    with w.scope():
        w.sizes.append(counter)
        text = f"affine.min affine_map<(d0)[s0] -> ({step}, s0 - d0)>({counter})[{end}]"
        tile = kind.shaped((w.size_op(text, 1, step), *rest))
        window = Window((counter, *[0] * len(rest)), tile.axes, (1,) * len(kind.axes))
        part = w.op(f"tensor.extract_slice {out}{window} : {kind} to {tile}", tile)
        part = combine(w, part, generated(w, tile)) if is_parallel else next_values(w, [part])[0]
        insertion = f"insert_slice {part} into {out}{window} : {tile} into {kind}"
        if is_parallel:
            w.line(f"scf.forall.in_parallel {{ tensor.parallel_{insertion} }}")
        else:
            w.line(f"scf.yield {w.temporary(f'tensor.{insertion}', kind)} : {kind}")
    w.keep(result)


def _counted(w: Writer) -> tuple[list[Val], str, str]:
    """The values that start a loop, the first being its counter, and its end and step."""
    end = any_size(w)
    values = [constant(w, INDEX, w.between(0, 2)), *to_carry(w)]
    return values, end.name, w.index(max(w.between(1, 4), end.most // 4))


def _advanced(w: Writer, values: Sequence[Val], step: str) -> list[Val]:
    return [w.op(f"arith.addi {values[0]}, {step} : index", INDEX), *next_values(w, values[1:])]


@within_depth(0)
def while_loop(w: Writer) -> None:
    values, end, step = _counted(w)
    before, after = w.fresh(kinds_of(values)), w.fresh(kinds_of(values))
    text = f"scf.while ({_bound(before, values)}) : ({types(values)}) -> ({types(values)}) {{"
    results = w.results(text, kinds_of(values))
    with w.scope(before, "} do {"):
        goes_on = w.op(f"arith.cmpi {w.one_of('slt', 'ule')}, {before[0]}, {end} : index", BOOL)
        if w.chance(0.1):
            goes_on = constant(w, BOOL, 0)
        passed = [before[0], *(next_values(w, before[1:]) if w.chance(0.4) else before[1:])]
        w.line(f"scf.condition({goes_on}) {typed(passed)}")
    w.label(after)
    with w.scope(after):
        w.line(f"scf.yield {typed(_advanced(w, after, step))}")
    w.values += results


@within_depth(0)
def jumps(w: Writer) -> None:
    """A diamond or a loop, made of blocks."""
    first, second, join = (w.name("^b") for _ in range(3))
    if w.chance(0.5):
        values = to_carry(w)
        w.line(f"cf.cond_br {condition(w)}, {first}, {join}({typed(values)})")
        w.line(f"{first}:")
        with w.scope(closer=""):
            w.line(f"cf.br {join}({typed(next_values(w, values))})")
    else:
        values, end, step = _counted(w)
        w.line(f"cf.br {first}({typed(values)})")
        w.label(values := w.fresh(kinds_of(values)), first)
        goes_on = w.op(f"arith.cmpi slt, {values[0]}, {end} : index", BOOL)
        w.line(f"cf.cond_br {goes_on}, {second}, {join}({typed(values)})")
        w.line(f"{second}:")
        with w.scope(values, ""):
            w.line(f"cf.br {first}({typed(_advanced(w, values, step))})")
    w.label(results := w.fresh(kinds_of(values)), join)
    w.values += results


BRANCHES = (branch, branch, guard, merge_of_sizes, jumps)
LOOPS = (
    loop,
    loop,
    loop_of_any_bounds,
    narrow_loop,
    unsigned_loop,
    parallel_rows,
    affine_nest,
    growing_loop,
    tiled_loop,
    tiled_loop,
    while_loop,
)
