"""Finds or makes a value of a wanted kind, and sizes with something to be known about them."""

from __future__ import annotations

from collections.abc import Callable

from fuzzing.programs.writer import (
    BOOL,
    INDEX,
    LARGEST_SIZE,
    LARGEST_VOLUME,
    WIDTHS,
    Extent,
    Kind,
    Shape,
    Size,
    Val,
    Writer,
    dynamic_sizes,
    least,
    listed,
    most,
    volume,
)

_NOT_FINITE = {
    "f16": ("0x7C00", "0xFC00", "0x7E00"),
    "f32": ("0x7F800000", "0xFF800000", "0x7FC00000"),
    "f64": ("0x7FF0000000000000", "0xFFF0000000000000", "0x7FF8000000000000"),
}


def wrapped(number: int, element: str) -> int:
    half = 1 << WIDTHS[element] - 1
    return (number + half) % (2 * half) - half


def integer(w: Writer, element: str) -> int:
    """Small, or near a power of two, or near the wrap."""
    width = WIDTHS[element]
    if w.chance(0.65):
        return wrapped(w.one_of(0, 1, 1, -1, 2, 2, 3, 4, 6, 8, 12, 16, -2, -3, 100), element)
    power = w.one_of(width - 1, width - 1, width // 2, w.between(0, width))
    return wrapped((1 << power) + w.between(-2, 2), element)


def literal(w: Writer, element: str) -> str:
    if element == "i1":
        return w.one_of("true", "false")
    if element in WIDTHS:
        return str(integer(w, element))
    if w.chance(0.03):
        return w.one_of(*_NOT_FINITE[element])
    return w.one_of("0.0", "-0.0", "1.0", "1.0", "-1.0", "2.0", "0.5", "3.0", "-4.0")


def constant(w: Writer, kind: Kind, value: object = None) -> Val:
    text = literal(w, kind.element) if value is None else str(value)
    if kind.element == "i1":
        text = "false" if text in ("0", "false") else "true"
    if kind.shape is None:
        return w.temporary(f"arith.constant {text}{'' if kind == BOOL else f' : {kind}'}", kind)
    if sizes := dynamic_sizes(kind.shape):
        scalar = constant(w, Kind(kind.element), text)
        return w.temporary(f"tensor.splat {scalar}[{sizes}] : {kind}", kind)
    if value is None and 0 < volume(kind.shape) <= 12 and w.chance(0.6):
        text = _nested_literal(w, kind.element, kind.shape)
    return w.temporary(f"arith.constant dense<{text}> : {kind}", kind)


def _nested_literal(w: Writer, element: str, shape: Shape) -> str:
    if not shape:
        return literal(w, element)
    return f"[{listed(_nested_literal(w, element, shape[1:]) for _ in range(most(shape[0])))}]"


def convert(w: Writer, value: Val, element: str) -> Val:
    """Between integer types, or from an integer to a float."""
    source, kind = value.kind.element, value.kind.of(element)
    if source == element:
        return value
    if kind.is_float:
        if source == "index":
            value = convert(w, value, "i8")
        name = w.one_of("sitofp", "uitofp")
    elif "index" in (source, element):
        name = w.one_of("index_cast", "index_castui")
    else:
        name = "trunci" if WIDTHS[element] < WIDTHS[source] else w.one_of("extsi", "extui")
    return w.op(f"arith.{name} {value} : {value.kind} to {kind}", kind)


def like(w: Writer, kind: Kind, reuse: float = 0.85) -> Val:
    if (found := [value for value in w.values if value.kind == kind]) and w.chance(reuse):
        return w.recent(found)
    if kind.shape is None:
        return _new_scalar(w, kind)
    return _new_tensor(w, kind) if kind.container == "tensor" else new_buffer(w, kind)


def any_value(w: Writer, suits: Callable[[Kind], bool], otherwise: Kind) -> Val:
    found = [value for value in w.values if suits(value.kind)]
    return w.recent(found) if found and w.chance(0.92) else like(w, otherwise, 0)


def any_scalar(w: Writer) -> Val:
    return any_value(w, lambda kind: kind.shape is None, Kind(w.element()))


def any_shaped(w: Writer, container: str = "tensor") -> Val:
    """It has at least one axis."""
    found = [
        value
        for value in w.values
        if value.kind.shape
        and value.kind.container == container
        and volume(value.kind.shape) <= LARGEST_VOLUME
        and 0 not in value.kind.shape  # mlir-opt refuses even an empty slice of such an axis.
    ]
    if found and w.chance(0.92):
        return w.recent(found)
    if container == "tensor" and w.has_free_arguments and w.chance(0.4):
        return _argument_of_unknown_size(w)
    return like(w, Kind(w.element(), new_shape(w, w.one_of(1, 2, 2, 3)), container), 0)


def _new_scalar(w: Writer, kind: Kind) -> Val:
    if w.chance(w.program.constancy):
        return constant(w, kind)
    if w.has_free_arguments and w.chance(0.8):
        return w.argument(kind)
    if w.sizes and w.chance(0.6):
        return convert(w, Val(w.recent(w.sizes).name, INDEX), kind.element)
    return constant(w, kind)


def _new_tensor(w: Writer, kind: Kind) -> Val:
    sizes = dynamic_sizes(kind.axes)
    if w.chance(w.program.constancy / 2 + 0.08):
        return w.keep(constant(w, kind))
    if w.chance(0.1):
        return filled(w, kind)
    if not w.has_free_arguments or not volume(kind.axes) or w.chance(0.2):
        return generated(w, kind)
    if not sizes:
        return w.argument(kind)
    whole = w.argument(kind.shaped(map(most, kind.axes)))
    w.values.pop()
    zeros, ones = listed(0 for _ in kind.axes), listed(1 for _ in kind.axes)
    window = f"[{zeros}] [{listed(kind.axes)}] [{ones}]"
    return w.op(f"tensor.extract_slice {whole}{window} : {whole.kind} to {kind}", kind)


def hashed(w: Writer, positions: list[Val], element: str) -> Val:
    """A small number that tells neighbouring positions apart."""
    terms = " + ".join(f"d{n} * {w.one_of(1, 2, 3, 5)}" for n in range(len(positions))) or "3"
    dims = listed(f"d{n}" for n in range(len(positions)))
    mixed = f"affine.apply affine_map<({dims}) -> (({terms}) mod 7 + 1)>({listed(positions)})"
    return convert(w, w.temporary(mixed, INDEX), element)


def generated(w: Writer, kind: Kind) -> Val:
    [result] = w.results(f"tensor.generate {dynamic_sizes(kind.axes)} {{", [kind])
    w.label(positions := w.fresh(INDEX for _ in kind.axes))
    with w.scope(closer=f"}} : {kind}"):
        w.line(f"tensor.yield {hashed(w, positions, kind.element)} : {kind.element}")
    return w.keep(result)


def empty(w: Writer, kind: Kind) -> Val:
    name = "tensor.empty" if kind.container == "tensor" else "memref.alloc"
    return w.temporary(f"{name}({dynamic_sizes(kind.axes)}) : {kind}", kind)


def filled(w: Writer, kind: Kind) -> Val:
    scalar = like(w, Kind(kind.element), 0.5)
    operands = f"ins({scalar} : {scalar.kind}) outs({empty(w, kind)} : {kind})"
    return w.op(f"linalg.fill {operands} -> {kind}", kind)


def new_buffer(w: Writer, kind: Kind) -> Val:
    if w.has_free_arguments and not dynamic_sizes(kind.axes) and w.chance(0.5):
        return w.argument(kind)
    buffer, scalar = empty(w, kind), like(w, Kind(kind.element))
    w.line(f"linalg.fill ins({scalar} : {scalar.kind}) outs({buffer} : {kind})")
    return w.keep(buffer)


def _argument_of_unknown_size(w: Writer) -> Val:
    shape: list[Extent] = [w.between(1, 4) for _ in range(w.one_of(1, 2, 2, 3))]
    axis = w.random.randrange(len(shape))
    shape[axis] = Size("", 0, 0)
    argument = w.argument(Kind(w.element(), tuple(shape)))
    w.values.pop()
    size = w.temporary(f"tensor.dim {argument}, {w.index(axis)} : {argument.kind}", INDEX)
    shape[axis] = _promised(w, size, *_multiples(w))
    return w.keep(Val(argument.name, argument.kind.shaped(shape)))


def _multiples(w: Writer) -> tuple[int, int, int]:
    divisor = w.one_of(1, 2, 2, 3, 4, 4, 6)
    return divisor * w.one_of(0, 1, 1, 1, 1, 2), divisor * w.between(2, 12 // divisor), divisor


def _promised(w: Writer, value: Val, low: int, high: int, divisor: int) -> Size:
    if w.is_iree:
        row = f"<umin = {low}, umax = {high}, udiv = {divisor}>"
        if w.chance(0.2):
            row = f"[{row}, <umin = {high}, umax = {high}, udiv = {high}>]"
        return w.size_op(f"util.assume.int {value}{row} : index", low, high)
    rest = w.temporary(f"arith.remui {value}, {w.index(divisor)} : index", INDEX)
    for predicate, left, right in (("eq", rest, 0), ("sge", value, low), ("sle", value, high)):
        holds = w.temporary(f"arith.cmpi {predicate}, {left}, {w.index(right)} : index", BOOL)
        w.line(f'cf.assert {holds}, "size"')
    return w.keep_size(value.name, low, high)


def new_size(w: Writer) -> Size:
    low, high, divisor = _multiples(w)
    if w.chance(w.program.constancy):
        number = w.one_of(high, high, low, 1)
        return w.size_op(f"arith.constant {number} : index", number, number)
    if w.has_free_arguments and w.is_iree and w.chance(0.7):
        return _promised(w, w.argument(INDEX), low, high, divisor)
    size = like(w, INDEX, 0.3)
    for name, number in (("remui", (high - low) // divisor + 1), ("muli", divisor), ("addi", low)):
        size = w.temporary(f"arith.{name} {size}, {w.index(number)} : index", INDEX)
    if w.is_iree and w.chance(0.5):
        return _promised(w, size, low, high, divisor)
    return w.keep_size(w.keep(size).name, low, high)


def any_size(w: Writer) -> Size:
    found = [size for size in w.sizes if size.most <= LARGEST_SIZE]
    return w.recent(found) if found and w.chance(0.8) else new_size(w)


def new_shape(w: Writer, rank: int, room: int = LARGEST_VOLUME // 3) -> Shape:
    shape: list[Extent] = []
    for _ in range(rank):
        extent = any_size(w) if w.chance(0.55) else w.one_of(1, 2, 2, 3, 3, 4, 5, 6, 7)
        shape.append(extent if volume([*shape, extent]) <= room else w.between(1, 2))
    return tuple(w.shuffled(shape))


def plus(w: Writer, left: Extent, right: Extent) -> Extent:
    if isinstance(left, int) and isinstance(right, int):
        return left + right
    if right == 0:
        return left
    text = f"arith.addi {w.index(left)}, {w.index(right)} : index"
    return w.size_op(text, least(left) + least(right), most(left) + most(right))


def times(w: Writer, left: Extent, right: Extent) -> Extent:
    if isinstance(left, int) and isinstance(right, int):
        return left * right
    if right == 1:
        return left
    text = f"arith.muli {w.index(left)}, {w.index(right)} : index"
    return w.size_op(text, least(left) * least(right), most(left) * most(right))


def size_of(w: Writer, value: Val, axis: int, low: int, high: int) -> Size:
    text = f"{value.kind.container}.dim {value}, {w.index(axis)} : {value.kind}"
    return w.size_op(text, low, high)


def measured(w: Writer, value: Val) -> Val:
    """Keeps a value whose dynamic sizes have bounds but no names yet."""
    shape = [
        size_of(w, value, axis, *each[1:]) if isinstance(each, Size) and not each.name else each
        for axis, each in enumerate(value.kind.axes)
    ]
    return w.keep(Val(value.name, value.kind.shaped(shape)))


def positions_in(w: Writer, shape: Shape) -> str | None:
    """The subscripts of an element, if there is sure to be one."""
    if not all(map(least, shape)):
        return None
    return listed(
        w.temporary(f"arith.remui {like(w, INDEX)}, {w.index(extent)} : index", INDEX)
        if w.chance(0.4)
        else w.index(w.random.randrange(least(extent)))
        for extent in shape
    )
