"""The ops of the affine dialect, but for those in `accesses` and `parallel`."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.affine import directives
from dimopt.dialects.affine.scope import verify_inputs
from dimopt.dialects.scf.base import Conditional, CountingLoop, Yield
from dimopt.ir import (
    BOUNDS,
    CONVERT,
    DYNAMIC,
    EXECUTE,
    FACTS,
    FALSE,
    FOLD,
    INDEX,
    PATTERNS,
    PURE,
    SHAPES,
    SINCE_MLIR22,
    TRUE,
    AffineMap,
    Attr,
    Body,
    Constraint,
    DenseArrayAttr,
    Era,
    IntegerSet,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    Result,
    Results,
    Type,
    UnknownOp,
    Value,
    VectorType,
    constant_int,
    join_mixed,
)
from dimopt.ir.affine import Binary, Const
from dimopt.ir.operation import GenericForm
from dimopt.syntax.kinds import INDEX_INT, INT64_ARRAY, MAP, PRESENT, Raw

__all__ = [
    "AffineApplyOp",
    "AffineDelinearizeIndexOp",
    "AffineForOp",
    "AffineIfOp",
    "AffineLinearizeIndexOp",
    "AffineMaxOp",
    "AffineMinOp",
    "AffineYieldOp",
    "BasisOp",
    "MapOp",
    "directives",
]

_INDEX_OR_VECTOR: Constraint[Type] = Constraint(
    "index", lambda type_: (type_.element if isinstance(type_, VectorType) else type_) is INDEX
)


class MapOp(Operation):
    """Computes one index from a map's results. The operands are its dims, then its symbols."""

    map = Attr(MAP)
    map_operands = Operands(INDEX)
    result = Result(INDEX)

    syntax = "custom<AppliedMap>($map, $map_operands) attr-dict"
    traits = (PURE,)
    promises = {FOLD, PATTERNS, SHAPES}

    def verify(self) -> None:
        if len(self.operands) != self.map.input_count:
            raise self.error("operand count and affine map dimension and symbol count must match")
        if not self.map.results:
            raise self.error("affine map expect at least one result")

    def may_trap(self) -> bool:
        parts = (part for expr in self.map.results for part in expr.walk())
        divisors = (p.rhs for p in parts if isinstance(p, Binary) and p.operator not in ("+", "*"))
        return not all(isinstance(each, Const) and each.value > 0 for each in divisors)


class AffineApplyOp(MapOp, name="affine.apply"):
    """The value of an affine expression."""

    promises = {CONVERT, FACTS, BOUNDS, EXECUTE}

    def verify(self) -> None:
        if len(self.map.results) != 1:
            raise self.error("mapping must produce one value")
        super().verify()


class AffineMinOp(MapOp, name="affine.min"):
    """The least of several affine expressions."""

    promises = {FACTS, BOUNDS, EXECUTE}


class AffineMaxOp(MapOp, name="affine.max"):
    """The greatest of several affine expressions."""

    promises = {FACTS, BOUNDS, EXECUTE}


class AffineYieldOp(Yield, name="affine.yield"):
    """Ends the region of an affine loop or conditional."""

    def verify(self) -> None:
        holder = self.parent_op
        if isinstance(holder, UnknownOp):
            return
        if holder is None or holder.name not in ("affine.for", "affine.if", "affine.parallel"):
            raise self.error("only terminates affine.if/for/parallel regions")
        if len(holder.results) != len(self.operands):
            raise self.error(
                "parent of yield must have same number of results as the yield operands"
            )
        if holder.result_types != self.operand_types:
            raise self.error("types mismatch between yield op and its parent")


class AffineForOp(CountingLoop, name="affine.for"):
    """Counts from the greatest lower bound up to, but not including, the least upper bound."""

    lower_bound_operands = Operands(INDEX)
    upper_bound_operands = Operands(INDEX)
    inits = Operands()
    lower_bound_map = Attr(MAP, "lowerBoundMap")
    upper_bound_map = Attr(MAP, "upperBoundMap")
    step = Attr(INDEX_INT)
    body = Body(implicit_terminator="affine.yield")

    syntax = "custom<AffineLoop>($lower_bound_map, $upper_bound_map, $step) attr-dict"
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE}

    def may_trap(self) -> bool:
        return self.step == 0

    def verify(self) -> None:
        if not self.body_block.arguments or self.induction_var.type is not INDEX:
            raise self.error(
                "expected body to have a single index argument for the induction variable"
            )
        if self.step < 0:
            raise self.error("expected step to be representable as a positive signed integer")
        for side, map_, inputs in (
            ("lower", self.lower_bound_map, self.lower_bound_operands),
            ("upper", self.upper_bound_map, self.upper_bound_operands),
        ):
            verify_inputs(self, map_, inputs)
            if not map_.results:
                raise self.error(f"expected {side} bound map to have at least one result")
        self.verify_carried(self.inits)


