"""The ops of the scf dialect, but for those in `parallel`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from dimopt.dialects.scf import directives
from dimopt.dialects.scf.base import Conditional, CountingLoop, RegionFlow, Yield
from dimopt.ir import (
    BLOCKING,
    BOUNDS,
    DYNAMIC,
    EXECUTE,
    FACTS,
    I1,
    INDEX,
    NO_TERMINATOR,
    PATTERNS,
    PURE,
    SHAPES,
    SIGNLESS,
    SINCE_MLIR22,
    TERMINATOR,
    Attr,
    Attribute,
    Bodies,
    Body,
    CarriedValue,
    LoopBounds,
    LoopLike,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    OptionalAttr,
    Region,
    TensorType,
    UnknownOp,
    Value,
    constant_int,
    join_mixed,
)
from dimopt.ir.attributes import dialect_attribute_name
from dimopt.syntax.kinds import ARRAY, INT64_ARRAY, PRESENT

__all__ = [
    "ConditionOp",
    "ExecuteRegionOp",
    "ForOp",
    "ForallOp",
    "IfOp",
    "InParallelOp",
    "IndexSwitchOp",
    "WhileOp",
    "YieldOp",
    "directives",
]

_GPU_MAPPINGS = ("block", "lane", "mask", "memory_space", "thread", "warp", "warpgroup")


class YieldOp(Yield, name="scf.yield"):
    """Ends a region, handing values to the op that holds it."""

    parents = ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")


class ForOp(CountingLoop, name="scf.for"):
    """Counts from the lower bound up to, but not including, the upper, by a positive step."""

    lower_bound = Operand(SIGNLESS)
    upper_bound = Operand(SIGNLESS, like="lower_bound")
    step = Operand(SIGNLESS, like="lower_bound")
    init_args = Operands()
    unsigned_cmp = Attr(PRESENT, "unsignedCmp", default=False, known_in=SINCE_MLIR22)
    body = Body(implicit_terminator="scf.yield")

    syntax = "(`unsigned` $unsigned_cmp^)? custom<CountedLoop>() attr-dict"
    promises = {FACTS, BOUNDS, EXECUTE}

    @property
    def loop_bounds(self) -> Sequence[LoopBounds]:
        return [LoopBounds(self.lower_bound, self.upper_bound, self.step)]

    def verify(self) -> None:
        self.verify_carried(self.init_args)
        if self.induction_var.type is not self.step.type:
            raise self.error("expected induction variable to be same type as bounds and step")


class IfOp(Conditional, name="scf.if"):
    """Runs one of two regions."""

    condition = Operand(I1)
    then_region = Body(implicit_terminator="scf.yield")
    else_region = Body(may_be_empty=True, implicit_terminator="scf.yield")

    syntax = """
        $condition `` custom<ParenthesizedResults>() $then_region (`else` $else_region^)? attr-dict
    """
    promises = {FACTS, BOUNDS, EXECUTE}

    def regions_entered(self, number_of: Callable[[Value], int | None]) -> Sequence[Region]:
        holds = number_of(self.condition)
        return self.regions if holds is None else [self.regions[0 if holds else 1]]


class ConditionOp(Operation, name="scf.condition"):
    """Hands its values to the body of an `scf.while` or, if the condition fails, to its results."""

    condition = Operand(I1)
    args = Operands()

    syntax = "`(` $condition `)` attr-dict ($args^ `:` type($args))?"
    traits = (PURE, TERMINATOR)
    parents = ("scf.while",)


class WhileOp(RegionFlow, LoopLike, name="scf.while"):
    """Runs `before` and `after` in turn until the condition that ends `before` fails."""

    inits = Operands()
    before = Body()
    after = Body()

    syntax = "`` custom<WhileHead>() `do` $after attr-dict-with-keyword"
    promises = {PATTERNS, FACTS, BOUNDS, SHAPES, EXECUTE}

    @property
    def condition_op(self) -> ConditionOp:
        condition = self.before.entry.last
        assert isinstance(condition, ConditionOp)
        return condition

    def carried_values(self) -> Sequence[CarriedValue]:
        before, after = self.before.entry, self.after.entry
        entering = [
            CarriedValue([(self, argument.index), (after.terminator, argument.index)], [argument])
            for argument in before.arguments
        ]
        return entering + [
            CarriedValue([(before.terminator, 1 + result.index)], [argument, result])
            for argument, result in zip(after.arguments, self.results, strict=True)
        ]

    def verify(self) -> None:
        for field, kind in (("before", ConditionOp), ("after", YieldOp)):
            if not isinstance(getattr(self, field).entry.last, kind):
                raise self.error(f"expects the '{field}' region to terminate with '{kind.name}'")

    def verify_regions(self) -> None:
        before, after, passed = self.before.entry, self.after.entry, self.condition_op.args
        self.verify_edge("parent operands to Region #0", self.inits, before.arguments)
        self.verify_edge("Operation scf.condition to Region #1", passed, after.arguments)
        self.verify_edge("Operation scf.condition to parent", passed, self.results)
        self.verify_edge(
            "Operation scf.yield to Region #0", after.terminator.operands, before.arguments
        )


class ExecuteRegionOp(RegionFlow, name="scf.execute_region"):
    """Runs a region once. The region may have several blocks."""

    no_inline = Attr(PRESENT, default=False, known_in=SINCE_MLIR22)
    body = Body(may_branch=True)

    syntax = "`` custom<ArrowTypes>($values) (`no_inline` $no_inline^)? $body attr-dict"
    promises = {PATTERNS, FACTS, BOUNDS, SHAPES, EXECUTE}

    def carried_values(self) -> Sequence[CarriedValue]:
        return self.results_yielded_by(self.regions)

    def verify(self) -> None:
        if self.body.entry.arguments:
            raise self.error("region cannot have any arguments")

    def verify_regions(self) -> None:
        for block in self.body.blocks:
            if isinstance(block.last, YieldOp):
                self.verify_edge("Operation scf.yield to parent", block.last.operands, self.results)


class IndexSwitchOp(RegionFlow, name="scf.index_switch"):
    """Runs the region of the case that equals its argument, or else the default region."""

    arg = Operand(INDEX)
    cases = Attr(INT64_ARRAY)
    default_region = Body(implicit_terminator="scf.yield")
    case_regions = Bodies()

    syntax = """
        $arg attr-dict `` custom<SwitchResults>()
        `` custom<SwitchCases>($cases) `` `default` $default_region
    """
    promises = {PATTERNS, FACTS, BOUNDS, SHAPES, EXECUTE}

    def carried_values(self) -> Sequence[CarriedValue]:
        return self.results_yielded_by(self.regions)

    def regions_entered(self, number_of: Callable[[Value], int | None]) -> Sequence[Region]:
        case, regions = number_of(self.arg), dict(zip(self.cases, self.case_regions, strict=True))
        return self.regions if case is None else [regions.get(case, self.default_region)]

    def verify(self) -> None:
        cases, regions = self.cases, self.case_regions
        if len(cases) != len(regions):
            raise self.error(f"has {len(regions)} case regions but {len(cases)} case values")
        seen = set()
        for case in cases:
            if case in seen:
                raise self.error(f"has duplicate case value: {case}")
            seen.add(case)
        self.verify_no_arguments()

    def verify_regions(self) -> None:
        for region in self.regions:
            self.verify_yield(region, YieldOp.name)


class InParallelOp(Operation, name="scf.forall.in_parallel"):
    """Ends an `scf.forall` with the ops that put one thread's part into the shared tensors."""

    body = Body()

    syntax = "$body attr-dict"
    traits = (PURE, TERMINATOR, NO_TERMINATOR)
    parents = ("scf.forall",)

    def verify_regions(self) -> None:
        loop = self.parent_op
        assert isinstance(loop, ForallOp)
        for op in self.body.entry.ops:
            if op.name == "tensor.parallel_insert_slice":
                if op.operands[1] not in loop.region_out_args:
                    raise op.error("may only insert into an output block argument")
            elif not isinstance(op, UnknownOp):
                raise self.error("expected only tensor.parallel_insert_slice ops")


