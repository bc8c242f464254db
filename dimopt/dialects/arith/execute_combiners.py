"""Running a binary arith op that another op names, as reductions and atomic updates do."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from dimopt.dialects.arith.combiners import neutral_element
from dimopt.interp import CannotRunError, Frame, Tensor
from dimopt.interp.contraction import fold_in_order, terms_first
from dimopt.interp.elementwise import Elementwise
from dimopt.interp.plans import model_of
from dimopt.interp.tensors import choose, either
from dimopt.ir import Block, Operation, Type
from dimopt.ir.registry import op_class


@cache
def _detached(name: str, element: Type) -> Operation:
    return op_class(name)(Block([element, element]).arguments, [element])


class ArrayCombiner:
    """The arith op `name` on arrays of `element`s, which are broadcast together."""

    def __init__(self, frame: Frame, name: str, element: Type) -> None:
        self._frame = frame
        self._op = _detached(name, element)
        model = model_of(self._op)
        assert isinstance(model, Elementwise)
        self._model = model

    def __call__(self, a: Tensor, b: Tensor) -> Tensor:
        combined: Tensor = self._model.apply(self._op, self._frame, [a, b])
        return combined

    def neutral(self, signed_zero: bool = False) -> Tensor:
        """What a reduction with no accumulator starts from. See `neutral_element`."""
        attribute = neutral_element(self._op, signed_zero)
        if attribute is None:
            raise CannotRunError(f"cannot be run: '{self._op.name}' has no neutral element here")
        return self._frame.machine.constant(attribute)

    def reduce(
        self, acc: Tensor, terms: Tensor, axes: Sequence[int], mask: Tensor | None
    ) -> Tensor:
        """Combines the terms whose mask is set into `acc`, which has size 1 along `axes`."""
        if mask is not None:
            terms = choose(mask, terms, self.neutral(signed_zero=True))
        if not self._model.is_associative:
            assert self._model.ufunc
            total = fold_in_order(self._model.ufunc, acc.data, terms.data, axes)
            return Tensor(total, either([acc.undefined, terms.spoiled_along(tuple(axes))]))
        rows = terms.rearranged(lambda array: terms_first(array, axes))
        while count := rows.shape[0]:
            if count % 2:
                acc = self(acc, rows.read((count - 1,)))
            half = count // 2
            rows = self(rows.read((slice(half),)), rows.read((slice(half, 2 * half),)))
        return acc
