"""Recipes that slice, pad, join and reshape tensors, and their counterparts on buffers."""

from __future__ import annotations

from functools import partial, reduce
from typing import NamedTuple

from fuzzing.programs.scalars import affine_expression, combine
from fuzzing.programs.sources import (
    any_scalar,
    any_shaped,
    any_size,
    empty,
    hashed,
    like,
    measured,
    new_buffer,
    new_shape,
    plus,
    positions_in,
    size_of,
    times,
)
from fuzzing.programs.writer import (
    INDEX,
    Extent,
    Kind,
    Recipe,
    Shape,
    Size,
    Val,
    Writer,
    dynamic_sizes,
    least,
    listed,
    most,
    types,
    volume,
)


class Window(NamedTuple):
    offsets: Shape
    sizes: Shape
    strides: Shape

    def __str__(self) -> str:
        return " ".join(f"[{listed(entries)}]" for entries in self)


def _disguised(w: Writer, number: int) -> Extent:
    return Size(w.index(number), number, number) if w.chance(0.15) else number


def _cut(w: Writer, extent: Extent) -> tuple[Extent, Extent, Extent]:
    if w.chance(0.45):
        return _disguised(w, 0), extent, 1
    if isinstance(extent, Size) and w.chance(0.7):
        if w.chance(0.5):
            skipped = w.between(0, extent.least)
            return w.one_of(0, skipped), plus(w, extent, -skipped), 1
        text = f"arith.divui {extent}, {w.index(2)} : index"
        half = w.size_op(text, extent.least // 2, extent.most // 2)
        return (0, half, 2) if w.one_of(True, False) else (half, half, 1)
    if not least(extent):
        return 0, extent, 1
    offset, stride = w.random.randrange(least(extent)), w.one_of(1, 1, 2, 3)
    size = w.between(1, (least(extent) - offset - 1) // stride + 1)
    return _disguised(w, offset), _disguised(w, size), _disguised(w, stride)


def window_in(w: Writer, shape: Shape) -> Window:
    return Window(*zip(*[_cut(w, extent) for extent in shape], strict=True))


def _reduced(w: Writer, kind: Kind, window: Window) -> Kind:
    return kind.shaped(size for size in window.sizes if size != 1 or w.chance(0.6))


def slices(w: Writer) -> None:
    whole = any_shaped(w)
    window = window_in(w, whole.kind.axes)
    kind = _reduced(w, whole.kind, window)
    for _ in range(w.one_of(1, 1, 2, 3)):
        if w.chance(0.55):
            w.op(f"tensor.extract_slice {whole}{window} : {whole.kind} to {kind}", kind)
        else:
            text = f"{like(w, kind)} into {whole}{window} : {kind} into {whole.kind}"
            whole = w.op(f"tensor.insert_slice {text}", whole.kind)


def pad(w: Writer) -> None:
    source = any_shaped(w)
    kind, scalar = source.kind, like(w, Kind(source.kind.element))
    low, high = ([_disguised(w, w.one_of(0, 0, 0, 1, 2, 4)) for _ in kind.axes] for _ in "lh")
    padded = kind.shaped(
        reduce(partial(plus, w), parts) for parts in zip(kind.axes, low, high, strict=True)
    )
    text = f"tensor.pad {source} low[{listed(low)}] high[{listed(high)}] {{"
    [result] = w.results(text, [padded])
    w.label(positions := w.fresh(INDEX for _ in kind.axes))
    with w.scope(closer=f"}} : {kind} to {padded}"):
        filler = hashed(w, positions, kind.element) if w.chance(0.25) else scalar
        w.line(f"tensor.yield {filler} : {kind.element}")
    w.keep(result)


def _with_axis(kind: Kind, axis: int, *extents: Extent) -> Kind:
    return kind.shaped((*kind.axes[:axis], *extents, *kind.axes[axis + 1 :]))


def concat(w: Writer) -> None:
    parts = [any_shaped(w)]
    kind = parts[0].kind
    axis = w.random.randrange(len(kind.axes))
    for _ in range(w.one_of(0, 1, 1, 1, 2)):
        extent = w.one_of(kind.axes[axis], any_size(w), w.between(0, 4))
        parts.append(like(w, _with_axis(kind, axis, extent)))
    total = reduce(partial(plus, w), [part.kind.axes[axis] for part in parts])
    joined, parts = _with_axis(kind, axis, total), w.shuffled(parts)
    w.op(f"tensor.concat dim({axis}) {listed(parts)} : ({types(parts)}) -> {joined}", joined)


def _groups(rank: int, axis: int) -> list[list[int]]:
    """Joins `axis` and the next one, of `rank` in all."""
    return [[n, n + 1] if n == axis else [n] for n in range(rank) if n != axis + 1]


def collapse(w: Writer, container: str = "tensor") -> None:
    source = any_shaped(w, container)
    shape = source.kind.axes
    if len(shape) > 1:
        axis = w.random.randrange(len(shape) - 1)
        merged = times(w, *shape[axis : axis + 2])
        kind = source.kind.shaped((*shape[:axis], merged, *shape[axis + 2 :]))
        groups = _groups(len(shape), axis)
        w.op(f"{container}.collapse_shape {source} {groups} : {source.kind} into {kind}", kind)


def expand(w: Writer, container: str = "tensor") -> None:
    source = any_shaped(w, container)
    axis = w.random.randrange(len(source.kind.axes))
    extent = source.kind.axes[axis]
    if isinstance(extent, int):
        factor = w.one_of(1, *[n for n in range(2, 7) if extent % n == 0])
        parts: list[Extent] = [extent // factor, factor]
    elif w.chance(0.4):
        parts = [extent, 1]
    else:
        parts = [extent, w.extent_of(2, 3, any_size(w))]
        if volume(source.kind.axes) * most(parts[1]) > 600:
            return
        source = like(w, _with_axis(source.kind, axis, times(w, *parts)))
    kind = _with_axis(source.kind, axis, *w.shuffled(parts))
    if len(kind.axes) <= 4:
        text = f"{source} {_groups(len(kind.axes), axis)} output_shape [{listed(kind.axes)}]"
        w.op(f"{container}.expand_shape {text} : {source.kind} into {kind}", kind)


def reshape(w: Writer) -> None:
    source = any_shaped(w)
    kind = source.kind.shaped(w.shuffled(source.kind.axes))
    if w.is_iree and kind.element != "index" and w.chance(0.5):  # That one crashes iree-opt.
        before, after = (f"{each}{braced_sizes(each)}" for each in (source.kind, kind))
        w.op(f"flow.tensor.reshape {source} : {before} -> {after}", kind)
        return
    listing = Kind("index", (len(kind.axes),))
    sizes = f"tensor.from_elements {listed([*map(w.index, kind.axes)])} : {listing}"
    text = f"tensor.reshape {source}({w.temporary(sizes, listing)})"
    w.op(f"{text} : ({source.kind}, {listing}) -> {kind}", kind)


def braced_sizes(kind: Kind) -> str:
    return f"{{{sizes}}}" if (sizes := dynamic_sizes(kind.axes)) else ""


def cast(w: Writer, container: str = "tensor") -> None:
    _cast(w, any_shaped(w, container))


def _cast(w: Writer, source: Val) -> None:
    container = source.kind.container
    kind = source.kind.shaped(
        extent
        if w.chance(0.3) or least(extent) != most(extent)
        else w.extent_of(most(extent), Size("", most(extent), most(extent)))
        for extent in source.kind.axes
    )
    measured(w, w.temporary(f"{container}.cast {source} : {source.kind} to {kind}", kind))


def sharpened(w: Writer) -> None:
    """A cast straight after an op that it may be merged into."""
    w.one_of(slices, pad, concat, expand, collapse)(w)
    source = w.values[-1]
    if source.kind.shape and source.kind.container == "tensor":
        _cast(w, source)


def dim(w: Writer, container: str = "tensor") -> None:
    source = any_shaped(w, container)
    axis = w.random.randrange(len(source.kind.axes))
    size_of(w, source, axis, least(source.kind.axes[axis]), most(source.kind.axes[axis]))


def elements(w: Writer) -> None:
    source = any_shaped(w)
    kind, scalar = source.kind, Kind(source.kind.element)
    for _ in range(w.between(1, 2)):
        if (at := positions_in(w, kind.axes)) and w.chance(0.6):
            w.op(f"tensor.extract {source}[{at}] : {kind}", scalar)
        elif at:
            source = w.op(f"tensor.insert {like(w, scalar)} into {source}[{at}] : {kind}", kind)


def from_scalars(w: Writer) -> None:
    scalar = any_scalar(w)
    if w.chance(0.5):
        kind = scalar.kind.shaped(new_shape(w, w.between(1, 2)))
        sizes = dynamic_sizes(kind.axes)
        w.op(f"tensor.splat {scalar}{f'[{sizes}]' if sizes else ''} : {kind}", kind)
    else:
        kind = scalar.kind.shaped(w.one_of((2,), (3,), (2, 2), (1, 2)))
        items = [like(w, scalar.kind) for _ in range(volume(kind.axes))]
        w.op(f"tensor.from_elements {listed(items)} : {kind}", kind)


def tie(w: Writer) -> None:
    source = any_shaped(w)
    if w.is_iree and (sizes := braced_sizes(source.kind)) and w.chance(0.7):
        w.op(f"flow.tensor.tie_shape {source} : {source.kind}{sizes}", source.kind)
    elif w.is_iree:
        w.op(f"util.optimization_barrier {source} : {source.kind}", source.kind)


def access(w: Writer) -> None:
    buffer = any_shaped(w, "memref")
    kind, scalar = buffer.kind, Kind(buffer.kind.element)
    if at := positions_in(w, kind.axes):
        for _ in range(w.between(1, 3)):
            if w.chance(0.55):
                w.op(f"memref.load {buffer}[{at}] : {kind}", scalar)
            else:
                w.line(f"memref.store {like(w, scalar)}, {buffer}[{at}] : {kind}")


def affine_access(w: Writer) -> None:
    buffer = any_shaped(w, "memref")
    kind, counter = buffer.kind, w.name()
    if w.depth or not all(map(least, kind.axes)):
        return
    start, end = w.between(-3, 2), f"min affine_map<()[s0] -> (s0, 4)>()[{any_size(w)}]"
    w.line(f"affine.for {counter} = {start} to {end} step {w.between(1, 2)} {{")
    with w.scope():
        here, there = (
            listed(f"{affine_expression(w, [counter], 2)} mod {least(n)}" for n in kind.axes)
            for _ in range(2)
        )
        old = w.op(f"affine.load {buffer}[{here}] : {kind}", Kind(kind.element))
        w.line(f"affine.store {combine(w, old, like(w, old.kind))}, {buffer}[{there}] : {kind}")


def copy(w: Writer) -> None:
    source = any_shaped(w, "memref")
    target = w.one_of(new_buffer, empty)(w, source.kind)
    w.line(f"memref.copy {source}, {target} : {source.kind} to {target.kind}")
    w.keep(target)


def _product(*factors: Extent | None) -> int | None:
    static = [factor for factor in factors if isinstance(factor, int)]
    return volume(static) if 0 in static or len(static) == len(factors) else None


def subview(w: Writer) -> None:
    buffer = any_shaped(w, "memref")
    shape, element = buffer.kind.axes, buffer.kind.element
    window = window_in(w, shape)
    pitches = [_product(*shape[axis + 1 :]) for axis in range(len(shape))]
    strides = listed("?" if n is None else n for n in map(_product, pitches, window.strides))
    skips = [*map(_product, pitches, window.offsets)]
    offset = "?" if None in skips else sum(filter(None, skips))
    plain = buffer.kind.shaped(window.sizes)
    type_ = f"{str(plain)[:-1]}, strided<[{strides}], offset: {offset}>>"
    view = w.temporary(f"memref.subview {buffer}{window} : {buffer.kind} to {type_}", plain)
    if w.chance(0.5):
        w.line(f"linalg.fill ins({like(w, Kind(element))} : {element}) outs({view} : {type_})")
    else:
        w.line(f"memref.copy {view}, {w.keep(empty(w, plain))} : {type_} to {plain}")


MOVES = (slices, slices, pad, concat, elements, from_scalars, dim, tie)
RESHAPES = (collapse, collapse, expand, expand, reshape, cast, sharpened, sharpened, dim)
BUFFERS: tuple[Recipe, ...] = (
    *(access, access, access, affine_access, copy, subview),
    *(partial(recipe, container="memref") for recipe in (collapse, expand, cast, dim)),
)
