"""The interpreter: runs IR on numpy arrays, and traps on undefined behaviour.

    instance = Instance(module, ordered=True)       # Its globals last from call to call.
    outputs = instance.call("main", [array, 32])    # Each a Tensor: `data` and `undefined`.

- `Signature(function)` says what a call takes: the `data_arguments` (fences need nothing, and a
  buffer view takes an array), then one buffer of raw bytes for each binding in `binding_uses`.
  Push constants go in `constants`. `dtype_of` gives the dtype that holds an element type.
- The outputs are the results, then the memref arguments' contents, then the writable bindings'.
- `ordered=True` reduces in source order and gives bits that do not depend on how an op is tiled
  or blocked. Otherwise contractions go to BLAS.
- A run fails with a located `RunError`. A `Trap` is the program's fault on these inputs; its kinds
  `BrokenAssumption`, `SizeMismatch`, `OutOfBounds` and `BindingTooSmall` carry the numbers, and
  where they can, the `Origin` of each among the inputs. `LimitError` and `CannotRunError` say
  nothing about the program. A wrong number of inputs is a `UsageError`.
- `provider(name, type)` gives the data of an elided resource or an external parameter.
- `observer(value, contents)` sees each result and block argument: a `Tensor`, a `Buffer` or an
  opaque object. In the body of a loop nest a scalar's `Tensor` holds many iterations' values, with
  those that are not reached marked undefined. The values of a named op's implicit body belong to
  no op, and those that a reduction merges all at once are not shown.

An op's model lives in its dialect's `execute.py`; `Frame` says what a model is.
"""

from dimopt.interp.arguments import Signature
from dimopt.interp.bindings import BindingTooSmall, BindingUse
from dimopt.interp.buffers import Buffer
from dimopt.interp.dtypes import Array, dtype_of
from dimopt.interp.errors import (
    Assumption,
    BrokenAssumption,
    CannotRunError,
    LimitError,
    Origin,
    OutOfBounds,
    RunError,
    Size,
    SizeMismatch,
    Trap,
)
from dimopt.interp.frame import Frame
from dimopt.interp.instance import Instance
from dimopt.interp.machine import Observer, Provider
from dimopt.interp.tensors import Tensor

__all__ = [
    "Array",
    "Assumption",
    "BindingTooSmall",
    "BindingUse",
    "BrokenAssumption",
    "Buffer",
    "CannotRunError",
    "Frame",
    "Instance",
    "LimitError",
    "Observer",
    "Origin",
    "OutOfBounds",
    "Provider",
    "RunError",
    "Signature",
    "Size",
    "SizeMismatch",
    "Tensor",
    "Trap",
    "dtype_of",
]
