"""The ops of `vm` that `convert-variables-to-vm` makes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from dimopt.dialects.util.base import (
    LOAD,
    STORE,
    GlobalAddress,
    GlobalLoad,
    GlobalStore,
    IndirectLoad,
    IndirectStore,
)
from dimopt.dialects.util.globals import GLOBAL, IMMUTABLE
from dimopt.dialects.util.variables import VariableLike, variable_format
from dimopt.ir import I32, I64, SINCE_MLIR19, Attr, Era, IntegerType, Operand, Result
from dimopt.syntax.kinds import PRESENT


class VMLoad(GlobalLoad):
    is_immutable = Attr(PRESENT, default=False, known_in=SINCE_MLIR19)

    syntax = IMMUTABLE + LOAD

    def result_names(self) -> Sequence[str]:
        return (self.global_name,)


class GlobalLoadI32Op(VMLoad, name="vm.global.load.i32"):
    """Reads a 32-bit global."""

    result = Result(I32)


class GlobalLoadI64Op(VMLoad, name="vm.global.load.i64"):
    """Reads a 64-bit global."""

    result = Result(I64)


class GlobalStoreI32Op(GlobalStore, name="vm.global.store.i32"):
    """Writes a 32-bit global."""

    value = Operand(I32)

    syntax = STORE


class GlobalStoreI64Op(GlobalStore, name="vm.global.store.i64"):
    """Writes a 64-bit global."""

    value = Operand(I64)

    syntax = STORE


class GlobalAddressOp(GlobalAddress, name="vm.global.address"):
    """A pointer to a global."""

    syntax = LOAD


class GlobalLoadIndirectI32Op(IndirectLoad, name="vm.global.load.indirect.i32"):
    """Reads a 32-bit global through a pointer."""

    result = Result(I32)


class GlobalLoadIndirectI64Op(IndirectLoad, name="vm.global.load.indirect.i64"):
    """Reads a 64-bit global through a pointer."""

    result = Result(I64)


class GlobalStoreIndirectI32Op(IndirectStore, name="vm.global.store.indirect.i32"):
    """Writes a 32-bit global through a pointer."""

    value = Operand(I32)


class GlobalStoreIndirectI64Op(IndirectStore, name="vm.global.store.indirect.i64"):
    """Writes a 64-bit global through a pointer."""

    value = Operand(I64)


class VMGlobal(VariableLike):
    stored_type: ClassVar[IntegerType]
    indirect_load_op: ClassVar[type[IndirectLoad]]
    indirect_store_op: ClassVar[type[IndirectStore]]

    syntax = {Era.Y2021: variable_format("TypeOrBareValue"), SINCE_MLIR19: GLOBAL}

    def verify(self) -> None:
        if self.global_type is not self.stored_type:
            raise self.error(f"must have type '{self.stored_type}', but has '{self.global_type}'")
        super().verify()


class GlobalI32Op(VMGlobal, name="vm.global.i32"):
    """A 32-bit global."""

    stored_type = I32
    load_op = GlobalLoadI32Op
    store_op = GlobalStoreI32Op
    indirect_load_op = GlobalLoadIndirectI32Op
    indirect_store_op = GlobalStoreIndirectI32Op


class GlobalI64Op(VMGlobal, name="vm.global.i64"):
    """A 64-bit global."""

    stored_type = I64
    load_op = GlobalLoadI64Op
    store_op = GlobalStoreI64Op
    indirect_load_op = GlobalLoadIndirectI64Op
    indirect_store_op = GlobalStoreIndirectI64Op
