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
- A misused op without effects gives poison. Its `Trap` is raised only when that poison is used.
- `provider(name, type)` gives the data of an elided resource or an external parameter.
- A `Listener` is told of each op, block, branch and value. Give `listeners=[...]`, or add some for
  a while with `instance.listening(...)`. `snapshot()` and `restore()` take calls back.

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
    FailedAssertion,
    LimitError,
    Origin,
    OutOfBounds,
    RunError,
    Size,
    SizeMismatch,
    Trap,
)
from dimopt.interp.frame import Frame
from dimopt.interp.globals import Snapshot
from dimopt.interp.instance import Instance
from dimopt.interp.listeners import Listener, ValueListener
from dimopt.interp.machine import Provider
from dimopt.interp.tensors import Tensor

__all__ = [
    "Array",
    "Assumption",
    "BindingTooSmall",
    "BindingUse",
    "BrokenAssumption",
    "Buffer",
    "CannotRunError",
    "FailedAssertion",
    "Frame",
    "Instance",
    "LimitError",
    "Listener",
    "Origin",
    "OutOfBounds",
    "Provider",
    "RunError",
    "Signature",
    "Size",
    "SizeMismatch",
    "Snapshot",
    "Tensor",
    "Trap",
    "ValueListener",
    "dtype_of",
]
