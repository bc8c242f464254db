"""A copy of a program that computes in f64, where the order of a sum all but ceases to matter."""

from __future__ import annotations

from typing import Any

from dimopt.check.program import Program, is_mutable
from dimopt.check.run.calls import Call
from dimopt.check.run.numerics import holds_floats, in_f64, with_data
from dimopt.check.run.runner import Runner
from dimopt.dialects.arith.casts import TruncFOp
from dimopt.dialects.iree_tensor_ext.types import DispatchTensorType
from dimopt.interp import Buffer, Frame, Signature, Tensor, dtype_of
from dimopt.interp.buffers import Layout
from dimopt.interp.dtypes import round_to
from dimopt.interp.layouts import layout_of, view_of
from dimopt.interp.plans import lanewise
from dimopt.ir import (
    EXECUTE,
    F64,
    PURE,
    CallLike,
    ComplexType,
    Effect,
    FloatType,
    MemRefType,
    Numerics,
    Operation,
    Type,
    TypeAttr,
    Value,
    element_type,
    with_element,
)


class WideRunner(Runner):
    """Runs the copy on the calls that were made for the original."""

    def __init__(self, original: Runner, keeps_truncations: bool) -> None:
        copy = original.program.module.clone()
        self.copies = dict(zip(original.program.module.walk(), copy.walk(), strict=True))
        _widen(copy, keeps_truncations)
        options = original.options._replace(check_facts=False)
        super().__init__(Program(copy), options, original.weights)

    def arguments(self, call: Call) -> list[Any]:
        arguments = super().arguments(call)
        for at, value in enumerate(Signature(self.program.entries[call.function]).data_arguments):
            if at < len(arguments) and _holds_floats(value.type):
                given = arguments[at]
                is_blank = isinstance(given, Tensor)
                arguments[at] = with_data(given, in_f64(given.data)) if is_blank else in_f64(given)
        return arguments


def can_widen(program: Program) -> bool:
    """Not if a buffer of floats outlives a call, or an op treats 8-bit floats in its own way."""
    types = (getattr(op, "type", None) for op in program.globals.values() if is_mutable(op))
    if any(isinstance(type_, MemRefType) and _holds_floats(type_) for type_ in types):
        return False
    composites = (op for op in program.module.walk() if Numerics.APPROXIMATE in op.numerics)
    elements = (element_type(type_) for op in composites for type_ in op.operand_types)
    return not any(isinstance(each, FloatType) and each.width < 16 for each in elements)


class _ConvertOp(Operation):
    """Gives the same numbers in the type of its result. It exists only in the copy."""

    traits = (PURE,)


@EXECUTE.model(_ConvertOp)
@lanewise
def _convert(op: Operation, frame: Frame) -> object:
    source, element = frame[op.operands[0]], _element(op.results[0].type)
    if not holds_floats(source) or source.dtype == dtype_of(element):
        return source
    if isinstance(source, Buffer):
        return _shadow(source, frame)
    if _wide_type(element) is not element:
        return with_data(source, source.data.astype(dtype_of(element)))
    frame.budget.admit(source.shape if all(source.data.strides) else (), dtype_of(element))
    return with_data(source, frame.budget.track(in_f64(source.data)))


def _shadow(narrow: Buffer, frame: Frame) -> Buffer:
    """A wide copy of a buffer. What is written to it is rounded into the original as well."""
    memory, offset, strides = layout_of(narrow)
    contents = memory.peek()
    wide = Buffer.holding(with_data(contents, in_f64(contents.data)), frame.budget)

    def write_through() -> None:
        written = wide.peek()
        memory.write((), with_data(written, round_to(written.data, memory.dtype)))

    wide.allocation.after_write = write_through
    return view_of(Layout(wide, offset, strides), narrow.shape)


def _element(type_: Type) -> Type:
    return element_type(type_.bound if isinstance(type_, DispatchTensorType) else type_)


def _holds_floats(type_: Type) -> bool:
    return isinstance(_element(type_), FloatType | ComplexType)


def _wide_type(type_: Type) -> Type:
    if isinstance(type_, DispatchTensorType):
        return DispatchTensorType(type_.access, _wide_type(type_.bound))
    if not _holds_floats(type_):
        return type_
    return with_element(type_, F64 if isinstance(_element(type_), FloatType) else ComplexType(F64))


def _widen(module: Operation, keeps_truncations: bool) -> None:
    ops = module.walk()
    narrow_operands = {op: op.operand_types for op in ops if Numerics.READS_BITS in op.numerics}
    for op in ops:
        if (
            op in narrow_operands
            or _is_source(op)
            or (keeps_truncations and isinstance(op, TruncFOp))
        ):
            for result in op.results:
                _widen_uses(result)
            continue
        blocks = [block for region in op.regions for block in region.blocks]
        for value in (*op.results, *(each for block in blocks for each in block.arguments)):
            value.type = _wide_type(value.type)
        for key, attribute in op.attributes.items() if op.operands else ():
            if isinstance(attribute, TypeAttr):
                op.attributes[key] = TypeAttr(_wide_type(attribute.value))
    for op, types in narrow_operands.items():
        for at, (operand, type_) in enumerate(zip(op.operands, types, strict=True)):
            if operand.type is not type_:
                op.block.insert(narrowed := _ConvertOp([operand], [type_]), op)
                op.set_operand(at, narrowed.results[0])


def _is_source(op: Operation) -> bool:
    """Whether its floats come from stored data, such as a constant, a global or a binding."""
    return not (
        op.regions
        or isinstance(op, CallLike)
        or Numerics.ROUNDS in op.numerics
        or op.effects() == Effect.ALLOCATE
        or any(map(_holds_floats, op.operand_types))
    )


def _widen_uses(narrow: Value) -> None:
    """Converts it at its first use, so that the wide weights are not all alive at once."""
    wide_type, block = _wide_type(narrow.type), narrow.block
    if wide_type is narrow.type or not narrow.users:
        return
    holders = (each for user in narrow.users for each in (user, *user.ancestors()))
    in_block = (each for each in holders if each.parent is block)
    first = min(in_block, key=block.order_of, default=block.terminator)
    convert = _ConvertOp([], [wide_type], location=narrow.location)
    narrow.replace_uses(convert.results[0])
    convert.set_operands([narrow])
    block.insert(convert, first)
