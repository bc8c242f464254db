"""`affine.parallel`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from dimopt.dialects.affine.directives import format_subscripts
from dimopt.dialects.affine.scope import verify_inputs
from dimopt.dialects.arith.atomic_kinds import (
    ATOMIC_KIND,
    ATOMIC_KIND_IN_MLIR19,
    applies_to,
    eras_of_numbers,
    from_mlir19,
)
from dimopt.dialects.scf.base import RegionFlow
from dimopt.dialects.scf.directives import declare
from dimopt.ir import (
    BOUNDS,
    CONVERT,
    EXECUTE,
    FACTS,
    I32,
    INDEX,
    PATTERNS,
    UNTIL_MLIR19,
    AffineExpr,
    AffineMap,
    ArrayAttr,
    Attr,
    Attribute,
    Body,
    DenseAttr,
    Era,
    IntegerAttr,
    LoopLike,
    Operands,
    TensorType,
    Value,
)
from dimopt.ir.affine import Dim, Symbol
from dimopt.ir.operation import GenericForm
from dimopt.syntax import Directive, Draft, OpParser, Printer, Use, kinds

# A short splat can claim any number of loops.
_MOST_LOOPS = 1 << 16


class _GroupSizes(kinds.Kind[Sequence[int]]):
    description = "32-bit signless integer elements attribute"

    def accepts(self, attribute: Attribute) -> bool:
        if not isinstance(attribute, DenseAttr):
            return False
        count = attribute.type.element_count or 0
        return (
            attribute.type.shape == (count,)
            and attribute.type.element is I32
            and count <= _MOST_LOOPS
        )

    def decode(self, attribute: DenseAttr) -> Sequence[int]:
        sizes = map(attribute.scalar_at, range(attribute.type.element_count or 0))
        return [size.value for size in sizes if isinstance(size, IntegerAttr)]

    def encode(self, value: Sequence[int]) -> Attribute:
        sizes = [IntegerAttr(size, I32) for size in value]
        return DenseAttr.of(sizes, TensorType([len(value)], I32))


def _read_bounds(parser: OpParser, draft: Draft, side: str, keyword: str) -> list[Use]:
    """`(0, max(%a, symbol(%b)))`: sets one map for all the loops, and gives its operands."""
    dims: dict[str, Use] = {}
    symbols: dict[str, Use] = {}

    def place(uses: dict[str, Use], use: Use) -> int:
        uses.setdefault(parser.words[use], use)
        return [*uses].index(parser.words[use])

    def group() -> list[AffineExpr]:
        is_list = parser.accept(keyword)
        map_, uses = parser.affine_subscripts("(") if is_list else parser.affine_subscript()
        new_dims = [Dim(place(dims, use)) for use in uses[: map_.dim_count]]
        new_symbols = [Symbol(place(symbols, use)) for use in uses[map_.dim_count :]]
        return [expr.substitute(new_dims, new_symbols) for expr in map_.results]

    groups = parser.bracketed("(", group)
    exprs = [expr for each in groups for expr in each]
    draft.set(f"{side}_map", AffineMap(len(dims), len(symbols), exprs))
    draft.set(f"{side}_groups", [len(each) for each in groups])
    return [*dims.values(), *symbols.values()]


class AffineGrid(Directive):
    """`(%i) = (0) to (min(%n, 8)) step (2) reduce ("addf") -> (f32) {...}`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        names = parser.bracketed("(", parser.operand)
        parser.expect("=")
        uses = _read_bounds(parser, draft, "lower", "max")
        parser.expect("to")
        draft.parts["map_operands"] = uses + _read_bounds(parser, draft, "upper", "min")
        has_steps = parser.accept("step")
        draft.set("steps", parser.bracketed("(", parser.integer) if has_steps else [1] * len(names))
        draft.set("reductions", [])
        if parser.accept("reduce"):
            listed = parser.bracketed("(", lambda: ATOMIC_KIND.read(parser))
            draft.set("reductions", [*map(ATOMIC_KIND.decode, listed)])
        draft.types["results"] = parser.arrow_types()
        draft.parts["body"] = [parser.region(declare(parser, names, [INDEX] * len(names)))]

    def write(self, printer: Printer, op: Any) -> None:
        def bounds(keyword: str, maps: Sequence[AffineMap], inputs: Sequence[Value]) -> str:
            texts = [(format_subscripts(printer, each, inputs), len(each.results)) for each in maps]
            return ", ".join(f"{keyword}({text})" if count > 1 else text for text, count in texts)

        lower = bounds("max", op.lower_maps, op.lower_operands)
        upper = bounds("min", op.upper_maps, op.upper_operands)
        printer.write(f"({printer.names(op.induction_vars)}) = ({lower}) to ({upper}) ")
        if any(step != 1 for step in op.steps):
            printer.write(f"step ({', '.join(map(str, op.steps))}) ")
        if op.results:
            quoted = ", ".join(f'"{kind}"' for kind in op.reductions)
            printer.write(f"reduce ({quoted}) -> ({printer.types_of(op.results)}) ")
        printer.region(op.body, entry_arguments=False)


