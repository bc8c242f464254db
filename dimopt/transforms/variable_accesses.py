"""Finds every read and write of some globals, for the passes that change how they are stored."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from dimopt.dialects.func.ops import CallOp, FuncOp, ReturnOp
from dimopt.dialects.util import ops as util
from dimopt.dialects.util.base import (
    GlobalAccess,
    GlobalAddress,
    GlobalLike,
    GlobalLoad,
    GlobalStore,
    IndirectLoad,
    IndirectStore,
)
from dimopt.ir import (
    Block,
    DimoptError,
    FunctionType,
    Operation,
    Region,
    Type,
    Value,
    lookup_symbol,
)
from dimopt.ir.symbols import fresh_symbol_name
from dimopt.rewrite import Builder
from dimopt.transforms.symbol_uses import outermost, referenced_symbols


class Accesses:
    """The loads and stores of one global, by name or straight through its address."""

    def __init__(self, variable: GlobalLike) -> None:
        self.variable = variable
        self.loads: list[GlobalLoad | IndirectLoad] = []
        self.stores: list[GlobalStore | IndirectStore] = []
        self.addresses: list[GlobalAddress] = []
        self.escapes: list[Operation] = []
        """The ops that take its address for anything else."""
        self.mentions: list[Operation] = []
        """The ops that name it and are not known to be accesses."""

    def add(self, user: Operation) -> None:
        if isinstance(user, GlobalLoad):
            self.loads.append(user)
        elif isinstance(user, GlobalStore):
            self.stores.append(user)
        elif isinstance(user, GlobalAddress):
            self.addresses.append(user)
            for access in user.result.users:
                self._add_indirect(access)
        else:
            self.mentions.append(user)

    def _add_indirect(self, op: Operation) -> None:
        held = self.variable.global_type
        if isinstance(op, IndirectLoad) and op.result.type is held:
            self.loads.append(op)
        elif isinstance(op, IndirectStore) and op.value.type is held:
            self.stores.append(op)
        else:
            self.escapes.append(op)

    def require_known(self, action: str, *, may_escape: bool = False) -> None:
        """Raises unless `loads` and `stores` are all that there can be."""
        if self.escapes and not may_escape:
            user = self.escapes[0]
            raise self.refusal(action, user, f"its address escapes into '{user.name}'")
        if self.mentions:
            user = self.mentions[0]
            raise self.refusal(action, user, f"'{user.name}' uses it in an unknown way")

    def refusal(self, action: str, op: Operation, reason: str) -> DimoptError:
        error = DimoptError(op.location, f"cannot {action} @{self.variable.sym_name}: {reason}")
        if op is self.variable:
            return error
        return error.with_note(self.variable.location, "the variable is declared here")


def find_accesses(root: Operation, variables: Iterable[GlobalLike]) -> list[Accesses]:
    found: dict[Operation | None, Accesses] = {each: Accesses(each) for each in variables}
    for op in outermost(root).walk() if found else ():
        for symbol in [op.target()] if isinstance(op, GlobalAccess) else referenced_symbols(op):
            if symbol in found:
                found[symbol].add(op)
    return [*found.values()]


def wrap_initializer(
    variable: GlobalLike, wanted_name: str, type_: Type, adapt: Callable[[Builder, Value], Value]
) -> str:
    """Adds a private function that gives `adapt` of what the variable's initializer gives.

    Returns its name.
    """
    assert variable.initializer is not None
    is_util = isinstance(lookup_symbol(variable, variable.initializer), util.FuncOp)
    body = Builder(Block(), None, variable.location)
    function = (util.FuncOp if is_util else FuncOp).create(
        sym_name=fresh_symbol_name(variable.block, wanted_name),
        sym_visibility="private",
        function_type=FunctionType((), [type_]),
        body=Region(body.block),
    )
    Builder.after(variable).insert(function)
    call = util.CallOp if is_util else CallOp
    first = body.insert(call.create(callee=variable.initializer, outputs=[variable.global_type]))
    adapted = adapt(body, first.results[0])
    body.insert((util.ReturnOp if is_util else ReturnOp).create(values=[adapted]))
    return function.sym_name
