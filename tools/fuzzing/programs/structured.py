"""Recipes for loop nests: generics with odd maps, and named ops."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from fuzzing.programs.scalars import binary, combine, compare
from fuzzing.programs.sources import (
    any_shaped,
    constant,
    convert,
    empty,
    filled,
    like,
    new_buffer,
    new_shape,
    plus,
    times,
)
from fuzzing.programs.writer import (
    BOOL,
    INDEX,
    LARGEST_VOLUME,
    Extent,
    Kind,
    Recipe,
    Shape,
    Size,
    Val,
    Writer,
    least,
    listed,
    typed,
    volume,
)

# Each is an einsum, and every letter is one loop.
_CONTRACTIONS = {
    "matmul": "mk,kn,mn",
    "batch_matmul": "bmk,bkn,bmn",
    "batch_reduce_matmul": "bmk,bkn,mn",
    "matvec": "mk,k,m",
    "vecmat": "k,kn,n",
    "batch_matvec": "bmk,bk,bm",
    "dot": "k,k,",
    "mmt4d": "mkac,nkbc,mnab",
    "contract": "km,nk,nm",
}
# `x` is the axis over which the window `k` slides to give `w`.
_WINDOWS = {
    "conv_1d_nwc_wcf": "nxc,kcf,nwf",
    "conv_1d_ncw_fcw": "ncx,fck,nfw",
    "depthwise_conv_1d_nwc_wc": "nxc,kc,nwc",
    "pooling_nwc_sum": "nxc,k,nwc",
    "pooling_ncw_max": "ncx,k,ncw",
}


def _map(rank: int, results: Iterable[str]) -> str:
    return f"affine_map<({listed(f'd{n}' for n in range(rank))}) -> ({listed(results)})>"


def einsum_maps(layouts: Sequence[str], letters: str) -> str:
    return listed(_map(len(letters), [f"d{letters.index(x)}" for x in each]) for each in layouts)


def _destination(w: Writer, kind: Kind, is_read: bool) -> Val:
    """A buffer is always new, since one that overlaps an input makes the order of steps matter."""
    if kind.container == "memref":
        return new_buffer(w, kind)
    if not is_read and w.chance(0.7):
        return empty(w, kind)
    return like(w, kind) if w.chance(0.5) else filled(w, kind)


def named_op(
    w: Writer, head: str, inputs: Sequence[Val], out: Val, tail: str | None = None
) -> None:
    text = f"linalg.{head} ins({typed(inputs)}) outs({typed([out])})"
    if out.kind.container == "memref":
        w.line(f"{text} {tail or ''}")
    else:
        w.op(f"{text} {f'-> {out.kind}' if tail is None else tail}", out.kind)


def _odd_subscript(w: Writer, loops: Shape) -> tuple[str, Extent]:
    """An expression of the loops, and a size that holds all its values."""
    a, b = (w.random.randrange(len(loops)) for _ in "ab")
    extent, step = loops[a], w.between(2, 3)
    match w.between(0, 6):
        case 0:
            return f"d{a} + d{b}", plus(w, extent, loops[b])
        case 1:
            return f"d{a} * {step}", times(w, extent, step)
        case 2:
            return f"d{a} + {step}", plus(w, extent, step)
        case 3:
            return f"d{a} floordiv {step}", extent
        case 4:
            return f"d{a} mod {step}", step
        case 5 if isinstance(extent, int) and extent:
            return f"{extent - 1} - d{a}", extent
    return str(step - 2), step


def reducer(w: Writer, kind: Kind) -> str:
    if kind.is_float:
        return w.one_of("addf", "addf", "maximumf")
    return w.one_of("addi", "addi", "muli", "xori", "maxsi", "minui")


def generic(w: Writer, container: str = "tensor") -> None:
    first = any_shaped(w, container)
    kind, scalar = first.kind, Kind(first.kind.element)
    room = LARGEST_VOLUME // max(volume(kind.axes), 1)
    extents = (*kind.axes, *new_shape(w, w.one_of(0, 0, 1), room))
    order = w.shuffled(range(len(extents))) if w.chance(0.4) else [*range(len(extents))]
    loops = tuple(extents[n] for n in order)
    own = [order.index(axis) for axis in range(len(kind.axes))]
    reduced = [loop for loop in own if w.chance(0.25)]
    inputs, maps = [first], [[f"d{loop}" for loop in own]]
    for _ in range(w.one_of(0, 1, 1, 2)):
        axes = [(f"d{n}", extent) for n, extent in enumerate(loops) if w.chance(0.7)]
        if w.chance(0.35):
            loop = w.random.randrange(len(loops))
            axes = [*axes[:1], w.one_of(_odd_subscript(w, loops), (f"d{loop}", loops[loop]))]
        axes = w.shuffled(axes) if w.chance(0.3) else axes
        inputs.append(like(w, kind.shaped(extent for _, extent in axes)))
        maps.append([subscript for subscript, _ in axes])
    outs, reads_out = [], bool(reduced) or w.chance(0.2)
    for _ in range(w.one_of(1, 1, 1, 2)):
        kept = [loop for loop in range(len(loops)) if loop not in reduced]
        kept = w.shuffled(kept) if w.chance(0.3) else kept
        outs.append(_destination(w, kind.shaped(loops[loop] for loop in kept), reads_out))
        maps.append([f"d{loop}" for loop in kept])
    iterators = listed('"reduction"' if n in reduced else '"parallel"' for n in range(len(loops)))
    traits = f"indexing_maps = [{listed(_map(len(loops), each) for each in maps)}]"
    head = f"linalg.generic {{{traits}, iterator_types = [{iterators}]}}"
    kinds = [out.kind for out in outs if container == "tensor"]
    results = w.results(f"{head} ins({typed(inputs)}) outs({typed(outs)}) {{", kinds)
    elements, olds = w.fresh(scalar for _ in inputs), w.fresh(scalar for _ in outs)
    w.label([*elements, *olds])
    with w.scope(elements, f"}} -> ({listed(kinds)})" if kinds else "}"):
        value = elements[0]
        if w.chance(0.35):
            counter = w.temporary(f"linalg.index {w.random.randrange(len(loops))} : index", INDEX)
            if w.chance(0.4):
                name = w.one_of("remui", "divui", "minsi")
                counter = binary(w, name, counter, constant(w, INDEX, w.between(2, 8)))
            elements.append(convert(w, counter, scalar.element))
        for other in elements[1:] or [like(w, scalar)]:
            value = combine(w, value, other)
        news = [binary(w, reducer(w, kind), old, value) if reads_out else value for old in olds]
        w.line(f"linalg.yield {typed(news)}")
    w.values += results


def _operands(w: Writer, first: Val, layouts: list[str], known: dict[str, Extent]) -> list[Kind]:
    """The kinds that the layouts give, with a small extent for each letter that has none yet."""
    missing = sorted({*"".join(layouts)} - known.keys())
    room = LARGEST_VOLUME // max(volume(known.values()), 1)
    known |= zip(missing, new_shape(w, len(missing), room), strict=True)
    return [first.kind.shaped(known[letter] for letter in layout) for layout in layouts]


def contraction(w: Writer, container: str = "tensor") -> None:
    first = any_shaped(w, container)
    rank = len(first.kind.axes)
    fitting = [name for name, spec in _CONTRACTIONS.items() if spec.index(",") == rank]
    if first.kind.element in ("i1", "index") or not fitting:
        return
    name = w.one_of(*fitting)
    layouts = _CONTRACTIONS[name].split(",")
    known = dict(zip(layouts[0], first.kind.axes, strict=True))
    _, other, out = _operands(w, first, layouts, known)
    head = (
        f"contract indexing_maps = [{einsum_maps(layouts, 'mnk')}]" if name == "contract" else name
    )
    named_op(w, head, [first, like(w, other, 0.6)], _destination(w, out, True))


def convolution(w: Writer) -> None:
    first, name = any_shaped(w), w.one_of(*_WINDOWS)
    stride, dilation, window = w.between(1, 2), w.between(1, 2), w.between(1, 3)
    width = first.kind.axes[0]
    if first.kind.element in ("i1", "index") or not least(width) or volume([width]) > 24:
        return
    known = {"w": width, "k": window}
    known["x"] = plus(w, times(w, width, stride), (window - 1) * dilation + 1 - stride)
    known["n"], known["c"], known["f"] = new_shape(w, 3, 12)
    image, kernel, out = _operands(w, first, _WINDOWS[name].split(","), known)
    steps = f"strides = dense<{stride}> : tensor<1xi64>, dilations = dense<{dilation}>"
    inputs = [like(w, image), like(w, kernel)]
    named_op(w, f"{name} {{{steps} : tensor<1xi64>}}", inputs, _destination(w, out, True))


def elementwise(w: Writer) -> None:
    first = any_shaped(w)
    kind = first.kind
    if kind.element in ("i1", "index"):
        return
    out = _destination(w, kind, False)
    if w.chance(0.3):
        name = w.one_of("copy", "negf", "abs", "floor") if kind.is_float else "copy"
        named_op(w, name, [first], out)
    elif w.chance(0.2):
        named_op(w, f"map {{ arith.{reducer(w, kind)} }}", [first, like(w, kind)], out, "")
    else:
        name = w.one_of(
            "add", "sub", "mul", "max", "elementwise kind=#linalg.elementwise_kind<sub>"
        )
        named_op(w, name, [first, like(w, kind)], out)


def rearrangement(w: Writer) -> None:
    first = any_shaped(w)
    kind, shape = first.kind, first.kind.axes
    axis = w.random.randrange(len(shape))
    match w.between(0, 3):
        case 0:
            order = w.shuffled(range(len(shape)))
            out = _destination(w, kind.shaped(shape[n] for n in order), False)
            named_op(w, "transpose", [first], out, f"permutation = {order}")
        case 1 if len(shape) < 4:
            added = new_shape(w, 1, LARGEST_VOLUME // max(volume(shape), 1))
            out = _destination(w, kind.shaped((*shape[:axis], *added, *shape[axis:])), False)
            named_op(w, "broadcast", [first], out, f"dimensions = [{axis}]")
        case 2:
            out = _destination(w, kind.shaped((*shape[:axis], *shape[axis + 1 :])), True)
            head = f"reduce {{ arith.{reducer(w, kind)} }}"
            named_op(w, head, [first], out, f"dimensions = [{axis}]")
        case _:
            named_op(w, "fill", [like(w, Kind(kind.element))], _destination(w, kind, False))


def packing(w: Writer) -> None:
    source = any_shaped(w)
    kind, tile = source.kind, w.between(1, 4)
    shape = [*kind.axes]
    extent = shape[axis := w.random.randrange(len(shape))]
    if isinstance(extent, Size):
        text = f"arith.ceildivui {extent}, {w.index(tile)} : index"
        shape[axis] = w.size_op(text, -(-extent.least // tile), -(-extent.most // tile))
    else:
        shape[axis] = -(-extent // tile)
    order = w.shuffled(range(len(shape)))
    packed = kind.shaped((*[shape[n] for n in order], tile))
    layout = f"outer_dims_perm = {order} inner_dims_pos = [{axis}] inner_tiles = [{tile}]"
    filler = f"padding_value({typed([like(w, Kind(kind.element))])})"
    if tile == 1 or (isinstance(extent, int) and extent % tile == 0):
        filler = w.one_of(filler, "")
    text = f"linalg.pack {source} {filler} {layout} into {empty(w, packed)} : {kind} -> {packed}"
    w.op(text, packed)
    if w.chance(0.6):
        text = f"{like(w, packed)} {layout} into {empty(w, kind)} : {packed} -> {kind}"
        w.op(f"linalg.unpack {text}", kind)


def scattering_generic(w: Writer) -> None:
    """Its output is written through an odd subscript, and its body has a branch."""
    source = any_shaped(w)
    loops, scalar = source.kind.axes, Kind(source.kind.element)
    if scalar.is_float or scalar == BOOL:
        return  # The order in which several iterations add to one element must not matter.
    subscript, extent = _odd_subscript(w, loops)
    out = like(w, source.kind.shaped([extent]))
    maps = listed(
        _map(len(loops), each) for each in ([f"d{n}" for n in range(len(loops))], [subscript])
    )
    iterators = listed(['"reduction"'] * len(loops))
    head = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}"
    [result] = w.results(f"{head} ins({typed([source])}) outs({typed([out])}) {{", [out.kind])
    element, old = w.fresh([scalar, scalar])
    w.label([element, old])
    with w.scope([element], f"}} -> {out.kind}"):
        counter = w.temporary(f"linalg.index {w.random.randrange(len(loops))} : index", INDEX)
        holds = compare(w, counter, Val(w.index(w.one_of(*loops, 2)), INDEX))
        [chosen] = w.results(f"scf.if {holds} -> ({scalar}) {{", [scalar])
        for closer in ("} else {", "}"):
            with w.scope(closer=closer):
                w.line(f"scf.yield {typed([combine(w, element, like(w, scalar))])}")
        w.line(f"linalg.yield {typed([binary(w, 'addi', old, chosen)])}")
    w.keep(result)


def in_place(w: Writer) -> None:
    buffer = any_shaped(w, "memref")
    if buffer.kind.element not in ("i1", "index"):
        named_op(
            w,
            w.one_of("add", "mul"),
            [buffer, w.one_of(buffer, new_buffer(w, buffer.kind))],
            buffer,
        )


GENERICS = (*[generic] * 4, scattering_generic)
NAMED = (
    *[contraction, elementwise, rearrangement] * 3,
    convolution,
    packing,
)
ON_BUFFERS: tuple[Recipe, ...] = (
    partial(generic, container="memref"),
    partial(contraction, container="memref"),
    in_place,
)
