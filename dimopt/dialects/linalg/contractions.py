"""Matrix products and their kin, each given by its layout."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from dimopt.dialects.linalg.base import iterators_of_output
from dimopt.dialects.linalg.named import CAST, OPERANDS_AND_RESULTS, NamedOp
from dimopt.dialects.linalg.scalars import ElementTypeError, Formula
from dimopt.ir import (
    CONVERT,
    SINCE_MLIR22,
    AffineMap,
    Attr,
    ComplexType,
    OptionalAttr,
)
from dimopt.syntax import kinds

_WITH_MAPS = (
    "(`indexing_maps` `=` $indexing_maps^)? `` custom<NamedAttrs>($indexing_maps) "
    + OPERANDS_AND_RESULTS
)


@cache
def maps_of_layout(layout: str) -> tuple[AffineMap, ...]:
    """From `mnk: mk kn mn`, which names the loops and then each operand's axes; `-` is a scalar."""
    loops, _, operands = layout.partition(":")
    return tuple(
        AffineMap.of_dims(len(loops), map(loops.index, axes.strip("-")))
        for axes in operands.split()
    )


class ContractionOp(NamedOp):
    """Adds products of the inputs' elements to the output, in the output's type."""

    layout: ClassVar[str]

    def wanted_inputs(self) -> int:
        return self.layout.count(" ") - 1

    def loop_maps(self) -> Sequence[AffineMap]:
        return maps_of_layout(self.layout)

    @classmethod
    def compute(cls, formula: Formula, function: str) -> int:
        *inputs, output = formula.types[: formula.argument_count]
        if isinstance(output, ComplexType) and inputs != [output, output]:
            raise ElementTypeError("expected add/mul op in the body, and no cast to complex")
        return formula.accumulate_product()


class MatmulLikeOp(ContractionOp):
    """Since mlir22, its maps may transpose or broadcast the inputs."""

    indexing_maps = Attr(kinds.MAPS)

    syntax = _WITH_MAPS
    promises = {CONVERT}

    def loop_maps(self) -> Sequence[AffineMap]:
        return self.indexing_maps

    def iterators(self) -> Sequence[str]:
        return iterators_of_output(maps_of_layout(self.layout)[-1])

    def verify_own_rules(self) -> None:
        super().verify_own_rules()
        if "indexing_maps" not in self.attributes:
            return
        if len(self.indexing_maps) != 3:
            raise self.error("Indexing_map attribute must have 3 affine maps.")
        usual = maps_of_layout(self.layout)
        for map_, plain in zip(self.indexing_maps[:2], usual, strict=False):
            if not set(map_.results) <= set(plain.results):
                raise self.error("Unexpected dim expression in map result.")
            if len(map_.results) < len(plain.results) and plain.dim_count - 1 not in map_.bare_dims:
                raise self.error("Invalid broadcast requested: it must keep the contracted dim.")
        if not all(map_.is_projected_permutation for map_ in self.indexing_maps):
            raise self.error("expected indexing maps to be projected permutations")
        if self.layout[0] == "b" and self.indexing_maps[2] is not usual[2]:
            raise self.error("Invalid output map result dimension.")


class MatmulOp(MatmulLikeOp, name="linalg.matmul"):
    """The product of two matrices, added to a third."""

    layout = "mnk: mk kn mn"
    indexing_maps = Attr(kinds.MAPS, default=maps_of_layout(layout), known_in=SINCE_MLIR22)
    cast = OptionalAttr(CAST)


class BatchMatmulOp(MatmulLikeOp, name="linalg.batch_matmul"):
    """A matrix product for each index of the first axis."""

    layout = "bmnk: bmk bkn bmn"
    indexing_maps = Attr(kinds.MAPS, default=maps_of_layout(layout), known_in=SINCE_MLIR22)
    cast = OptionalAttr(CAST, known_in=SINCE_MLIR22)


class BatchReduceMatmulOp(MatmulLikeOp, name="linalg.batch_reduce_matmul"):
    """The sum of a batch of matrix products."""

    layout = "bmnk: bmk bkn mn"
    obeys_cast = False
    indexing_maps = Attr(kinds.MAPS, default=maps_of_layout(layout), known_in=SINCE_MLIR22)
    cast = OptionalAttr(CAST, known_in=SINCE_MLIR22)


class ContractOp(ContractionOp, name="linalg.contract"):
    """Any contraction of two inputs. The loops that its output lacks are summed over."""

    indexing_maps = Attr(kinds.MAPS)
    cast = OptionalAttr(CAST)

    syntax = _WITH_MAPS
    known_in = SINCE_MLIR22
    promises = {CONVERT}

    def wanted_inputs(self) -> int:
        return 2

    def loop_maps(self) -> Sequence[AffineMap]:
        return self.indexing_maps

    def verify_own_rules(self) -> None:
        super().verify_own_rules()
        maps = self.indexing_maps
        if len(maps) != 3:
            raise self.error("expected 3 indexing maps")
        if not all(map_.is_projected_permutation for map_ in maps):
            raise self.error("provided affine_map is not a projected permutation")
        if len({map_.dim_count for map_ in maps}) > 1:
            raise self.error("iteration spaces of provided affine_maps differ")
        for loop in range(maps[0].dim_count):
            uses = sum(loop in map_.bare_dims for map_ in maps)
            if uses < 2 and loop not in maps[-1].bare_dims:
                problem = "is neither a contracting dim nor of parallel iteration type"
                problem = problem if uses else "not used to access any operand"
                raise self.error(f"iteration space dim at index {loop} {problem}")
        if "reduction" not in self.iterators():
            raise self.error("'indexing_maps' do not specify a contracting dimension")
