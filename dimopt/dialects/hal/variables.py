"""`hal.variable` and its accesses, which `util.global` replaced in 2021."""

from __future__ import annotations

from dimopt.dialects.util.base import IndirectLoad, IndirectStore
from dimopt.dialects.util.variables import (
    VariableAddress,
    VariableLike,
    VariableLoad,
    VariableStore,
    variable_format,
)
from dimopt.ir import Era


class VariableLoadOp(VariableLoad, name="hal.variable.load"):
    """Reads a variable."""


class VariableStoreOp(VariableStore, name="hal.variable.store"):
    """Writes a mutable variable."""


class VariableOp(VariableLike, name="hal.variable"):
    """A variable, once the program has been lowered to devices."""

    syntax = variable_format("TypeOrValue")
    known_in = Era.Y2021
    load_op = VariableLoadOp
    store_op = VariableStoreOp


class VariableAddressOp(VariableAddress, name="hal.variable.address"):
    """A pointer to a variable."""


class VariableLoadIndirectOp(IndirectLoad, name="hal.variable.load.indirect"):
    """Reads a variable through a pointer."""

    known_in = Era.Y2021


class VariableStoreIndirectOp(IndirectStore, name="hal.variable.store.indirect"):
    """Writes a variable through a pointer."""

    known_in = Era.Y2021
