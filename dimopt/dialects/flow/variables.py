"""`flow.variable` and its accesses, which `util.global` replaced in 2021."""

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


class VariableLoadOp(VariableLoad, name="flow.variable.load"):
    """Reads a variable."""


class VariableStoreOp(VariableStore, name="flow.variable.store"):
    """Writes a mutable variable."""


class VariableOp(VariableLike, name="flow.variable"):
    """A named value that outlives calls."""

    syntax = variable_format("TypeOrBareValue")
    known_in = Era.Y2021
    load_op = VariableLoadOp
    store_op = VariableStoreOp


class VariableAddressOp(VariableAddress, name="flow.variable.address"):
    """A pointer to a variable."""


class VariableLoadIndirectOp(IndirectLoad, name="flow.variable.load.indirect"):
    """Reads a variable through a pointer."""

    known_in = Era.Y2021


class VariableStoreIndirectOp(IndirectStore, name="flow.variable.store.indirect"):
    """Writes a variable through a pointer."""

    known_in = Era.Y2021
