"""Running one function on numpy arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from dimopt.interp.dtypes import Array
from dimopt.interp.errors import Trap
from dimopt.interp.instance import Instance
from dimopt.interp.limits import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STEPS
from dimopt.interp.machine import Provider
from dimopt.interp.tensors import Tensor
from dimopt.ir import Operation


def execute(
    module: Operation,
    function: str | None = None,
    inputs: Sequence[Any] = (),
    *,
    constants: Sequence[int] = (),
    ordered: bool = False,
    max_memory: int = DEFAULT_MAX_MEMORY,
    max_steps: int = DEFAULT_MAX_STEPS,
    provider: Provider | None = None,
) -> list[Array]:
    """The outputs of `function` on a fresh instance of `module`; a scalar is a 0-d array.

    An output with undefined elements is a trap. `Instance` gives such outputs with their masks.
    """
    instance = Instance(
        module, ordered=ordered, max_memory=max_memory, max_steps=max_steps, provider=provider
    )
    target = instance.function(function)
    outputs = instance.call(target, inputs, constants)
    for position, output in enumerate(outputs):
        if not output.is_defined:
            trap = Trap(describe_undefined(position, output))
            trap.locate(target)
            raise trap
    return [np.array(output.data, order="C") for output in outputs]


def describe_undefined(position: int, output: Tensor) -> str:
    if not output.shape:
        return f"gives an undefined value as result {position}"
    first = [int(at) for at in np.unravel_index(output.mask.argmax(), output.shape)]
    return (
        f"leaves {np.count_nonzero(output.mask)} of the {output.data.size} elements of "
        f"result {position} undefined, the first at {first}"
    )
