"""Promises that a program makes and that the interpreter does not hold it to by itself."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from math import prod
from typing import Any

import numpy as np

from dimopt.check.program import Program
from dimopt.check.run.numerics import holds_floats, in_f64, numerics_of
from dimopt.dialects.iree_linalg_ext.indexed import ScatterOp
from dimopt.dialects.util.base import GlobalLike, GlobalStore, IndirectStore
from dimopt.interp import Buffer, Frame, Listener, Tensor, Trap
from dimopt.interp.tensors import either, if_any
from dimopt.ir import I32, INDEX, Numerics, Operation, Type, Value, symbol_name
from dimopt.ir.structure import structure_of


class Promise(Listener):
    """Holds its `ops` to what their flags promise."""

    tolerates_speculation = True
    ops: Collection[Operation] = ()


class FastMathPoison(Promise):
    """Makes a result undefined where a NaN breaks its op's `nnan`, or an infinity its `ninf`."""

    def __init__(self, ops: Iterable[Operation]) -> None:
        promises = Numerics.NO_NAN | Numerics.NO_INFINITY
        flagged = [op for op in ops if "fastmath" in op.attributes]
        around = {holder for op in flagged for holder in op.ancestors()}
        self.ops = self._promises = {
            op: kept for op in (*flagged, *around) if (kept := numerics_of(op) & promises)
        }

    def after_op(self, op: Operation, frame: Frame) -> None:
        if not (promises := self._promises.get(op)):
            return
        # Only an elementwise op has operands that line up with its result.
        operands = [] if op.regions else frame.all(op.operands)
        for result in op.results:
            contents = frame[result]
            masks = [
                _breaks(each, promises) for each in (*operands, contents) if holds_floats(each)
            ]
            if (broken := if_any(either(masks))) is not None:
                frame.values[result] = Tensor(contents.data, either([contents.undefined, broken]))


def _breaks(contents: Tensor, promises: Numerics) -> Any:
    numbers = in_f64(contents.data)
    is_nan = np.isnan(numbers) & (Numerics.NO_NAN in promises)
    return is_nan | (np.isinf(numbers) & (Numerics.NO_INFINITY in promises))


class UniqueIndices(Promise):
    """Traps on a scatter that promises unique indices and is given one twice."""

    def __init__(self, ops: Iterable[Operation]) -> None:
        self.ops = {op for op in ops if isinstance(op, ScatterOp) and op.unique_indices}

    def after_op(self, op: Operation, frame: Frame) -> None:
        if isinstance(op, ScatterOp) and op in self.ops and prod(frame[op.updates].shape):
            rows = frame.tensor(op.indices).data.reshape(-1, op.index_depth)
            if op.mask:
                rows = rows[(frame.tensor(op.mask).data.ravel() & 1).astype(bool)]
            if len(np.unique(rows, axis=0)) < len(rows):
                raise Trap("promises unique indices, but is given one twice")


class NoOverlappingOperands(Listener):
    """Refuses aliased arguments that reach one structured op, whose loops may run in any order."""

    tolerates_speculation = True

    def before_op(self, op: Operation, frame: Frame) -> None:
        buffers = [each for each in frame.all({*op.operands}) if isinstance(each, Buffer)]
        if len({each.allocation for each in buffers}) < len(buffers) and structure_of(op):
            raise Trap("is given operands that overlap")


class IndexFits(Listener):
    """Refuses to store an index that does not fit the `i32` that its global is lowered to."""

    def __init__(self, before: Program, after: Program) -> None:
        narrowed = _globals_of_type(before, INDEX) & _globals_of_type(after, I32)
        self.stored = {
            op.operands[0]
            for op in (before.module.walk() if narrowed else ())
            if isinstance(op, IndirectStore)
            or (isinstance(op, GlobalStore) and op.global_name in narrowed)
        }

    def on_value(self, value: Value, contents: Any) -> None:
        if value in self.stored and value.type is INDEX and (abs(contents.data >> 1) >> 30).any():
            raise Trap("stores an index that does not fit the 32 bits that it has after")


def _globals_of_type(program: Program, type_: Type) -> set[str | None]:
    variables = [op for op in program.declarations if isinstance(op, GlobalLike)]
    return {symbol_name(op) for op in variables if op.global_type is type_}
