"""The type of a tensor that lives outside a dispatch."""

from __future__ import annotations

from typing import Self

from dimopt.ir import SINCE_MLIR22, UNTIL_MLIR19, Constraint, TensorType, Type
from dimopt.ir.interned import Formatter
from dimopt.syntax import Parser, dialect_type


class DispatchTensorType(Type):
    """`!iree_tensor_ext.dispatch.tensor<readonly:tensor<?xf32>>`, once `!flow.dispatch.tensor`."""

    __match_args__ = ("access", "bound")
    access: str
    """`readonly`, `writeonly` or `readwrite`."""
    bound: Type
    """A ranked tensor or a scalar."""

    def __new__(cls, access: str, bound: Type) -> Self:
        return cls._intern(access, bound)

    @property
    def tensor(self) -> TensorType:
        """What it holds, with a scalar as a tensor of rank 0."""
        return self.bound if isinstance(self.bound, TensorType) else TensorType((), self.bound)

    def with_tensor(self, tensor: TensorType) -> DispatchTensorType:
        return DispatchTensorType(self.access, tensor)

    def to_text(self, show: Formatter) -> str:
        dialect = "flow" if show.era_of(DispatchTensorType) & UNTIL_MLIR19 else "iree_tensor_ext"
        return f"!{dialect}.dispatch.tensor<{self.access}:{show(self.bound)}>"


DISPATCH_TENSOR: Constraint[DispatchTensorType] = Constraint(
    "dispatch.tensor", lambda type_: isinstance(type_, DispatchTensorType)
)
WRITABLE_DISPATCH_TENSOR: Constraint[DispatchTensorType] = Constraint(
    "writable dispatch.tensor",
    lambda type_: isinstance(type_, DispatchTensorType) and type_.access != "readonly",
)


@dialect_type("iree_tensor_ext.dispatch.tensor", "flow.dispatch.tensor")
def read_dispatch_tensor(parser: Parser, name: str) -> Type:
    eras = UNTIL_MLIR19 if name.startswith("flow") else SINCE_MLIR22
    parser.tables.style.note(DispatchTensorType, eras)
    access = parser.keyword("readonly", "writeonly", "readwrite")
    parser.expect(":")
    return DispatchTensorType(access, parser.type())
