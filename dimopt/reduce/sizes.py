"""Shrinks static sizes. This works on the text, so that it reaches the ops of every dialect."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from dimopt.check.program import Program
from dimopt.interp import Array, Signature, Tensor
from dimopt.ir import ShapedType, Value
from dimopt.reduce.candidates import Candidate

_IN_TYPE = r"(?<=[<x?])\d+(?=x)|(?<=[<x]\[)\d+(?=\]x)"
_ON_ITS_OWN = r"(?<![\w.$#%@^-])\d+(?![\w.$])"
_STRING = r'"(?:[^"\\]|\\.)*"'


@dataclass(frozen=True)
class ShrinkSizes:
    """Replaces a size wherever it stands, so that sizes that were equal stay so."""

    smaller: Callable[[int], int]
    includes_numbers: bool
    """Whether an equal number outside a type, such as a slice's size or a loop's bound, follows."""
    name: str = "shrinking sizes"

    def _sizes(self, candidate: Candidate) -> list[int]:
        shaped = [type_ for type_ in candidate.types if isinstance(type_, ShapedType)]
        sizes = {size for type_ in shaped for size in type_.shape if size}
        return sorted(size for size in sizes if 0 < self.smaller(size) < size)

    def count(self, candidate: Candidate) -> int:
        return len(self._sizes(candidate))

    def without(self, base: Candidate, contents: Mapping[Value, Array], run: slice) -> Candidate:
        new = {str(size): str(self.smaller(size)) for size in self._sizes(base)[run]}
        pattern = "|".join([_STRING, _IN_TYPE, *[_ON_ITS_OWN] * self.includes_numbers])
        edited = Candidate(re.sub(pattern, lambda found: new.get(found[0], found[0]), base.text))
        candidate = Candidate.of(edited.module)
        if witness := base.witness:
            arguments = Signature(
                Program(candidate.module).entries[witness.function]
            ).data_arguments
            inputs = [*map(_cropped, witness.inputs, arguments), *witness.inputs[len(arguments) :]]
            candidate.witness = replace(witness, inputs=inputs, previous=None)
        return candidate


def _cropped(data: Array, argument: Value) -> Array:
    shape = argument.type.shape if isinstance(argument.type, ShapedType) else ()
    return Tensor(data).read(tuple(map(slice, shape))).data


# Halving keeps a size the product of others where setting each to 2 would not.
SIZE_STRATEGIES = tuple(
    ShrinkSizes(smaller, includes_numbers)
    for smaller in (lambda n: 1, lambda n: 2, lambda n: n // 2, lambda n: n - 1 if n < 9 else n)
    for includes_numbers in (False, True)
)
