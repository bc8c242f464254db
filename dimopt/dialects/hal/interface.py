"""What the code of a dispatch gets from outside: push constants, bindings and its place."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.hal.base import HalOp
from dimopt.dialects.hal.types import DESCRIPTOR_FLAGS, LAYOUT, layout_counts
from dimopt.dialects.iree_tensor_ext.types import DispatchTensorType
from dimopt.dialects.tensor.sized import listed_size
from dimopt.dialects.util.workgroups import WorkgroupQuery
from dimopt.ir import (
    BLOCKING,
    CONVERT,
    EXECUTE,
    FACTS,
    INDEX,
    PURE,
    SINCE_MLIR22,
    Attr,
    Operands,
    OpFoldResult,
    OptionalAttr,
    OptionalOperand,
    Result,
    ShapedResults,
    ShapedType,
    Value,
)
from dimopt.syntax.kinds import ARRAY, INDEX_INT

_ALIGNMENT = "(`alignment` `(` $alignment^ `)`)?"


class InterfaceConstantLoadOp(HalOp, name="hal.interface.constant.load"):
    """A push constant. It is a multiple of `alignment` and one of `values`, if those are given."""

    layout = Attr(LAYOUT)
    ordinal = Attr(INDEX_INT)
    alignment = OptionalAttr(INDEX_INT)
    values = OptionalAttr(ARRAY)
    result = Result()

    syntax = (
        f"`layout` `(` $layout `)` `ordinal` `(` $ordinal `)` {_ALIGNMENT} "
        "(`values` `(` $values^ `)`)? attr-dict `:` type($result)"
    )
    traits = (PURE,)
    promises = {FACTS, EXECUTE}

    def verify(self) -> None:
        if not 0 <= self.ordinal < layout_counts(self.layout).constants:
            raise self.error("push constant ordinal out of bounds")


class InterfaceBindingSubspanOp(HalOp, ShapedResults, name="hal.interface.binding.subspan"):
    """A bound buffer from a byte offset on, as a dispatch tensor or a memref."""

    layout = Attr(LAYOUT)
    binding = Attr(INDEX_INT)
    byte_offset = OptionalOperand(INDEX)
    dynamic_dims = Operands(INDEX)
    alignment = OptionalAttr(INDEX_INT)
    descriptor_flags = OptionalAttr(DESCRIPTOR_FLAGS)
    result = Result()

    syntax = (
        f"`layout` `(` $layout `)` `binding` `(` $binding `)` {_ALIGNMENT} "
        "(`offset` `(` $byte_offset^ `)`)? (`flags` `(` $descriptor_flags^ `)`)? "
        "attr-dict `:` custom<SizedType>($result, $dynamic_dims)"
    )
    traits = (PURE,)
    promises = {FACTS, EXECUTE, BLOCKING}

    @property
    def shaped_type(self) -> ShapedType | None:
        """The memref, or the tensor that a dispatch tensor holds; None for any other result."""
        type_ = self.result.type
        if isinstance(type_, DispatchTensorType):
            return type_.tensor
        return type_ if isinstance(type_, ShapedType) else None

    def size_of(self, result: Value, axis: int) -> OpFoldResult | None:
        shaped = self.shaped_type
        return None if shaped is None else listed_size(shaped, self.dynamic_dims, axis)

    def verify(self) -> None:
        shaped = self.shaped_type
        wanted, given = len(shaped.dynamic_axes) if shaped else 0, len(self.dynamic_dims)
        if shaped and given != wanted:
            raise self.error(
                f"result type '{self.result.type}' has {wanted} dynamic dimensions but "
                f"{given} associated dimension SSA values"
            )
        if not 0 <= self.binding < layout_counts(self.layout).bindings:
            raise self.error(
                f"binding ordinal {self.binding} out of bounds in layout {self.layout}"
            )


class WorkgroupOp(HalOp, WorkgroupQuery):
    upper_bound = OptionalAttr(INDEX_INT, known_in=SINCE_MLIR22)

    syntax = "`[` $dimension `]` (`upper_bound` $upper_bound^)? attr-dict `:` type($result)"
    promises = {CONVERT, EXECUTE}

    @property
    def limit(self) -> int | None:
        return self.upper_bound

    def result_names(self) -> Sequence[str]:
        return (f"{self.quantity}_{'xyz'[self.dimension]}",) if 0 <= self.dimension < 3 else ()


class InterfaceWorkgroupIDOp(WorkgroupOp, name="hal.interface.workgroup.id"):
    """Which workgroup this is: less than the count, and than `upper_bound`."""


class InterfaceWorkgroupCountOp(WorkgroupOp, name="hal.interface.workgroup.count"):
    """How many workgroups there are: at least 1, and at most `upper_bound`."""


class InterfaceWorkgroupSizeOp(WorkgroupOp, name="hal.interface.workgroup.size"):
    """How many invocations a workgroup has: at least 1, and at most `upper_bound`."""
