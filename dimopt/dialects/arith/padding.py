"""How elementwise ops are padded. Only a division can fail in a tail."""

from __future__ import annotations

from dimopt.dialects.arith.base import Division, Elementwise
from dimopt.interfaces.padding import Boundary, Layouts, Padded, Padder
from dimopt.ir import PADDING, TensorType, Value, element_type
from dimopt.rewrite import constant_attribute


@PADDING.model(Elementwise)
def elementwise(op: Elementwise, padder: Padder) -> None:
    if not isinstance(op.results[0].type, TensorType):
        _on_scalars(op, padder)
        return
    tensors = [value for value in op.operands if isinstance(value.type, TensorType)]
    shape = padder.shape(op.results[0])
    if any(padder.shape(value) != shape for value in tensors):
        raise Boundary("the sizes of its operands are not known to be equal")
    by_axis = zip(shape, *map(padder.layouts, tensors), strict=True)
    layouts: Layouts = tuple(
        next(filter(None, had), None) or padder.prefix(size) for size, *had in by_axis
    )
    operands: list[Value] = [
        padder.padded(value, layouts).value if value in tensors else padder.real(value)
        for value in op.operands
    ]
    if isinstance(op, Division) and op.may_trap():
        growing = [axis for axis, size in enumerate(shape) if padder.grows(size)]
        one = constant_attribute(1, element_type(op.rhs.type))
        operands[1] = padder.masked(padder.padded(op.rhs, layouts), growing, one).value
    like = operands[op.operands.index(tensors[0])].type
    assert isinstance(like, TensorType)
    types = [like.with_element(element_type(type_)) for type_ in op.result_types]
    twin = padder.b.insert(type(op)(operands, types, dict(op.attributes)))
    for old, new in zip(op.results, twin.results, strict=True):
        padder.define(old, Padded(new, layouts))


def _on_scalars(op: Elementwise, padder: Padder) -> None:
    if isinstance(op, Division) and op.may_trap():
        operands = [padder.real(op.lhs), padder.guard(op.rhs, 1)]
        if operands[1] is padder.real(op.rhs) and op.name.endswith("si"):
            operands[0] = padder.guard(op.lhs, 0)  # The least integer over -1 would overflow.
        twin = padder.b.insert(type(op)(operands, op.result_types, dict(op.attributes)))
        padder.define(op.result, twin.results[0])
    else:
        padder.keep(op)