def _split(map_: AffineMap, sizes: Sequence[int]) -> list[AffineMap]:
    return [
        AffineMap(map_.dim_count, map_.symbol_count, map_.results[end - size : end])
        for size, end in zip(sizes, accumulate(sizes), strict=True)
    ]


class AffineParallelOp(RegionFlow, LoopLike, name="affine.parallel"):
    """Runs its body for each point of a grid, in any order, and reduces what each run yields.

    Each loop has a group of the results of each map, whose greatest or least is its bound.
    """

    map_operands = Operands(INDEX)
    reductions = Attr(kinds.ListOf(ATOMIC_KIND))
    lower_map = Attr(kinds.MAP, "lowerBoundsMap")
    lower_groups = Attr(_GroupSizes(), "lowerBoundsGroups")
    upper_map = Attr(kinds.MAP, "upperBoundsMap")
    upper_groups = Attr(_GroupSizes(), "upperBoundsGroups")
    steps = Attr(kinds.ListOf(kinds.INT64))
    body = Body(implicit_terminator="affine.yield")

    syntax = """
        custom<AffineGrid>(
            $reductions, $lower_map, $lower_groups, $upper_map, $upper_groups, $steps
        ) attr-dict
    """
    promises = {PATTERNS, CONVERT, FACTS, BOUNDS, EXECUTE}
    is_parallel = True

    @property
    def induction_vars(self) -> Sequence[Value]:
        return self.body.entry.arguments

    @property
    def lower_maps(self) -> list[AffineMap]:
        """One map of `lower_operands` for each loop."""
        return _split(self.lower_map, self.lower_groups)

    @property
    def upper_maps(self) -> list[AffineMap]:
        """One map of `upper_operands` for each loop."""
        return _split(self.upper_map, self.upper_groups)

    @property
    def lower_operands(self) -> Sequence[Value]:
        return self.operands[: self.lower_map.input_count]

    @property
    def upper_operands(self) -> Sequence[Value]:
        return self.operands[self.lower_map.input_count :]

    def may_trap(self) -> bool:
        return any(step <= 0 for step in self.steps)

    def adopt_generic(self) -> None:
        if isinstance(numbers := self.attributes.get("reductions"), ArrayAttr):
            self.eras = self.eras & eras_of_numbers(numbers.items, self.result_types) or self.eras

    def older_reading(self) -> dict[str, Attribute]:
        if not isinstance(numbers := self.attributes.get("reductions"), ArrayAttr):
            return {}
        return {"reductions": ArrayAttr([*map(from_mlir19, numbers.items)])}

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & UNTIL_MLIR19 and {*self.reductions} <= {*ATOMIC_KIND_IN_MLIR19.keywords}:
            form.inherent["reductions"] = kinds.ListOf(ATOMIC_KIND_IN_MLIR19).encode(
                self.reductions
            )

    def verify(self) -> None:
        if [counter.type for counter in self.induction_vars] != [INDEX] * len(self.steps):
            raise self.error("expects one induction variable of index type for each step")
        for side, map_, groups, inputs in (
            ("lower", self.lower_map, self.lower_groups, self.lower_operands),
            ("upper", self.upper_map, self.upper_groups, self.upper_operands),
        ):
            if (
                len(groups) != len(self.steps)
                or sum(groups) != len(map_.results)
                or min(groups, default=1) < 1
            ):
                raise self.error(f"expects one group of {side} bounds for each step")
            verify_inputs(self, map_, inputs)
        if len(self.reductions) != len(self.results):
            raise self.error("a reduction must be specified for each output")
        for kind, type_ in zip(self.reductions, self.result_types, strict=True):
            if not applies_to(kind, type_):
                raise self.error("result type cannot match reduction attribute")

    def verify_regions(self) -> None:
        self.verify_yield(self.body, "affine.yield")
