"""What linalg ops share: `ins` and `outs`, and the rules of a loop nest."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

from dimopt.ir import (
    BOUNDS,
    EXECUTE,
    FACTS,
    PADDING,
    PATTERNS,
    RECURSIVE_EFFECTS,
    SHAPES,
    STRUCTURE,
    AffineMap,
    Axis,
    Block,
    Constraint,
    ContainerType,
    DimoptError,
    Effect,
    MemRefType,
    Shape,
    ShapedResults,
    ShapedType,
    TensorType,
    Type,
    Value,
)
from dimopt.ir.traits import NO_EFFECT

SCALAR_OR_RANKED: Constraint[Type] = Constraint(
    "a scalar, or a ranked tensor or memref",
    lambda type_: isinstance(type_, ShapedType) or not isinstance(type_, ContainerType),
)


def looped_shape(type_: Type) -> Shape:
    """The axes that loops can index. A vector counts as one element."""
    return type_.shape if isinstance(type_, TensorType | MemRefType) else ()


def looped_element(type_: Type) -> Type:
    """What one iteration sees of an operand."""
    return type_.element if isinstance(type_, TensorType | MemRefType) else type_


def tensor_types(values: Sequence[Value]) -> list[Type]:
    """The types of the results that these outputs give."""
    return [value.type for value in values if isinstance(value.type, TensorType)]


def format_shape(shape: Shape) -> str:
    return f"[{', '.join('?' if size is None else str(size) for size in shape)}]"


class DestinationOp(ShapedResults):
    """An op that writes its memref outputs in place, and gives a result for each tensor one."""

    traits = (RECURSIVE_EFFECTS,)
    promises = {FACTS, BOUNDS}

    @property
    def input_count(self) -> int:
        return len(self.operands) - 1

    @property
    def ins(self) -> tuple[Value, ...]:
        return self.operands[: self.input_count]

    @property
    def outs(self) -> tuple[Value, ...]:
        return self.operands[self.input_count :]

    def effects(self) -> Effect:
        if MemRefType not in [type(value.type) for value in self.operands]:
            return NO_EFFECT
        writes = any(isinstance(value.type, MemRefType) for value in self.outs)
        return Effect.READ | Effect.WRITE if writes else Effect.READ

    def size_of(self, result: Value, axis: int) -> Axis:
        return self.outs[result.index], axis

    def with_operands(self, operands: Sequence[Value]) -> Self:
        """A detached copy on other operands, whose results have the types of its new outputs."""
        regions = [region.clone() for region in self.regions]
        copy = type(self)(
            operands, (), dict(self.attributes), regions, (), self.segments, self.location
        )
        copy.results = tuple(Value(t, copy, n) for n, t in enumerate(tensor_types(copy.outs)))
        copy.inherit(self)
        return copy

    def is_valid_on(self, types: Sequence[Type]) -> bool:
        """Whether it would verify with operands of these types."""
        trial = self.with_operands([Value(type_, None, 0) for type_ in types])
        try:
            trial.verify()
        except DimoptError:
            return False
        finally:
            trial.erase()
        return True

    def verify_destinations(self) -> None:
        wanted = tensor_types(self.outs)
        if len(wanted) != len(self.results):
            raise self.error(
                f"expected the number of tensor results ({len(self.results)}) to be equal to the "
                f"number of output tensors ({len(wanted)})"
            )
        for result, type_ in zip(self.results, wanted, strict=True):
            if result.type is not type_:
                raise self.error(
                    f"expected type of output #{result.index} ('{type_}') to match type of "
                    f"corresponding result ('{result.type}')"
                )
        if {TensorType, MemRefType} <= {type(value.type) for value in self.operands}:
            raise self.error("expected to have pure tensor or buffer semantics")


class LinalgOp(DestinationOp):
    """A perfect loop nest around a scalar computation."""

    has_only_type_rules = True
    promises = {PATTERNS, STRUCTURE, SHAPES, EXECUTE, PADDING}

    def loop_maps(self) -> Sequence[AffineMap]:
        """For each operand, the map from the loops to its axes."""
        raise NotImplementedError

    def iterators(self) -> Sequence[str]:
        """For each loop, "parallel" or "reduction". By default, the output's loops are parallel."""
        return iterators_of_output(self.loop_maps()[-1])

    def payload(self) -> Block:
        """One iteration, with an argument for each operand. Clone from it; do not change it."""
        return self.regions[0].entry

    def verify_own_rules(self) -> None:
        """What must hold before `loop_maps` and `iterators` may be called."""

    def verify(self) -> None:
        self.verify_own_rules()
        self.verify_destinations()
        maps = tuple(self.loop_maps())
        if problem := _nest_problem(maps, len(self.iterators()), self.operand_types):
            raise self.error(problem)
        if self.regions:
            self._verify_arguments(self.regions[0].entry)

    def _verify_arguments(self, block: Block) -> None:
        if len(block.arguments) != len(self.operands):
            raise self.error(
                "expected as many non-induction variable region arguments as the number of "
                "input/output operands"
            )
        for argument, operand in zip(block.arguments, self.operands, strict=True):
            if argument.type is not (element := looped_element(operand.type)):
                raise self.error(
                    f"expected type of bb argument #{argument.index} ('{argument.type}') to match "
                    f"element or self type of the corresponding operand ('{element}')"
                )

    def verify_regions(self) -> None:
        if self.payload().terminator.name != "linalg.yield":
            raise self.error("expects regions to end with 'linalg.yield'")


