"""Reads and answers the `test.compare` and `test.reify_bound` ops of MLIR's test dialect."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from dimopt.analysis.bounds import Quantity, ValueBounds
from dimopt.analysis.bounds.symbolic import Bound, SymbolicBounds, constant_bound
from dimopt.dialects.affine.build import emit
from dimopt.dialects.affine.compose import Applied
from dimopt.dialects.affine.expand import expand
from dimopt.dialects.affine.ops import AffineApplyOp
from dimopt.dialects.affine.scope import is_dim, is_symbol
from dimopt.dialects.memref import ops as memref
from dimopt.dialects.tensor import ops as tensor
from dimopt.ir import (
    INDEX,
    AffineMap,
    Attribute,
    DictionaryAttr,
    FunctionLike,
    IntegerAttr,
    MemRefType,
    StringAttr,
    TensorType,
    UnknownOp,
    Value,
)
from dimopt.ir.affine import Const, Dim, Symbol, fits_i64
from dimopt.ir.linear import Constraint, Linear
from dimopt.rewrite import Builder, Rewriter

T = TypeVar("T")

_BOUNDS = {"EQ": Bound.EXACT, "LB": Bound.LOWER, "UB": Bound.UPPER}
_COMPARISONS: dict[str, Callable[[Linear, Linear], Constraint]] = {
    "EQ": Linear.equals,
    "LT": Linear.__lt__,
    "LE": Linear.__le__,
    "GT": Linear.__gt__,
    "GE": Linear.__ge__,
}


def _setting(op: UnknownOp, name: str) -> Attribute | None:
    properties = op.properties
    found = dict(properties.entries).get(name) if isinstance(properties, DictionaryAttr) else None
    return op.attributes.get(name) if found is None else found


def _choice(op: UnknownOp, name: str, meanings: dict[str, T]) -> T:
    setting = _setting(op, name) or StringAttr("EQ")
    if not isinstance(setting, StringAttr) or setting.value not in meanings:
        *others, last = meanings
        raise op.error(f"'{name}' must be {', '.join(others)} or {last}, but is {setting}")
    return meanings[setting.value]


def _side(op: UnknownOp, name: str) -> AffineMap:
    map_ = _setting(op, name) or AffineMap.identity(1)
    if not isinstance(map_, AffineMap) or len(map_.results) != 1:
        raise op.error(f"'{name}' must be an affine map with one result")
    return map_


def compare(bounds: ValueBounds, op: UnknownOp) -> tuple[bool, str]:
    """Whether the question was decided, and the answer in upstream's words."""
    comparison, left, right = (
        _choice(op, "cmp", _COMPARISONS),
        _side(op, "lhs_map"),
        _side(op, "rhs_map"),
    )
    if len(op.operands) != (wanted := left.input_count + right.input_count):
        raise op.error(f"expected {wanted} operands, but got {len(op.operands)}")
    if any(operand.type is not INDEX for operand in op.operands):
        raise op.error("expected operands of type index")
    composes = _setting(op, "compose") is not None
    if composes and comparison is not Linear.equals:
        raise op.error("'cmp' must be EQ when 'compose' is specified")
    known = bounds.at(op)
    [lhs] = known.apply(left, op.operands[: left.input_count])
    [rhs] = known.apply(right, op.operands[left.input_count :])
    unknown, yes, no = (
        ("could not determine equality", "equal", "different")
        if composes
        else ("unknown", "true", "false")
    )
    answer = known.decide(comparison(lhs, rhs))
    return (False, unknown) if answer is None else (True, yes if answer else no)


class Reification(NamedTuple):
    """The bound that is to replace a `test.reify_bound`."""

    op: UnknownOp
    map: AffineMap
    inputs: Sequence[Quantity]

    def materialize(self, *, use_arith_ops: bool) -> None:
        rewriter = Rewriter.before(self.op)
        values = [_read(rewriter, quantity) for quantity in self.inputs]
        # The counter of an affine loop may not be a symbol.
        block = self.op.block
        dims = [v for v in values if is_symbol(v, block) is False and is_dim(v, block)]
        symbols = [value for value in values if value not in dims]
        names = [Dim(dims.index(v)) if v in dims else Symbol(symbols.index(v)) for v in values]
        applied = Applied((self.map.results[0].substitute((), names),), (*dims,), (*symbols,))
        if use_arith_ops:
            rewriter.replace(self.op, expand(rewriter, applied))
        else:
            rewriter.replace(self.op, [rewriter.index(emit(rewriter, AffineApplyOp, applied))])


def _read(builder: Builder, quantity: Quantity) -> Value:
    if quantity.axis is None:
        return quantity.value
    kind = memref.DimOp if isinstance(quantity.value.type, MemRefType) else tensor.DimOp
    axis = builder.constant(quantity.axis)
    return builder.insert(kind.create(source=quantity.value, index=axis)).result


def _axis_asked_for(op: UnknownOp) -> int | None:
    if len(op.operands) != 1 or op.result_types != (INDEX,):
        raise op.error("expected one operand, and one result of type index")
    if op.next is None or op.regions:
        raise op.error("cannot be replaced by a bound, as it ends a block or holds a region")
    type_, dim = op.operands[0].type, _setting(op, "dim")
    if type_ is INDEX:
        if dim is not None:
            raise op.error("unexpected 'dim' attribute for index variable")
        return None
    if not isinstance(type_, TensorType | MemRefType):
        raise op.error(f"expected an index, a ranked tensor or a memref, but got '{type_}'")
    if not isinstance(dim, IntegerAttr):
        raise op.error("expected 'dim' attribute for shaped type variable")
    if not 0 <= dim.value < type_.rank:
        raise op.error(
            f"invalid dim for shaped type rank: {dim.value} is out of range for '{type_}'"
        )
    return dim.value


def reify(bounds: ValueBounds, op: UnknownOp, *, to_arguments: bool) -> Reification:
    """Finds the bound without changing the IR. An upper bound is exclusive."""
    axis, kind = _axis_asked_for(op), _choice(op, "type", _BOUNDS)
    value, known = op.operands[0], bounds.at(op)
    asked = known[value] if axis is None else known.axis(value, axis)

    def accepts(quantity: Quantity) -> bool:
        other = quantity.value
        if other.type is not INDEX and not isinstance(other.type, TensorType | MemRefType):
            return False
        if to_arguments:
            owner = other.owner
            return (
                isinstance(owner, FunctionLike) and other.block is owner.code.entry and not other.op
            )
        return other is not value

    symbolic = SymbolicBounds(bounds, op, bounds.quantity(value, axis), accepts)
    if asked.number is not None or _setting(op, "constant") is not None:
        number = constant_bound(bounds, op, asked, kind)
        bound = None if number is None else Linear.of(number)
    else:
        bound = symbolic.find(kind)
    if bound is None:
        raise op.error("could not reify bound")
    bound += int(kind is Bound.UPPER)
    map_, inputs = symbolic.as_map(bound)
    if any(isinstance(e, Const) and not fits_i64(e.value) for e in map_.results[0].walk()):
        raise op.error("could not reify bound, as it does not fit in an index")
    bounds.stipulate(op.results[0], bound)
    return Reification(op, map_, inputs)
