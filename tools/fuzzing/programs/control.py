"""Recipes for branches, loops, calls and global variables."""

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
    literal,
    measured,
    plus,
)
from fuzzing.programs.tensors import Window, access
from fuzzing.programs.writer import (
    BOOL,
    INDEX,
    Flavor,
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


def _within_depth(deepest: int) -> Callable[[Recipe], Recipe]:
    def limit(recipe: Recipe) -> Recipe:
        return wraps(recipe)(lambda w: w.depth <= deepest and recipe(w))

    return limit


def _carried(w: Writer) -> list[Val]:
    share = 0 if w.is_narrow else 0.4
    return [(any_shaped if w.chance(share) else any_scalar)(w) for _ in range(w.one_of(1, 1, 2, 3))]


def _next_values(w: Writer, values: Sequence[Val]) -> list[Val]:
    """A few more ops, and then a successor for each of `values`."""
    w.grow(w.between(0, 2))
    return [
        combine(w, value, like(w, value.kind, 0.6)) if w.chance(0.5) else like(w, value.kind)
        for value in values
    ]


def _bound(names: Sequence[Val], values: Sequence[Val]) -> str:
    return listed(f"{name} = {value}" for name, value in zip(names, values, strict=True))


def _kinds(values: Sequence[Val]) -> list[Kind]:
    return [value.kind for value in values]


@_within_depth(1)
def branch(w: Writer) -> None:
    values = _carried(w)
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
        case _:
            head, closers = f"scf.if {condition(w)} {arrow} {{", ["} else {", "}"]
    results = w.results(head, _kinds(values))
    for closer in closers:
        with w.scope(closer=closer):
            w.line(f"{dialect}.yield {typed(_next_values(w, values))}")
    w.values += results


@_within_depth(1)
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


@_within_depth(1)
def merge_of_sizes(w: Writer) -> None:
    element, sizes = w.element(), [any_size(w), any_size(w)]
    hull = Size("", min(size.least for size in sizes), max(size.most for size in sizes))
    merged = Kind(element, (hull, 2))
    [result] = w.results(f"scf.if {condition(w)} -> ({merged}) {{", [merged])
    for size, closer in zip(sizes, ["} else {", "}"], strict=True):
        with w.scope(closer=closer):
            w.line(f"scf.yield {typed([like(w, Kind(element, (size, 2)))])}")
    measured(w, result)


@_within_depth(1)
def loop(w: Writer) -> None:
    values, start, step = _carried(w), w.one_of(0, 0, 1, 2), w.one_of(1, 2, 3, 4)
    end = any_size(w) if w.depth == 0 and w.chance(0.6) else w.between(0, 4)
    step = max(step, most(end) // 5)
    counter, carried = w.name(), w.fresh(_kinds(values))
    dialect = "affine" if w.depth == 0 and w.chance(0.25) else "scf"
    low, high, stride = (
        (start, end, step) if dialect == "affine" else map(w.index, (start, end, step))
    )
    head = f"{dialect}.for {counter} = {low} to {high} step {stride}"
    text = f"{head} iter_args({_bound(carried, values)}) -> ({types(values)}) {{"
    results = w.results(text, _kinds(values))
    with w.scope([Val(counter, INDEX), *carried]):
        w.keep_size(counter, start, max(most(end) - 1, start))
        w.line(f"{dialect}.yield {typed(_next_values(w, carried))}")
    w.values += results


@_within_depth(0)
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


@_within_depth(1)
def loop_of_any_bounds(w: Writer) -> None:
    """They may be negative, or in the wrong order, and the step is not a constant."""
    start, end = (
        w.op(f"arith.subi {any_size(w)}, {w.index(w.between(0, 8))} : index", INDEX) for _ in "se"
    )
    step, values = plus(w, any_size(w), 3), _carried(w)
    counter, *carried = w.fresh([INDEX, *_kinds(values)])
    head = f"scf.for {counter} = {start} to {end} step {step} iter_args({_bound(carried, values)})"
    results = w.results(f"{head} -> ({types(values)}) {{", _kinds(values))
    with w.scope([*carried, counter]):
        if w.chance(0.6):
            holds = compare(w, counter, w.one_of(start, end))
            chosen = f"{holds}, {carried[0]}, {like(w, carried[0].kind, 0.3)}"
            carried[0] = w.op(f"arith.select {chosen} : {carried[0].kind}", carried[0].kind)
        w.line(f"scf.yield {typed(_next_values(w, carried))}")
    w.values += results


@_within_depth(1)
def effects(w: Writer) -> None:
    """A branch that matters only for what it stores."""
    w.line(f"scf.if {condition(w)} {{")
    with w.scope():
        w.one_of(variable, access)(w)


@_within_depth(0)
def growing_loop(w: Writer) -> None:
    size, added, trips = any_size(w), w.between(1, 4), w.between(0, 3)
    initial = like(w, Kind(w.element(), (size,)))
    kind = initial.kind.shaped([Size("", size.least, size.most + added * trips)])
    tail, [carried] = like(w, kind.shaped([added])), w.fresh([kind])
    head = f"scf.for {w.name()} = {w.index(0)} to {w.index(trips)} step {w.index(1)}"
    [result] = w.results(f"{head} iter_args({carried} = {initial}) -> ({kind}) {{", [kind])
    with w.scope():
        [changed] = _next_values(w, [measured(w, carried)])
        text = f"tensor.concat dim(0) {changed}, {tail} : ({kind}, {tail.kind}) -> {kind}"
        w.line(f"scf.yield {w.temporary(text, kind)} : {kind}")
    measured(w, result)


@_within_depth(0)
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
        part = combine(w, part, generated(w, tile)) if is_parallel else _next_values(w, [part])[0]
        insertion = f"insert_slice {part} into {out}{window} : {tile} into {kind}"
        if is_parallel:
            w.line(f"scf.forall.in_parallel {{ tensor.parallel_{insertion} }}")
        else:
            w.line(f"scf.yield {w.temporary(f'tensor.{insertion}', kind)} : {kind}")
    w.keep(result)


def _counted(w: Writer) -> tuple[list[Val], str, str]:
    """The values that start a loop, the first being its counter, and its end and step."""
    end = any_size(w)
    values = [constant(w, INDEX, w.between(0, 2)), *_carried(w)]
    return values, end.name, w.index(max(w.between(1, 4), end.most // 4))


def _advanced(w: Writer, values: Sequence[Val], step: str) -> list[Val]:
    return [w.op(f"arith.addi {values[0]}, {step} : index", INDEX), *_next_values(w, values[1:])]


@_within_depth(0)
def while_loop(w: Writer) -> None:
    values, end, step = _counted(w)
    before, after = w.fresh(_kinds(values)), w.fresh(_kinds(values))
    text = f"scf.while ({_bound(before, values)}) : ({types(values)}) -> ({types(values)}) {{"
    results = w.results(text, _kinds(values))
    with w.scope(before, "} do {"):
        goes_on = w.op(f"arith.cmpi {w.one_of('slt', 'ule')}, {before[0]}, {end} : index", BOOL)
        if w.chance(0.1):
            goes_on = constant(w, BOOL, 0)
        passed = [before[0], *(_next_values(w, before[1:]) if w.chance(0.4) else before[1:])]
        w.line(f"scf.condition({goes_on}) {typed(passed)}")
    w.label(after)
    with w.scope(after):
        w.line(f"scf.yield {typed(_advanced(w, after, step))}")
    w.values += results


@_within_depth(0)
def jumps(w: Writer) -> None:
    """A diamond or a loop, made of blocks."""
    first, second, join = (w.name("^b") for _ in range(3))
    if w.chance(0.5):
        values = _carried(w)
        w.line(f"cf.cond_br {condition(w)}, {first}, {join}({typed(values)})")
        w.line(f"{first}:")
        with w.scope(closer=""):
            w.line(f"cf.br {join}({typed(_next_values(w, values))})")
    else:
        values, end, step = _counted(w)
        w.line(f"cf.br {first}({typed(values)})")
        w.label(values := w.fresh(_kinds(values)), first)
        goes_on = w.op(f"arith.cmpi slt, {values[0]}, {end} : index", BOOL)
        w.line(f"cf.cond_br {goes_on}, {second}, {join}({typed(values)})")
        w.line(f"{second}:")
        with w.scope(values, ""):
            w.line(f"cf.br {first}({typed(_advanced(w, values, step))})")
    w.label(results := w.fresh(_kinds(values)), join)
    w.values += results


def function_text(w: Writer, head: str, results: Sequence[Val]) -> str:
    dialect = "util" if w.program.flavor is Flavor.IREE else "func"
    arguments = listed(f"{each}: {each.kind}" for each in w.arguments)
    w.line(f"{dialect}.return {typed(results)}")
    return "\n".join(
        [f"{dialect}.func {head}({arguments}) -> ({types(results)}) {{", *w.lines, "}"]
    )


@_within_depth(1)
def call(w: Writer) -> None:
    if not w.is_entry:
        return
    values = [*dict.fromkeys(_carried(w))]
    sizes = {each.name: each for v in values for each in v.kind.axes if isinstance(each, Size)}
    fixed = [Val(name, INDEX) for name in sizes]
    callee, symbol = Writer(w.program, is_entry=False), w.name("@f")
    callee.arguments = [*{value.name: value for value in (*fixed, *values)}.values()]
    callee.values, callee.sizes = [*callee.arguments], [*sizes.values()]
    callee.depth = 1
    results = _next_values(callee, values)
    w.program.declarations.append(function_text(callee, f"private {symbol}", results))
    dialect = "util" if w.program.flavor is Flavor.IREE else "func"
    given = callee.arguments
    for _ in range(w.one_of(0, 1, 1, 1, 2, 2)):
        text = f"{dialect}.call {symbol}({listed(given)}) : ({types(given)}) -> ({types(results)})"
        w.values += w.results(text, _kinds(results))
        given = [each if each in fixed else like(w, each.kind, 0.5) for each in given]


def _new_variable(w: Writer) -> Val:
    symbol, element = w.name("@g"), w.one_of(w.element(), "index")
    if not w.is_iree:
        kind = Kind(element, (2,), "memref")
        text = f'memref.global "private" {symbol} : {kind} = dense<{literal(w, element)}>'
    elif w.chance(0.5):
        kind = Kind(element, (Size("", 0, 24), 2))
        start = f"dense<{literal(w, element)}> : tensor<{w.one_of(2, 3, 4)}x2x{element}>"
        text = f"util.global private mutable {symbol} : {kind} = {start}"
    else:
        kind = Kind(element)
        text = f"util.global private mutable {symbol} = {literal(w, element)} : {kind}"
    w.program.declarations.append(text)
    w.program.variables.append(Val(symbol, kind))
    return w.program.variables[-1]


def variable(w: Writer) -> None:
    known = w.program.variables
    symbol, kind = w.one_of(*known) if known and w.chance(0.8) else _new_variable(w)
    if not w.is_iree:
        w.op(f"memref.get_global {symbol} : {kind}", kind)
        return
    for _ in range(w.between(1, 3)):
        place, suffix, load_type, store_type = symbol, "", f"{kind}", f"{kind}"
        if w.chance(0.2):
            pointer = f"!util.ptr<{kind}>"
            place = w.temporary(f"util.global.address {symbol} : {pointer}", kind).name
            suffix, load_type, store_type = (
                ".indirect",
                f"{pointer} -> {kind}",
                f"{kind} -> {pointer}",
            )
        if w.chance(0.6):
            loaded = w.temporary(f"util.global.load{suffix} {place} : {load_type}", kind)
            (measured if kind.shape else Writer.keep)(w, loaded)
        else:
            stored = like(w, kind.shaped((any_size(w), 2)) if kind.shape else kind)
            w.line(f"util.global.store{suffix} {stored}, {place} : {store_type}")


BRANCHES = (branch, branch, guard, merge_of_sizes, jumps)
LOOPS = (
    loop,
    loop,
    loop_of_any_bounds,
    narrow_loop,
    growing_loop,
    tiled_loop,
    tiled_loop,
    while_loop,
)
SYMBOLS = (call, call, variable, variable, effects)
