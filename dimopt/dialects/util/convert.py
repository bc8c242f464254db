"""Globals across eras. The variables of 2021 become the `util.global` of all later ones."""

from __future__ import annotations

from dimopt.dialects.util import ops as util
from dimopt.dialects.util.base import IndirectLoad, IndirectStore
from dimopt.dialects.util.variables import (
    VariableAddress,
    VariableLike,
    VariableLoad,
    VariableStore,
)
from dimopt.ir import CONVERT, Block, Era, Operation, Region, lookup_symbol
from dimopt.ir.registry import op_class
from dimopt.ir.verify_fields import verify_signature
from dimopt.rewrite import Builder, Rewriter

_SUCCESSORS: dict[type[Operation], type[Operation]] = {
    VariableLoad: util.GlobalLoadOp,
    VariableStore: util.GlobalStoreOp,
    VariableAddress: util.GlobalAddressOp,
    IndirectLoad: util.GlobalLoadIndirectOp,
    IndirectStore: util.GlobalStoreIndirectOp,
}


def change_kind(op: Operation, kind: type[Operation]) -> Operation:
    """Replaces `op` by a `kind` with the same operands, results and attributes."""
    rewriter = Rewriter.before(op)
    new = kind(op.operands, op.result_types, dict(op.attributes), segments=op.segments)
    rewriter.replace(op, rewriter.insert(new).results)
    verify_signature(new)  # The ops of 2021 asked less of their types and attributes.
    return new


@CONVERT.model(*_SUCCESSORS)
def access_of_global(op: Operation, era: Era) -> None:
    if not era & op.known_in:
        if "variable" in op.attributes:
            op.attributes["global"] = op.attributes.pop("variable")
        change_kind(op, next(new for old, new in _SUCCESSORS.items() if isinstance(op, old)))


@CONVERT.model(util.GlobalStoreOp)
def store_to_immutable(op: util.GlobalStoreOp, era: Era) -> None:
    target = op.target() if era is Era.MLIR19 else None
    if target and not target.is_mutable and not op.enclosing(util.InitializerOp):
        raise op.error(
            "cannot be written in mlir19, where only an initializer may set an immutable global"
        )


@CONVERT.model(VariableLike)
def variable_as_global(op: VariableLike, era: Era) -> None:
    if era & op.known_in:
        return
    if op.init is not None:
        body = Builder(Block(), None, op.location)
        is_util = isinstance(lookup_symbol(op, op.init), util.FuncOp)
        call = util.CallOp if is_util else op_class("func.call")
        first = body.insert(call.create(callee=op.init, outputs=[op.global_type])).results[0]
        body.insert(util.GlobalStoreOp.create(global_name=op.sym_name, value=first))
        body.insert(util.ReturnOp.create())
        Builder.after(op).insert(util.InitializerOp.create(body=Region(body.block)))
        Rewriter.before(op).update(op, init=None)
    change_kind(op, util.GlobalOp)
