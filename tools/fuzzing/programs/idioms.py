"""Recipes for runs of ops that a rewrite looks for, and that would rarely meet by chance."""

from __future__ import annotations

from fuzzing.programs import structured, tensors
from fuzzing.programs.scalars import (
    any_integer,
    binary,
    combine,
    compare,
    condition,
    overflow,
    partner,
)
from fuzzing.programs.sources import (
    any_shaped,
    any_size,
    constant,
    convert,
    empty,
    generated,
    like,
    measured,
    new_shape,
    plus,
    times,
)
from fuzzing.programs.writer import (
    BOOL,
    INDEX,
    Extent,
    Kind,
    Size,
    Val,
    Writer,
    least,
    listed,
    most,
    typed,
    volume,
)


def undone(w: Writer) -> None:
    """An op, and then its inverse."""
    value = any_integer(w)
    other, kind = partner(w, value), value.kind
    if kind.element in ("i16", "i32", "i64") and w.chance(0.4):
        bits = kind.of("f" + kind.element[1:])
        there = w.temporary(f"arith.bitcast {value} : {kind} to {bits}", bits)
        w.op(f"arith.bitcast {there} : {bits} to {kind}", kind)
        return
    for name in w.shuffled(["addi", "subi"]):
        value = binary(w, name, value, other, overflow(w))


def logic(w: Writer) -> None:
    """A condition made of others, which then decides between two numbers."""
    a, b = condition(w), condition(w)
    if w.chance(0.5):
        holds = w.op(f"arith.select {a}, {b}, {w.one_of(like(w, BOOL), a)} : i1", BOOL)
    else:
        holds = binary(w, "xori", binary(w, w.one_of("andi", "ori"), a, b), constant(w, BOOL, 1))
    size = Val(any_size(w).name, INDEX)
    [result] = w.results(f"scf.if {holds} -> (i1) {{", [BOOL])
    for closer in ("} else {", "}"):
        with w.scope(closer=closer):
            w.line(f"scf.yield {w.one_of(a, b, compare(w, size, like(w, INDEX)))} : i1")
    w.keep(result)


def through_floats(w: Writer) -> None:
    """A length that is computed in floats, as PyTorch's `arange` does."""
    kind = Kind(w.one_of("f16", "f32", "f64"))
    size = times(w, any_size(w), w.one_of(1, 3, 4, 170, 1 << 21))
    value = convert(w, convert(w, Val(w.index(size), INDEX), "i64"), kind.element)
    for name in w.one_of(["divf"], ["mulf", "divf"], ["addf"], ["subf", "mulf"]):
        value = binary(w, name, value, constant(w, kind, w.one_of(1.0, 2.0, 3.0, 4.0)))
    rounding = w.one_of("ceil", "floor", "round", "trunc")
    whole = w.temporary(f"math.{rounding} {value} : {kind}", kind)
    number = w.temporary(f"arith.fptosi {whole} : {kind} to i64", Kind("i64"))
    rest = w.temporary(f"arith.remsi {number}, {constant(w, number.kind, 4)} : i64", number.kind)
    w.final_values += [number, rest] if w.is_entry and not w.depth else ()


def digits(w: Writer) -> None:
    """Joins digits and splits them again, with or without the outermost size."""
    basis = [w.between(1, 4) for _ in range(w.between(2, 3))]
    parts = [binary(w, "remui", like(w, INDEX), constant(w, INDEX, each)) for each in basis]
    first, second = (listed(basis[w.between(0, 1) :]) for _ in "js")
    head = f"affine.linearize_index {w.one_of('', 'disjoint ')}[{listed(parts)}]"
    joined = w.op(f"{head} by ({first}) : index", INDEX)
    kinds = [INDEX] * len(basis)
    text = f"affine.delinearize_index {joined} into ({second}) : {listed(kinds)}"
    w.values += w.results(text, kinds)


