"""Finds the globals whose every store is known, for the facts analysis."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dimopt.analysis.facts import Term, is_tracked, size_of
from dimopt.analysis.facts.merge import Finding
from dimopt.analysis.facts.variables import SymbolUsers, Variable
from dimopt.analysis.lattice import INDEX_WIDTH, constant
from dimopt.dialects.util.base import (
    GlobalAddress,
    GlobalLike,
    GlobalLoad,
    GlobalStore,
    IndirectLoad,
    IndirectStore,
)
from dimopt.ir import (
    Block,
    CallLike,
    FunctionLike,
    IntegerAttr,
    IntegralType,
    Operation,
    ShapedType,
    UnknownOp,
    Value,
    attribute_type,
)


class _Startup:
    """Follows a module's initialization, to see which first values can be observed."""

    def __init__(self, table: Block) -> None:
        self.read_unset: set[Operation] = set()
        self.overwritten: set[Operation] = set()
        self._read: set[str] = set()
        self._may_have_read_all = False
        self._functions: set[Operation] = set()
        declared: dict[str, GlobalLike] = {}
        for op in table.ops:
            if isinstance(op, GlobalLike):
                self._call(table.symbol(op.initializer) if op.initializer else None)
                if self._was_read(op):
                    self.read_unset.add(op)
                declared[op.sym_name] = op
            elif isinstance(op, FunctionLike) and op.symbol is None:
                for step in op.code.entry.ops:
                    stored = isinstance(step, GlobalStore) and declared.get(step.global_name)
                    if stored and not self._was_read(stored):
                        self.overwritten.add(stored)
                    self._run(step.walk())
                self._run(op.walk())

    def _was_read(self, variable: GlobalLike) -> bool:
        return self._may_have_read_all or variable.sym_name in self._read

    def _call(self, function: Operation | None) -> None:
        if function and function not in self._functions:
            self._functions.add(function)
            self._run(function.walk())

    def _run(self, ops: Iterable[Operation]) -> None:
        for op in ops:
            if isinstance(op, GlobalLoad):
                self._read.add(op.global_name)
            elif isinstance(op, CallLike | IndirectLoad | UnknownOp):
                self._may_have_read_all = True


def find_variables(table: Block, users: SymbolUsers) -> dict[Operation, Variable]:
    startup = _Startup(table)
    variables: dict[Operation, Variable] = {}
    for op in table.ops:
        if not isinstance(op, GlobalLike) or not (zeros := _zeros(op)):
            continue
        stores = _stores(op, users)
        initial = _initial_value(op) if op.initial_value else zeros
        if stores is None or initial is None:
            continue
        if op in startup.read_unset:
            initial = [a.joined(b) for a, b in zip(initial, zeros, strict=True)]
        elif op in startup.overwritten or op.initializer:
            initial = None
        variables[op] = Variable(initial, [(at, _terms(op, value)) for at, value in stores])
    return variables


def _zeros(variable: GlobalLike) -> list[Finding]:
    """What it holds if it is given nothing: none for a type that has nothing to know."""
    type_ = variable.global_type
    if isinstance(type_, ShapedType):
        return [Finding(constant(INDEX_WIDTH, 0))] * len(type_.dynamic_axes)
    if isinstance(type_, IntegralType) and is_tracked(type_):
        return [Finding(constant(type_.width, 0))]
    return []


def _initial_value(variable: GlobalLike) -> list[Finding] | None:
    type_, given = variable.global_type, variable.initial_value
    if isinstance(given, IntegerAttr) and given.type is type_:
        return [Finding(constant(given.type.width, given.value), variable.location)]
    given_type = given and attribute_type(given)
    shape = given_type.static_shape if isinstance(given_type, ShapedType) else None
    if shape and isinstance(type_, ShapedType) and len(shape) == type_.rank:
        sizes = [constant(INDEX_WIDTH, shape[axis]) for axis in type_.dynamic_axes]
        return [Finding(size, variable.location) for size in sizes]
    return None


def _terms(variable: GlobalLike, value: Value) -> Sequence[Term]:
    if isinstance(type_ := variable.global_type, ShapedType):
        return [size_of(value, axis) for axis in type_.dynamic_axes]
    return [value]


def _stores(variable: GlobalLike, users: SymbolUsers) -> list[tuple[Operation, Value]] | None:
    """None if something else can reach the variable."""
    if variable.is_mutable and variable.sym_visibility != "private":
        return None
    stores: list[tuple[Operation, Value]] = []
    if variable.initializer:
        function = variable.block.symbol(variable.initializer)
        if not isinstance(function, FunctionLike) or function.is_declaration:
            return None
        stores += [(end, value) for end in function.returns() for value in end.operands[:1]]
    for user in users.get(variable.sym_name, ()):
        if not isinstance(user, GlobalLoad | GlobalStore | GlobalAddress):
            return None
        if user.target() is not variable:
            continue
        if isinstance(user, GlobalStore):
            stores.append((user, user.value))
        for access in user.result.users if isinstance(user, GlobalAddress) else ():
            if isinstance(access, IndirectStore) and access.value.op is not user:
                stores.append((access, access.value))
            elif not isinstance(access, IndirectLoad):
                return None
    return stores if all(value.type is variable.global_type for _, value in stores) else None