class AffineIfOp(Conditional, name="affine.if"):
    """Runs one of two regions, by whether its operands lie in an integer set."""

    condition = Attr(Raw(IntegerSet))
    set_inputs = Operands(INDEX)
    then_region = Body(implicit_terminator="affine.yield")
    else_region = Body(may_be_empty=True, implicit_terminator="affine.yield")

    syntax = """
        custom<AppliedMap>($condition, $set_inputs) `` custom<ArrowTypes>($values)
        $then_region (`else` $else_region^)? attr-dict
    """
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE}
    has_properties_in = SINCE_MLIR22

    @property
    def constraint_map(self) -> AffineMap:
        """The expressions that the set compares with zero."""
        exprs = [expr for expr, _ in self.condition.constraints]
        return AffineMap(self.condition.dim_count, self.condition.symbol_count, exprs)

    def verify(self) -> None:
        verify_inputs(self, self.condition, self.operands)
        super().verify()


class BasisOp(Operation):
    """Converts between a linear index and one index for each axis, outermost first.

    The basis gives the size of each axis. That of the outermost may be left out.
    """

    static_basis = Attr(INT64_ARRAY)

    traits = (PURE,)
    promises = {CONVERT, FOLD, PATTERNS}
    # One tool of mlir19 has no `static_basis` and another needs it. In braces, both accept it.
    has_properties_in = SINCE_MLIR22

    @property
    def axis_indices(self) -> Sequence[Value]:
        indices: Sequence[Value] = self.schema.members(self, self.schema.fields["multi_index"])
        return indices

    @property
    def basis(self) -> list[OpFoldResult]:
        return join_mixed(self.static_basis, self._dynamic_sizes)

    @property
    def _dynamic_sizes(self) -> Sequence[Value]:
        return self.schema.members(self, self.schema.fields["dynamic_basis"])

    @property
    def has_outer_bound(self) -> bool:
        return len(self.static_basis) == len(self.axis_indices)

    @property
    def inner_basis(self) -> list[OpFoldResult]:
        """The sizes of all axes but the outermost, which are all that the value depends on."""
        return self.basis[self.has_outer_bound :]

    def verify(self) -> None:
        sizes = self.static_basis
        if not self.axis_indices or len(self.axis_indices) - len(sizes) not in (0, 1):
            raise self.error(
                "should have an index for each basis element and up to one extra index"
            )
        if sizes.count(DYNAMIC) != len(self._dynamic_sizes):
            raise self.error("mismatch between dynamic and static basis")


class AffineDelinearizeIndexOp(BasisOp, name="affine.delinearize_index"):
    """Splits a linear index into one index for each axis."""

    linear_index = Operand(_INDEX_OR_VECTOR)
    dynamic_basis = Operands(INDEX)
    multi_index = Results(like="linear_index")

    syntax = """
        $linear_index `into` custom<MixedTuple>($dynamic_basis, $static_basis)
        attr-dict `:` type($multi_index)
    """
    promises = {FACTS, BOUNDS, EXECUTE}

    @property
    def has_oldest_form(self) -> bool:
        """Whether an operand gives the size of every axis, as it had to at first."""
        return len(self.dynamic_basis) == len(self.results)

    def may_trap(self) -> bool:
        return any((constant_int(size) or 0) <= 0 for size in self.inner_basis)

    def adopt_generic(self) -> None:
        all_dynamic = DenseArrayAttr([DYNAMIC] * (len(self.operands) - 1))
        self.attributes.setdefault("static_basis", all_dynamic)

    def verify(self) -> None:
        super().verify()
        if any(size <= 0 and size != DYNAMIC for size in self.static_basis):
            raise self.error("no basis element may be statically non-positive")


class AffineLinearizeIndexOp(BasisOp, name="affine.linearize_index"):
    """Joins one index for each axis into a linear one. If `disjoint`, each is within its size."""

    multi_index = Operands(like="linear_index")
    dynamic_basis = Operands(INDEX)
    disjoint = Attr(PRESENT, default=False)
    linear_index = Result(_INDEX_OR_VECTOR)

    syntax = """
        (`disjoint` $disjoint^)? ` ` `[` $multi_index `]`
        `by` custom<MixedTuple>($dynamic_basis, $static_basis) attr-dict `:` type($linear_index)
    """
    promises = {FACTS, BOUNDS, EXECUTE}

    def adopt_generic(self) -> None:
        if (written := self.attributes.get("disjoint")) in (TRUE, FALSE):
            self.update(disjoint=written is TRUE)

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & SINCE_MLIR22:
            form.inherent.setdefault("disjoint", FALSE)