def exact_math(w: Writer) -> None:
    kind = Kind(w.program.float_type)
    value, base = like(w, kind, 0.3), like(w, Kind("i32"), 0.3)
    match w.between(0, 3):
        case 0:
            w.op(f"math.{w.one_of('round', 'ceil', 'trunc', 'sqrt')} {value} : {kind}", kind)
        case 1:
            w.op(f"math.{w.one_of('isnan', 'isinf', 'isfinite')} {value} : {kind}", BOOL)
        case 2:
            compare(w, value, constant(w, kind))
        case _:
            w.op(f"math.ipowi {base}, {constant(w, base.kind, w.between(0, 40))} : i32", base.kind)


def unranked(w: Writer) -> None:
    """Reads the rank, and a size by an axis that is no constant, maybe through an unranked type."""
    source = any_shaped(w)
    kind = source.kind
    name, type_ = source.name, str(kind)
    if w.chance(0.6):
        type_ = f"tensor<*x{kind.element}>"
        name = w.temporary(f"tensor.cast {source} : {kind} to {type_}", kind).name
        w.op(f"tensor.cast {name} : {type_} to {kind}", kind)
    rank = w.op(f"tensor.rank {name} : {type_}", INDEX)
    axis = binary(w, "remui", like(w, INDEX), rank)
    low, high = min(map(least, kind.axes)), max(map(most, kind.axes))
    w.size_op(f"tensor.dim {name}, {axis} : {type_}", low, high)


def listed_shape(w: Writer) -> None:
    """A reshape by a list of any width, whose sizes are then read back."""
    source, element = any_shaped(w), w.one_of("index", "i32", "i64")
    shape = w.shuffled(source.kind.axes)
    listing = Kind(element, (len(shape),))
    entries = [convert(w, Val(w.index(each), INDEX), element) for each in shape]
    sizes = w.temporary(f"tensor.from_elements {listed(entries)} : {listing}", listing)
    kind = source.kind.shaped(Size("", least(each), most(each)) for each in shape)
    text = f"tensor.reshape {source}({sizes}) : ({source.kind}, {listing}) -> {kind}"
    measured(w, w.temporary(text, kind))
    w.op(f"tensor.extract {sizes}[{w.index(0)}] : {listing}", Kind(element))


def pinned(w: Writer) -> None:
    """A size that only a cast afterwards says is static."""
    number, element = w.between(1, 4), w.element()
    seven = binary(w, "ori", like(w, INDEX), constant(w, INDEX, 7))
    size = Size(binary(w, "andi", seven, constant(w, INDEX, number)).name, number, number)
    loose, tight = Kind(element, (size, 2)), Kind(element, (number, 2))
    whole = like(w, Kind(element, (6, 2)))
    match w.between(0, 3):
        case 0:
            value = empty(w, loose)
        case 1:
            text = f"{whole}[1, 0] [{size}, 2] [1, 1] : {whole.kind} to {loose}"
            value = w.temporary(f"tensor.extract_slice {text}", loose)
        case 2:
            flat = like(w, Kind(element, (2 * number,)))
            vague = flat.kind.shaped([size])
            flat = w.temporary(f"tensor.cast {flat} : {flat.kind} to {vague}", vague)
            text = f"{flat} [[0, 1]] output_shape [{size}, 2] : {vague} into {loose}"
            value = w.temporary(f"tensor.expand_shape {text}", loose)
        case _:
            tight = Kind(element, (6 + number, 2))
            value = _padded(w, whole, [size, 0], [0, 0], loose)
    cast = w.temporary(f"tensor.cast {value} : {value.kind} to {tight}", tight)
    if value.kind is loose and "empty" in w.lines[-2]:
        filler = like(w, Kind(element))
        cast = w.temporary(
            f"linalg.fill ins({typed([filler])}) outs({typed([cast])}) -> {tight}", tight
        )
    w.keep(cast)