def may_map_to_a_device(attribute: Attribute) -> bool:
    """Which attributes of other dialects do is for those dialects to say."""
    dialect, _, mnemonic = (dialect_attribute_name(attribute) or "").partition(".")
    return mnemonic in _GPU_MAPPINGS if dialect == "gpu" else bool(dialect)


class ForallOp(RegionFlow, LoopLike, name="scf.forall"):
    """Runs its body once for each point of a grid, in any order or all at once."""

    dynamic_lower_bound = Operands(INDEX)
    dynamic_upper_bound = Operands(INDEX)
    dynamic_step = Operands(INDEX)
    outputs = Operands(TensorType)
    static_lower_bound = Attr(INT64_ARRAY, "staticLowerBound")
    static_upper_bound = Attr(INT64_ARRAY, "staticUpperBound")
    static_step = Attr(INT64_ARRAY, "staticStep")
    mapping = OptionalAttr(ARRAY)
    body = Body()

    syntax = """
        custom<ParallelLoop>(
            $dynamic_lower_bound, $static_lower_bound,
            $dynamic_upper_bound, $static_upper_bound,
            $dynamic_step, $static_step
        ) attr-dict
    """
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE, BLOCKING, SHAPES}
    is_parallel = True

    @property
    def rank(self) -> int:
        return len(self.static_lower_bound)

    @property
    def lower_bounds(self) -> list[OpFoldResult]:
        return join_mixed(self.static_lower_bound, self.dynamic_lower_bound)

    @property
    def upper_bounds(self) -> list[OpFoldResult]:
        return join_mixed(self.static_upper_bound, self.dynamic_upper_bound)

    @property
    def steps(self) -> list[OpFoldResult]:
        return join_mixed(self.static_step, self.dynamic_step)

    @property
    def loop_bounds(self) -> Sequence[LoopBounds]:
        return [*map(LoopBounds, self.lower_bounds, self.upper_bounds, self.steps)]

    @property
    def is_normalized(self) -> bool:
        """Whether each counter runs from 0 in steps of 1."""
        pairs = zip(self.lower_bounds, self.steps, strict=True)
        return all(constant_int(lower) == 0 and constant_int(step) == 1 for lower, step in pairs)

    @property
    def induction_vars(self) -> Sequence[Value]:
        return self.body.entry.arguments[: self.rank]

    @property
    def region_out_args(self) -> Sequence[Value]:
        return self.body.entry.arguments[self.rank :]

    @property
    def in_parallel(self) -> InParallelOp:
        terminator = self.body.entry.last
        assert isinstance(terminator, InParallelOp)
        return terminator

    def carried_values(self) -> Sequence[CarriedValue]:
        first = len(self.operands) - len(self.results)
        return [
            CarriedValue([(self, first + result.index)], [argument, result])
            for argument, result in zip(self.region_out_args, self.results, strict=True)
        ]

    def verify(self) -> None:
        rank, outputs = self.rank, self.outputs
        if len(self.results) != len(outputs):
            raise self.error(
                f"produces {len(self.results)} results, but has only {len(outputs)} outputs"
            )
        self._verify_list("lower bound", self.static_lower_bound, self.dynamic_lower_bound)
        self._verify_list("upper bound", self.static_upper_bound, self.dynamic_upper_bound)
        self._verify_list("step", self.static_step, self.dynamic_step)
        if len(self.body.entry.arguments) != rank + len(outputs):
            raise self.error(f"region expects {rank + len(outputs)} arguments")
        for number, counter in enumerate(self.induction_vars):
            if counter.type is not INDEX:
                raise self.error(f"expects {number}-th block argument to be an index")
        for output, shared, result in zip(outputs, self.region_out_args, self.results, strict=True):
            if not output.type is shared.type is result.type:
                raise self.error(
                    f"type mismatch between {result.index}-th output "
                    "and corresponding block argument"
                )
        if self.mapping and self.mapping.items:
            if not all(map(may_map_to_a_device, self.mapping.items)):
                raise self.error(
                    "attribute 'mapping' failed to satisfy constraint: "
                    "Device Mapping array attribute"
                )
            ids = [each for each in self.mapping.items if not str(each).startswith("#gpu.mask<")]
            if len(ids) != rank:
                raise self.error("mapping attribute size must match op rank")
        if not isinstance(self.body.entry.last, InParallelOp):
            raise self.error(f"expects regions to end with '{InParallelOp.name}'")

    def _verify_list(self, noun: str, static: Sequence[int], dynamic: Sequence[Value]) -> None:
        if len(static) != self.rank:
            raise self.error(f"expected {self.rank} {noun} values, got {len(static)}")
        if static.count(DYNAMIC) != len(dynamic):
            raise self.error(f"expected {static.count(DYNAMIC)} dynamic {noun} values")