@lru_cache(maxsize=256)
def iterators_of_output(output: AffineMap) -> tuple[str, ...]:
    kept = output.bare_dims
    return tuple("parallel" if loop in kept else "reduction" for loop in range(output.dim_count))


@lru_cache(maxsize=4096)
def _nest_problem(maps: Sequence[AffineMap], loop_count: int, types: Sequence[Type]) -> str | None:
    if len(maps) != len(types):
        return (
            f"expected the number of indexing_map ({len(maps)}) to be equal to the number of "
            f"input/output operands ({len(types)})"
        )
    shapes = [looped_shape(type_) for type_ in types]
    extents: dict[int, int | None] = {}
    for number, (map_, shape) in enumerate(zip(maps, shapes, strict=True)):
        if map_.symbol_count:
            return f"unexpected symbols in indexing_map #{number}"
        if map_.dim_count != loop_count:
            return (
                f"expected indexing_map #{number} to have {loop_count} dim(s) to match the number "
                "of loops"
            )
        if len(shape) != len(map_.results):
            return (
                f"expected operand #{number} rank ({len(shape)}) to match the result rank of "
                f"indexing_map ({len(map_.results)})"
            )
        for loop, size in zip(map_.bare_dims, shape, strict=True):
            if loop is not None:
                extents.setdefault(loop, size)
    if len(extents) < loop_count:
        loop = min(set(range(loop_count)) - extents.keys())
        return f"invalid indexing maps are non-invertible: no axis is indexed by just d{loop}"
    last = [size - 1 for _, size in sorted(extents.items()) if size is not None]
    return _bounds_problem(maps, shapes, last) if len(last) == loop_count else None


def _bounds_problem(
    maps: Sequence[AffineMap], shapes: Sequence[Shape], last: Sequence[int]
) -> str | None:
    """Checks the elements that the first and the last iteration touch."""
    for number, (map_, shape) in enumerate(zip(maps, shapes, strict=True)):
        starts, ends = map_.evaluate([0] * len(last)), map_.evaluate(last)
        if starts is None or ends is None:
            return f"an index into operand #{number} overflows, or has a divisor less than 1"
        for axis, (size, start, end) in enumerate(zip(shape, starts, ends, strict=True)):
            if not size:
                continue
            if min(start, end) < 0:
                return f"unexpected result less than 0 at expression #{axis} in {map_}"
            needed, is_bare = max(start, end) + 1, map_.bare_dims[axis] is not None
            if needed > size or (is_bare and needed != size):
                relation = "" if is_bare else "greater than or equal to "
                return (
                    f"inferred input/output operand #{number} has shape's dimension #{axis} to be "
                    f"{relation}{needed}, but found {size}"
                )
    return None