def _padded(w: Writer, source: Val, low: list[Extent], high: list[Extent], kind: Kind) -> Val:
    filler = like(w, Kind(kind.element))
    [result] = w.results(f"tensor.pad {source} low[{listed(low)}] high[{listed(high)}] {{", [kind])
    w.label(w.fresh(INDEX for _ in kind.axes))
    with w.scope(closer=f"}} : {source.kind} to {kind}"):
        w.line(f"tensor.yield {typed([filler])}")
    return result


def regrouped(w: Writer) -> None:
    """Collapses two axes and expands them again, in the same way or the other."""
    shape = new_shape(w, 2)
    source = like(w, Kind(w.element(), shape))
    flat, kind = source.kind.shaped([times(w, *shape)]), source.kind.shaped(w.shuffled(shape))
    value = w.op(f"tensor.collapse_shape {source} [[0, 1]] : {source.kind} into {flat}", flat)
    text = f"{value} [[0, 1]] output_shape [{listed(kind.axes)}] : {flat} into {kind}"
    w.op(f"tensor.expand_shape {text}", kind)


def transposed_twice(w: Writer) -> None:
    value = any_shaped(w)
    for _ in range(2):
        order = w.shuffled(range(len(value.kind.axes)))
        kind = value.kind.shaped(value.kind.axes[axis] for axis in order)
        operands = f"ins({typed([value])}) outs({typed([empty(w, kind)])})"
        value = w.op(f"linalg.transpose {operands} permutation = {order}", kind)


def _moved(w: Writer, value: Val, step: int) -> Val:
    """Passes a tensor on, in a way that keeps blocks of `step` rows whole."""
    kind, (rows, *rest) = value.kind, value.kind.axes
    zeros: list[Extent] = [0] * len(rest)
    match w.between(0, 3):
        case 0:
            low, high = (w.extent_of(0, step, 2 * step, rows) for _ in "lh")
            padded = kind.shaped((plus(w, plus(w, rows, low), high), *rest))
            return w.keep(_padded(w, value, [low, *zeros], [high, *zeros], padded))
        case 1:
            at = w.between(0, 1)
            wide = kind.shaped((*[rows, 1][:: 1 - 2 * at], *rest))
            groups = [[0, 1], *([axis + 2] for axis in range(len(rest)))]
            text = f"{value} {groups} output_shape [{listed(wide.axes)}] : {kind} into {wide}"
            value = w.temporary(f"tensor.expand_shape {text}", wide)
            value = combine(w, value, value) if w.chance(0.6) else value
            return w.op(f"tensor.collapse_shape {value} {groups} : {wide} into {kind}", kind)
        case 2 if w.is_iree and kind.element != "index":
            buffer = empty(w, kind._replace(container="memref"))
            w.line(f"iree_codegen.store_to_buffer {value}, {buffer} : {kind} into {buffer.kind}")
            return w.op(f"iree_codegen.load_from_buffer {buffer} : {buffer.kind} -> {kind}", kind)
    w.one_of(tensors.concat, tensors.slices, tensors.tie)(w)
    return next(
        each for each in w.values[::-1] if each.kind.shape and each.kind.container == "tensor"
    )


def blocks(w: Writer) -> None:
    """Computations on a multiple that may be large, with ops between them that only move data."""
    if w.depth:
        return
    step = w.one_of(2, 3, 4, 8, 16, 24, 64)
    count = binary(w, "remui", like(w, INDEX), constant(w, INDEX, 3))
    rows = times(w, Size(count.name, 0, 2), step)
    rows = plus(w, rows, w.one_of(0, step, step))
    value = w.keep(generated(w, Kind(w.element(), (rows, *w.one_of((), (), (2,))))))
    for _ in range(w.between(1, 2)):
        value = _moved(w, combine(w, value, like(w, value.kind)), step)
        if volume(value.kind.axes) > 1000:
            break
    combine(w, value, value)
    w.one_of(structured.generic, structured.elementwise, structured.rearrangement)(w)


SCALARS = (undone, logic, through_floats, digits, exact_math)
SHAPES = (unranked, listed_shape, pinned, pinned, regrouped, transposed_twice)
BLOCKS = (blocks,)
