"""The state of one module while it runs: its settings, its globals and its constants."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from dimopt.interp.dtypes import Array, dtype_of
from dimopt.interp.encoding import decode
from dimopt.interp.errors import CannotRunError
from dimopt.interp.globals import GlobalStorage
from dimopt.interp.limits import Budget
from dimopt.interp.tensors import Tensor
from dimopt.interp.transcript import Transcript
from dimopt.ir import (
    Attribute,
    Block,
    DenseAttr,
    DenseResourceAttr,
    FloatAttr,
    IntegerAttr,
    OpaqueAttr,
    Operation,
    ShapedType,
    Type,
    VectorType,
    attribute_type,
    element_type,
)
from dimopt.ir.dense import scalar_bytes

if TYPE_CHECKING:
    from dimopt.interp.bindings import Dispatch
    from dimopt.interp.buffers import Allocation
    from dimopt.interp.plans import Plan

Provider = Callable[[str, Type], Array | None]
"""Given the name and the type of data that the file does not hold, its elements, or None."""


class Handle:
    """A fence, a device or another object that a run on one thread has no need to look into."""

    def __repr__(self) -> str:
        return "(handle)"


HANDLE = Handle()


class Hooks(NamedTuple):
    """For each hook of a `Listener`, the methods that override it, in the order of their calls."""

    before_op: Sequence[Callable[..., None]] = ()
    after_op: Sequence[Callable[..., None]] = ()
    on_block: Sequence[Callable[..., None]] = ()
    on_branch: Sequence[Callable[..., None]] = ()
    on_value: Sequence[Callable[..., None]] = ()
    tolerates_speculation: bool = True


class Machine:
    def __init__(
        self,
        budget: Budget,
        *,
        ordered: bool,
        vectorize: bool,
        provider: Provider | None,
        vscale: int = 1,
    ) -> None:
        self.budget = budget
        self.ordered = ordered
        self.vectorize = vectorize
        self.provider = provider
        self.vscale = vscale
        self.transcript = Transcript()
        self.runs_backwards = False
        """Whether parallel loops start at their last iteration, which shows up races."""
        self.listeners = Hooks()
        self.globals: dict[Operation, GlobalStorage] = {}
        self.plans: dict[Block, Plan] = {}
        self.prepared: dict[Operation, Any] = {}
        """What a model has worked out about an op, kept for the next time that it runs."""
        self.addresses: dict[Allocation, int] = {}
        """Those that the program has asked for."""
        self.trial: Any = None
        """A `parallel.Trial`, while the iterations of a parallel loop are tried at once."""
        self.dispatch: Dispatch | None = None
        self.ids: dict[str, Sequence[int]] = {}
        """Where the running thread is in its grid, by the name of each coordinate."""
        self._constants: dict[tuple[Attribute, Type | None], Tensor] = {}

    def constant(self, attribute: Attribute, type_: Type | None = None) -> Tensor:
        """The value of an attribute. `type_` is for one that has no type of its own."""
        known = self._constants.get((attribute, type_))
        if known is None:
            known = self._decode(attribute, attribute_type(attribute) or type_)
            self._constants[attribute, type_] = known
        return known

    def vector_shape(self, type_: Type) -> tuple[int, ...]:
        """The shape of a vector at this `vscale`. Any other type has no axes."""
        if not isinstance(type_, VectorType):
            return ()
        scalable = type_.scalable_axes
        sizes = enumerate(type_.static_shape or ())
        return tuple([size * self.vscale if axis in scalable else size for axis, size in sizes])

    def zero(self, type_: Type) -> Tensor:
        """A value of all zeros, whose dynamic axes are empty."""
        dtype, shape = dtype_of(element_type(type_)), self._smallest_shape(type_)
        self.budget.admit(shape, dtype)
        return Tensor(np.zeros((), dtype)).broadcast(shape)

    def _decode(self, attribute: Attribute, type_: Type | None) -> Tensor:
        if type_ is None:
            raise CannotRunError(f"cannot be run: {attribute} has no run-time value")
        element, shape = element_type(type_), self._smallest_shape(type_)
        blank = self.zero(type_)
        match attribute:
            case IntegerAttr() | FloatAttr():
                raw = scalar_bytes(attribute)
            case DenseAttr(raw):
                pass
            case DenseResourceAttr(resource) if resource.data is not None:
                raw = resource.data
            case DenseResourceAttr(resource):
                return self.provided(resource.name, type_)
            case OpaqueAttr(name) if "parameter" in name:
                return self.provided(attribute.text.replace('"', ""), type_)
            case OpaqueAttr("#ub.poison" | "#util.uninitialized"):
                return Tensor.poison(shape, blank.dtype)
            case OpaqueAttr("#util.byte_pattern") if attribute.text.strip().isdecimal():
                raw = bytes([int(attribute.text) & 0xFF]) * blank.dtype.itemsize
            case _:
                raise CannotRunError(f"cannot be run: {str(attribute)[:80]} has no run-time value")
        elements = decode(np.frombuffer(raw, np.uint8), element)
        if elements.size == blank.data.size:
            return Tensor(elements.reshape(shape))
        if elements.size != 1 or isinstance(attribute, DenseResourceAttr):
            raise CannotRunError(f"has {len(raw)} bytes of data, which do not make a '{type_}'")
        return Tensor(elements.reshape(())).broadcast(shape)

    def provided(self, name: str, type_: Type) -> Tensor:
        """Data that the file names but does not hold."""
        blank = self.zero(type_)
        data = self.provider(name, type_) if self.provider else None
        if data is None:
            raise CannotRunError(f"needs the data of '{name}', which is not in the file")
        if data.shape != blank.shape or data.dtype != blank.dtype:
            raise CannotRunError(f"needs a '{type_}' for '{name}', not {data.dtype}{[*data.shape]}")
        return Tensor(data)

    def _smallest_shape(self, type_: Type) -> tuple[int, ...]:
        if isinstance(type_, VectorType):
            return self.vector_shape(type_)
        return tuple(size or 0 for size in type_.shape) if isinstance(type_, ShapedType) else ()
