"""`dimopt-run --trace`: which intermediate values are meant, and printing or saving them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase

from dimopt.cli.outputs import format_typed, with_element_type
from dimopt.files import write_file
from dimopt.interp import Array, Instance, Tensor
from dimopt.interp.array_files import npz_bytes
from dimopt.interp.debugging import Tracer, outputs_of
from dimopt.ir import Operation, UsageError, Value
from dimopt.ir.structure import structure_of
from dimopt.syntax.source import written_name


def _label(op: Operation, value: Value) -> str:
    """`%name:LINE`, since a name alone may be used in several regions."""
    return f"{written_name(value) or op.name}:{op.location.line}"


def _is_meant(selector: str, op: Operation, value: Value) -> bool:
    if lines := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", selector):
        return int(lines[1]) <= op.location.line <= int(lines[2] or lines[1])
    if not selector.startswith("%"):
        return fnmatchcase(op.name, selector)
    name = written_name(value) or ""
    return value.op is op and selector in (name, name.partition("#")[0], _label(op, value))


def _traceable(op: Operation) -> Iterator[Operation]:
    """Not the bodies of structured ops, which run for many iterations at once."""
    for inner in (each for region in op.regions for block in region.blocks for each in block.ops):
        yield inner
        if not structure_of(inner):
            yield from _traceable(inner)


def chosen_values(module: Operation, selectors: Iterable[str]) -> dict[Operation, list[Value]]:
    candidates = [(op, value) for op in _traceable(module) for value in outputs_of(op)]
    chosen: dict[Operation, list[Value]] = {}
    for selector in selectors:
        matches = [pair for pair in candidates if _is_meant(selector, *pair)]
        if not matches:
            raise UsageError(
                f"--trace={selector} matches no result of an op outside the body of a linalg op"
            )
        for op, value in matches:
            if value not in chosen.setdefault(op, []):
                chosen[op].append(value)
    return chosen


@contextmanager
def tracing(
    instance: Instance, selectors: Iterable[str], path: str | None, most: int
) -> Iterator[None]:
    """Prints the values as they are computed, or saves them to `path`, even if the run traps."""
    saved: dict[str, Array] = {}
    times: Counter[str] = Counter()

    def record(op: Operation, value: Value, contents: Tensor) -> None:
        label = _label(op, value)
        if path is None:
            text = format_typed(with_element_type(contents, value.type), most)
            print(f"{label} = {op.name}: {text}", flush=True)
        elif contents.dtype.hasobject:
            raise UsageError(f"cannot save {label}, which has over 64 bits; print it instead")
        else:
            saved[f"{label}.{times[label]}" if times[label] else label] = contents.data
            times[label] += 1

    with instance.listening(Tracer(chosen_values(instance.module, selectors), record)):
        try:
            yield
        finally:
            if path is not None and saved:
                write_file(path, npz_bytes(saved))
