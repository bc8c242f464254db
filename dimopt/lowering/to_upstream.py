"""From a module of IREE's dialects to one that stock mlir-opt reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import reduce

from dimopt.analysis.poison import PoisonUses
from dimopt.dialects.arith.build import compare
from dimopt.dialects.cf.ops import AssertOp
from dimopt.dialects.flow import ops as flow
from dimopt.dialects.hal import ops as hal
from dimopt.dialects.iree_codegen.ops import LoadFromBufferOp, StoreToBufferOp
from dimopt.dialects.iree_tensor_ext.ops import DispatchWorkloadOrdinalOp
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.ops import FromElementsOp, ReshapeOp
from dimopt.dialects.util import ops as util
from dimopt.dialects.util.base import (
    GlobalAccess,
    GlobalAddress,
    GlobalLike,
    GlobalLoad,
    IndirectLoad,
    Written,
)
from dimopt.dialects.util.constants import ValueOp
from dimopt.dialects.util.dims import ReinterpretOp
from dimopt.ir import (
    I1,
    INDEX,
    Attribute,
    DenseAttr,
    DenseResourceAttr,
    Era,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegralType,
    Operation,
    TensorType,
    Type,
    Value,
    element_type,
    join_mixed,
)
from dimopt.lowering.linalg_ext import LINALG_EXT_TO_UPSTREAM
from dimopt.lowering.linalg_to_loops import Lowering, lower_each
from dimopt.lowering.loop_nests import loops, read, run_block, scalar, write
from dimopt.lowering.relayout import decompose_relayouts
from dimopt.lowering.upstream_attributes import is_iree_name, mentions_iree, upstream_attributes
from dimopt.lowering.upstream_signatures import (
    drop_scheduling_arguments,
    host_functions,
    merge_wrappers,
    retype_buffer_views,
    to_plain_function,
)
from dimopt.rewrite import Builder, Rewriter, constant_attribute
from dimopt.syntax.conversion import convert_to_era


def _constant(b: Builder, op: Operation, value: Attribute) -> list[Value]:
    if not isinstance(value, IntegerAttr | FloatAttr | DenseAttr | DenseResourceAttr):
        raise op.error(f"has no upstream form: {value} is not a plain constant")
    if getattr(op.results[0].type, "signedness", ""):
        raise op.error("has no upstream form: an integer constant must be signless")
    return [tensor.cast(b, b.materialize(value), op.results[0].type)]


def _zero(type_: Type) -> Attribute | None:
    """What a global starts as if it is given nothing."""
    if isinstance(type_, TensorType):
        type_ = type_.with_shape(size or 0 for size in type_.shape)
    is_number = isinstance(element_type(type_), IntegralType | FloatType)
    is_plain = isinstance(type_, TensorType | IntegralType | FloatType)
    return constant_attribute(0, type_) if is_number and is_plain else None


def _is_constant(op: Operation) -> bool:
    return isinstance(op, GlobalLike) and op.written is Written.NEVER and not op.initializer


def _load_of_constant(b: Builder, op: GlobalLoad | IndirectLoad) -> list[Value]:
    access = op.pointer.op if isinstance(op, IndirectLoad) else op
    if access is not op and not isinstance(access, GlobalAddress):
        raise op.error("has no upstream form: it is not known which global it reads")
    assert isinstance(access, GlobalAccess)
    target = access.target()
    if target is None or not _is_constant(target):
        raise op.error(f"has no upstream form: @{access.global_name} is not a constant")
    if not (value := target.initial_value or _zero(target.global_type)):
        raise op.error(f"has no upstream form: @{access.global_name} has no initial value")
    return _constant(b, op, value)


def _reinterpret(b: Builder, op: ReinterpretOp) -> list[Value]:
    source: Value = op.source
    old, new = op.source.type, op.result.type
    if old.element is not new.element:
        widths = {getattr(type_.element, "width", None) for type_ in (old, new)}
        if len(widths) > 1 or None in widths or INDEX in (old.element, new.element):
            raise op.error("has no upstream form unless the elements keep their width")
        # Only arith's op can be bufferized, but it takes no signed or unsigned integers.
        has_sign = any(getattr(type_.element, "signedness", "") for type_ in (old, new))
        name = "tensor.bitcast" if has_sign else "arith.bitcast"
        source = scalar(b, name, source, to=old.with_element(new.element))
    if None not in (counts := {old.element_count, new.element_count}) and len(counts) > 1:
        raise op.error("has no upstream form unless it keeps the number of elements")
    if source.type is new and op.source_dims == op.result_dims:
        return [source]
    sizes = [b.index(size) for size in join_mixed(new.shape, op.result_dims)]
    shape = b.insert(FromElementsOp(sizes, [TensorType([new.rank], INDEX)])).result
    return [b.value(ReshapeOp([source, shape], [new]))]


def _inline_region(b: Builder, op: flow.DispatchRegionOp) -> list[Value]:
    if len(op.body.blocks) > 1:
        raise op.error("has no upstream form with more than one block")
    return run_block(b, op.body.entry, ())


def _copy_elements(b: Builder, source: Value, target: Value) -> list[Value]:
    def step(b: Builder, place: list[Value], state: list[Value]) -> list[Value]:
        return [write(b, read(b, source, place), state[0], place)]

    return loops(b, tensor.sizes(b, source), [target], step)


def _load_from_buffer(b: Builder, op: LoadFromBufferOp) -> list[Value]:
    empty = tensor.empty(b, tensor.sizes(b, op.buffer), op.tensor.type.element)
    return [tensor.cast(b, _copy_elements(b, op.buffer, empty)[0], op.tensor.type)]


def _view_as_tensor(op: Operation, view: Value) -> Value:
    if not isinstance(view.type, TensorType):
        raise op.error(f"has no upstream form: nothing says what tensor its '{view.type}' holds")
    return view


def _import(b: Builder, op: hal.TensorImportOp) -> list[Value]:
    if op.byte_offset or op.target_encoding is not op.target.type:
        raise op.error("has no upstream form with an offset or another encoding")
    return [tensor.cast(b, _view_as_tensor(op, op.source), op.target.type)]


def _export(b: Builder, op: hal.TensorExportOp) -> list[Value]:
    if op.source_encoding is not op.source.type:
        raise op.error("has no upstream form with another encoding")
    return [tensor.cast(b, op.source, _view_as_tensor(op, op.target).type)]


def _size_of_view(b: Builder, op: hal.BufferViewDimOp) -> list[Value]:
    view = _view_as_tensor(op, op.buffer_view)
    if not (isinstance(view.type, TensorType) and 0 <= op.index < view.type.rank):
        raise op.error(f"asks for an axis that '{view.type}' does not have")
    return [b.index(tensor.dim(b, view, op.index))]


def _all(b: Builder, conditions: Sequence[Value]) -> Value:
    return reduce(lambda x, y: scalar(b, "arith.andi", x, y), conditions, b.constant(1, I1))


def _assumed(b: Builder, value: Value, assumption: util.Assumption) -> Value:
    type_ = value.type
    assert isinstance(type_, IntegralType)
    low, high, divisor = assumption
    largest, zero = type_.unsigned(-1), b.constant(0, type_)
    tests = []
    if low:
        tests.append(compare(b, "uge", value, low) if low <= largest else b.constant(0, I1))
    if high is not None and high < largest:
        tests.append(compare(b, "ule", value, high))
    if divisor and divisor > 1:
        rest = (
            scalar(b, "arith.remui", value, b.constant(divisor, type_))
            if divisor <= largest
            else value
        )
        tests.append(compare(b, "eq", rest, zero))
    return _all(b, tests)


def _assert_assumption(b: Builder, op: util.AssumeIntOp) -> Sequence[Value]:
    rows = [
        _all(b, [_assumed(b, value, each) for value, each in zip(op.values, row, strict=True)])
        for row in op.rows
    ]
    holds = reduce(lambda x, y: scalar(b, "arith.ori", x, y), rows)
    listed = " or ".join(", ".join(map(str, row)) for row in op.rows)
    b.insert(AssertOp.create(arg=holds, msg=f"expected {listed}"))
    return op.values


def _assert_tie(b: Builder, op: flow.TensorTieShapeOp) -> list[Value]:
    for axis, size in zip(op.operand.type.dynamic_axes, op.dynamic_dims, strict=True):
        holds = compare(b, "eq", b.index(tensor.dim(b, op.operand, axis)), size)
        b.insert(AssertOp.create(arg=holds, msg=f"axis {axis} lacks the size that it is tied to"))
    return [op.operand]


def _check_status(b: Builder, op: util.StatusCheckOkOp) -> Sequence[Value]:
    holds = op.condition or compare(b, "eq", op.status, 0)
    b.insert(AssertOp.create(arg=holds, msg=op.message or "the status is not OK"))
    return ()


def _leading_operands(b: Builder, op: Operation) -> Sequence[Value]:
    return op.operands


_LOWERINGS: dict[type[Operation], Lowering] = {
    util.AssumeIntOp: _leading_operands,
    util.OptimizationBarrierOp: _leading_operands,
    util.StatusCheckOkOp: _check_status,
    flow.TensorTieShapeOp: _leading_operands,
    DispatchWorkloadOrdinalOp: _leading_operands,
    hal.TensorBarrierOp: _leading_operands,
    hal.TensorImportOp: _import,
    hal.TensorExportOp: _export,
    hal.BufferViewDimOp: _size_of_view,
    hal.FenceAwaitOp: lambda b, op: [b.constant(0, op.status.type)],
    ValueOp: lambda b, op: _constant(b, op, op.value),
    GlobalLoad: _load_of_constant,
    IndirectLoad: _load_of_constant,
    ReinterpretOp: _reinterpret,
    flow.DispatchRegionOp: _inline_region,
    LoadFromBufferOp: _load_from_buffer,
    StoreToBufferOp: lambda b, op: _copy_elements(b, op.tensor, op.buffer),
}
_AS_ASSERTIONS: dict[type[Operation], Lowering] = {
    util.AssumeIntOp: _assert_assumption,
    flow.TensorTieShapeOp: _assert_tie,
}


def _assert_promises(root: Operation) -> Counter[str]:
    """One that may have been hoisted, and so may be broken without harm, is not asserted."""
    uses = PoisonUses()
    promises = [op for op in root.walk() if type(op) in _AS_ASSERTIONS and uses.first_use(op)]
    for op in promises:
        rewriter = Rewriter.before(op)
        rewriter.replace(op, _AS_ASSERTIONS[type(op)](rewriter, op))
    return Counter(op.name for op in promises)


def _remove_leftovers(root: Operation) -> None:
    for op in reversed(root.walk()):
        is_handle = isinstance(
            op, hal.FenceCreateOp | hal.DevicesGetOp | util.NullOp | GlobalAddress
        )
        if (is_handle and not op.is_used) or _is_constant(op):
            Rewriter.before(op).erase(op)


def _require_upstream(root: Operation) -> None:
    """Strips IREE's hints, and refuses whatever else of IREE's is left."""
    ops = root.walk()
    for op in ops:
        if is_iree_name(op.name):
            raise op.error("has no upstream form")
    for op in ops:
        hints = op.discardable_attributes
        for key in hints.keys() - upstream_attributes(hints).keys():
            del op.attributes[key]
        arguments = [a for region in op.regions for block in region.blocks for a in block.arguments]
        for item in (*[v.type for v in (*op.results, *arguments)], *op.attributes.values()):
            if mentions_iree(item):
                raise op.error(f"has no upstream form, because of '{item}'")


def lower_to_upstream(root: Operation, keeps_assumptions: bool) -> Counter[str]:
    hits = lower_each(root, LINALG_EXT_TO_UPSTREAM) + decompose_relayouts(root)
    retype_buffer_views(root)
    drop_scheduling_arguments(root)
    if keeps_assumptions:
        hits += _assert_promises(root)
    hits += lower_each(root, _LOWERINGS)
    _remove_leftovers(root)
    for function in host_functions(root):
        to_plain_function(function)
    merge_wrappers(root)
    _require_upstream(root)
    convert_to_era(root, Era.MLIR22)
    return hits
