"""The printing functions of `mlir-runner`'s libraries, which programs declare and call."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

from dimopt.dialects.tensor.ops import CastOp, ExtractSliceOp
from dimopt.interp import Buffer, CannotRunError, Frame
from dimopt.interp.layouts import layout_of, packed_strides
from dimopt.interp.transcript import number_format
from dimopt.ir import (
    BF16,
    F16,
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    INDEX,
    ComplexType,
    ContainerType,
    Type,
    Value,
    constant_of,
    element_type,
)

Printer = Callable[[Frame, Sequence[Value]], None]

_ELEMENTS: dict[str, Type] = {
    "I8": I8, "I16": I16, "I32": I32, "I64": I64, "Ind": INDEX, "F16": F16, "BF16": BF16,
    "F32": F32, "F64": F64, "C32": ComplexType(F32), "C64": ComplexType(F64),
}  # fmt: skip
_PUNCTUATION = {"printOpen": "( ", "printClose": " )", "printComma": ", ", "printNewline": "\n"}
_SCALARS: dict[str, Type] = {"printF32": F32, "printF64": F64, "printI64": I64, "printU64": INDEX}


@cache
def printer_named(name: str) -> Printer | None:
    """What a call of the library's function `name` does, if it is one that prints."""
    name = name.removeprefix("_mlir_ciface_")
    if name in _PUNCTUATION:
        return lambda frame, arguments: frame.machine.transcript.write(_PUNCTUATION[name])
    if name in _SCALARS:
        return partial(_print_scalar, _SCALARS[name])
    match = re.fullmatch(rf"printMemref(Shape|\dd)?({'|'.join(_ELEMENTS)})", name)
    return match and partial(_print_memref, _ELEMENTS[match[2]], match[1] or "")


def _only_argument(arguments: Sequence[Value], element: Type, is_container: bool) -> Value:
    """To the library, `index` and `i64` are the same."""
    fitting = (I64, INDEX) if element in (I64, INDEX) else (element,)
    if len(arguments) == 1:
        type_ = arguments[0].type
        if element_type(type_) in fitting and isinstance(type_, ContainerType) == is_container:
            return arguments[0]
    wanted = f"a memref or a tensor of '{element}'" if is_container else f"an '{element}'"
    raise CannotRunError(f"cannot be run: mlir-runner's function of that name takes {wanted}")


def _print_scalar(element: Type, frame: Frame, arguments: Sequence[Value]) -> None:
    value = frame.tensor(_only_argument(arguments, element, is_container=False))
    frame.machine.transcript.write_numbers("{}", value, number_format(element))


def _print_memref(element: Type, variant: str, frame: Frame, arguments: Sequence[Value]) -> None:
    source = _only_argument(arguments, element, is_container=True)
    transcript, contents = frame.machine.transcript, frame.tensor(source)
    offset, strides = _layout(frame, source, contents.shape)
    transcript.write("Memref " if variant.endswith("d") else "Unranked Memref ")
    transcript.write(f"base@ = 0x0 rank = {len(contents.shape)}")
    transcript.write_incidental(f" offset = {offset}")
    transcript.write(f" sizes = {[*contents.shape]}")
    transcript.write_incidental(f" strides = {[*strides]}")
    if variant != "Shape":
        frame.budget.spend(contents.data.size)
        transcript.write(" data = \n")
        format_number = _as_character if element is I8 else number_format(element)
        transcript.write_numbers(_data_template(contents.shape), contents, format_number)
    transcript.write("\n")


def _as_character(number: int) -> str:
    """C++ prints an `int8_t` as the byte that it is."""
    return bytes([int(number) & 0xFF]).decode(errors="backslashreplace")


def _data_template(shape: Sequence[int]) -> str:
    """`[[{},   {}], \\n [{},   {}]]`"""
    if not all(shape):
        return "[]"
    template = "{}"
    for depth, size in reversed([*enumerate(shape or [1], 1)]):
        separator = (", \n" if depth < len(shape) else ", ") + " " * depth
        template = f"[{separator.join([template] * size)}]"
    return template


def _layout(frame: Frame, value: Value, shape: Sequence[int]) -> tuple[int, Sequence[int]]:
    """The offset and strides of a memref, or those that bufferization would give a tensor."""
    if isinstance(buffer := frame.values.get(value), Buffer):
        return layout_of(buffer)[1:]
    op = value.op
    while isinstance(op, CastOp):
        op = op.operands[0].op
    # A slice of a constant is copied, because the callee might write to it.
    if not isinstance(op, ExtractSliceOp) or constant_of(op.source) or op.source.type.dynamic_axes:
        return 0, packed_strides(shape)
    start, outer = _layout(frame, op.source, op.source.type.static_shape or ())
    offsets, steps = frame.integers(op.mixed_offsets), frame.integers(op.mixed_strides)
    start += sum(offset * stride for offset, stride in zip(offsets, outer, strict=True))
    return start, [outer[axis] * steps[axis] for axis in op.kept_axes]
