"""Buffer views, bindings and push constants."""

from __future__ import annotations

from dimopt.analysis.facts import Known, is_tracked, sizes_of
from dimopt.analysis.facts.sizes import sized_results
from dimopt.analysis.lattice import from_unsigned, wrapped
from dimopt.analysis.progression import between, exactly
from dimopt.dialects.hal import abi, interface
from dimopt.dialects.hal.types import BUFFER_VIEW
from dimopt.dialects.iree_tensor_ext.facts import binding_has_sizes
from dimopt.dialects.util.facts import has_listed_sizes
from dimopt.ir import FACTS, IntegerAttr, Type, Value

FACTS.model(abi.TensorBarrierOp)(sized_results)


def _views(known: Known, view: Value, encoding: Type, tensor: Value) -> None:
    """A buffer view has the tensor's shape, unless it is encoded as another type."""
    if encoding is tensor.type:
        for axis, size in enumerate(sizes_of(tensor)):
            known.equal((view, axis), size)


@FACTS.model(abi.TensorImportOp)
def tensor_import(op: abi.TensorImportOp, known: Known) -> None:
    sized_results(op, known)
    if op.source.type is BUFFER_VIEW and op.byte_offset is None:
        _views(known, op.source, op.target_encoding, op.target)


@FACTS.model(abi.TensorExportOp)
def tensor_export(op: abi.TensorExportOp, known: Known) -> None:
    has_listed_sizes(known, op.source, op.source_dims)
    _views(known, op.target, op.source_encoding, op.source)


@FACTS.model(abi.TensorAliasOp)
def tensor_alias(op: abi.TensorAliasOp, known: Known) -> None:
    sized_results(op, known)
    known.same_shape((op.source, op.result))


@FACTS.model(abi.BufferViewDimOp)
def view_dim(op: abi.BufferViewDimOp, known: Known) -> None:
    known.equal(op.result, (op.buffer_view, op.index))


@FACTS.model(interface.InterfaceBindingSubspanOp)
def subspan(op: interface.InterfaceBindingSubspanOp, known: Known) -> None:
    sized_results(op, known)
    binding_has_sizes(known, op.result, op.dynamic_dims)


@FACTS.model(interface.InterfaceConstantLoadOp)
def push_constant(op: interface.InterfaceConstantLoadOp, known: Known) -> None:
    if not is_tracked(op.result.type):
        return
    width = known[op.result].width
    if op.alignment and op.alignment > 0:
        known.bound(op.result, from_unsigned(width, [between(0, 1 << width, op.alignment)]))
    choices = op.values.items if op.values else ()
    listed = [each.value for each in choices if isinstance(each, IntegerAttr)]
    if len(listed) == len(choices):
        known.bound(op.result, wrapped(width, map(exactly, listed)))
