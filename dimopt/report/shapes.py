"""What `--shapes` says about a function: its dims, its heavy ops, and what to try next."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from dimopt.analysis.progression import Progression, exactly
from dimopt.analysis.shapes import Dim, Shapes, Size, find_followers, format_shape
from dimopt.analysis.shapes.names import function_option
from dimopt.analysis.shapes.wording import format_values
from dimopt.ir import FunctionLike, Operation, Value
from dimopt.ir.discardable import OPTIMIZED
from dimopt.ir.queries import count_dynamic_axes
from dimopt.report.heavy_ops import HeavyOp, find_heavy_ops, operations_at

_TYPICAL_SIZE = 128
"""The size at which ops are compared, and that the advice shows, if a dim allows it."""
_LONGEST_SUGGESTED = 512
_HEAVY_OPS_SHOWN = 8
_LINES_SHOWN = 8


class Note(NamedTuple):
    """Something that the program requires of its sizes, and the ops that require it."""

    message: str
    ops: Sequence[Operation] = ()

    def __str__(self) -> str:
        return f"{self.message}{_cite(self.ops)}"


class Advice(NamedTuple):
    flag: str
    effect: str


class ShapeReport:
    """`str()` gives the text, and `to_json()` the same as plain data."""

    def __init__(self, function: FunctionLike) -> None:
        self.function = function
        self.shapes = Shapes(function)
        self.followers = find_followers(self.shapes)
        self.dims: list[Dim] = [dim for dim in self.shapes.dims if dim.name not in self.followers]
        """Those that a caller chooses freely."""
        self._likely = {dim.name: _likely_sizes(dim, self.dims) for dim in self.dims}
        self.typical_sizes = {
            name: (sizes.clip(0, _TYPICAL_SIZE) or exactly(sizes.low)).high
            for name, sizes in self._likely.items()
        }

    @property
    def argument_shapes(self) -> list[str]:
        return self._shapes_of(self.function.code.entry.arguments)

    @property
    def result_shapes(self) -> list[str]:
        ends = self.function.returns()
        return self._shapes_of(ends[0].operands) if len(ends) == 1 else []

    @property
    def signature(self) -> str:
        """Such as `@main(s0xs1, s0xs1) -> (s0xs1x64)`. Only what has axes is listed."""
        arguments, results = (
            ", ".join(shapes if len(shapes) <= _LINES_SHOWN else [*shapes[:_LINES_SHOWN], "..."])
            for shapes in (self.argument_shapes, self.result_shapes)
        )
        return f"@{self.function.symbol}({arguments}) -> ({results})"

    @property
    def comparison(self) -> str:
        """Says at which sizes the heavy ops are compared."""
        at = ", ".join(f"{name} = {size}" for name, size in self.typical_sizes.items())
        return "with their shares of the arithmetic" + (f" at {at}" if at else "")

    def _shapes_of(self, values: Sequence[Value]) -> list[str]:
        return [format_shape(shape) for value in values if (shape := self.shapes.shape(value))]

    @cached_property
    def heavy_ops(self) -> list[tuple[HeavyOp, float]]:
        """From the heaviest down, each with its share of the operations at the `typical_sizes`."""
        found = find_heavy_ops(self.shapes)
        sizes = dict.fromkeys(self.shapes.data_dims, _TYPICAL_SIZE) | self.typical_sizes
        sizes |= {name: sizes.get(dim.name, dim.min) for name, dim in self.followers.items()}
        counts = [(heavy, operations_at(heavy, sizes)) for heavy in found]
        total = sum(count for _, count in counts) or 1
        return sorted(
            ((heavy, count / total) for heavy, count in counts), key=lambda each: -each[1]
        )

    @cached_property
    def constraints(self) -> list[Note]:
        return list(self._find_constraints())

    def _find_constraints(self) -> Iterator[Note]:
        shapes = self.shapes
        if shapes.conflict:
            yield Note(
                "no sizes satisfy the program, so it fails on every input", [shapes.conflict]
            )
        for dim in shapes.dims:
            if dim.is_fixed:
                yield Note(f"it runs only with {dim.name} = {dim.min}", dim.limited_by)
        named = {place for dim in shapes.dims for place in dim.places}
        for place, size in shapes.inputs.items():
            if place not in named and size.constant is None:
                yield Note(f"{place} must be {size}")
        for size, values, op in shapes.constraints:
            yield Note(f"{size} must be {format_values(values)}", [op])
        for name, leader in self.followers.items():
            yield Note(
                f"{name} only sizes a tensor that is read by index, so it follows {leader.name} "
                "unless you give it a size"
            )
        by_op: dict[Operation, list[str]] = {}
        for name, (value, _) in shapes.data_dims.items():
            by_op.setdefault(value.owner, []).append(name)
        for op, names in by_op.items():
            verb = "is" if len(names) == 1 else "are"
            yield Note(f"{', '.join(names)} {verb} known only at run time", [op])

    @property
    def advice(self) -> list[Advice]:
        free = [dim for dim in self.dims if not dim.is_fixed]
        if self.shapes.conflict or not (free or self._has_static_sizes_in_dynamic_types()):
            return []
        option = function_option(self.function)

        def flag(name: str, *options: str) -> str:
            text = " ".join(filter(None, options))
            return f"--{name}='{text}'" if " " in text else f"--{name}={text}"

        one = ",".join(f"{name}:{size}" for name, size in self.typical_sizes.items())
        static = flag("specialize-dims", option, f"sizes={one}")
        advice = [Advice(static, "makes it static, for exactly these sizes")]
        has_work = free and any(heavy.operations.dims for heavy, _ in self.heavy_ops)
        if has_work and OPTIMIZED not in self.function.attributes:
            ranges = ",".join(f"{dim.name}:{_format_range(self._likely[dim.name])}" for dim in free)
            faster = flag("optimize-dynamic-dims", option, "target=cpu", f"sizes={ranges}")
            advice.insert(
                0, Advice(faster, "tunes it for these sizes, and still accepts all others")
            )
        return advice

    def _has_static_sizes_in_dynamic_types(self) -> bool:
        return (
            bool(self.dims) and not self.shapes.data_dims and count_dynamic_axes(self.function) > 0
        )

    def to_json(self) -> dict[str, Any]:
        shapes = self.shapes
        return {
            "function": self.function.symbol,
            "dims": [_dim_to_json(dim) for dim in self.dims],
            "followers": [
                {**_dim_to_json(dim), "follows": self.followers[dim.name].name}
                for dim in shapes.dims
                if dim.name in self.followers
            ],
            "data_dims": [
                {"name": name, "line": value.location.line, "axis": axis}
                for name, (value, axis) in shapes.data_dims.items()
            ],
            "arguments": self.argument_shapes,
            "results": self.result_shapes,
            "constraints": [
                {"message": note.message, "lines": _lines(note.ops)} for note in self.constraints
            ],
            "heavy_ops": [
                {
                    "kind": heavy.kind,
                    "shape": [*map(_size_to_json, heavy.extents)],
                    "count": len(heavy.ops),
                    "operations": _size_to_json(heavy.operations),
                    "share": round(share, 4),
                    "lines": _lines(heavy.ops),
                }
                for heavy, share in self.heavy_ops
            ],
            "next": [advice.flag for advice in self.advice],
        }

    def format(self, as_json: bool) -> str:
        return json.dumps(self.to_json(), indent=2) if as_json else str(self)

    def __str__(self) -> str:
        sections = {
            "Dims": _table([self._dim_row(dim) for dim in self.shapes.dims])
            or ["none: all the sizes of its arguments are static"],
            "Constraints": [*map(str, self.constraints)],
            f"Heavy ops, {self.comparison}": self._heavy_rows(),
            "Next": [line for flag, effect in self.advice for line in (flag, f"    {effect}")],
        }
        lines = [self.signature]
        for title, rows in sections.items():
            if title in ("Dims", "Constraints") and len(rows) > 2 * _LINES_SHOWN:
                rows = [
                    *rows[:_LINES_SHOWN],
                    f"and {len(rows) - _LINES_SHOWN} more; see --shapes=json",
                ]
            lines += ["", title, *(f"  {row}" for row in rows)] if rows else []
        return "\n".join(lines)

    def _dim_row(self, dim: Dim) -> list[str]:
        lines = "" if dim.is_fixed else _cite(dim.limited_by, with_names=False)
        return [dim.name, format_values(dim.values) + lines, format_places(dim)]

    def _heavy_rows(self) -> list[str]:
        shown, others = self.heavy_ops[:_HEAVY_OPS_SHOWN], self.heavy_ops[_HEAVY_OPS_SHOWN:]
        rows = [
            [f"{share:4.0%}", format_heavy_op(heavy), f"{heavy.operations} operations"]
            for heavy, share in shown
        ]
        if others:
            count = sum(len(heavy.ops) for heavy, _ in others)
            rows.append([f"{sum(share for _, share in others):4.0%}", f"{count} others", ""])
        return _table(rows)


def format_heavy_op(heavy: HeavyOp) -> str:
    times = f", {len(heavy.ops)} times" if len(heavy.ops) > 1 else ""
    return f"{heavy.kind} {format_shape(heavy.extents)}{times}"


def format_places(dim: Dim) -> str:
    more = len(dim.places) - 3
    return ", ".join(map(str, dim.places[:3])) + (f" and {more} more" if more > 0 else "")


def _likely_sizes(dim: Dim, dims: Sequence[Dim]) -> Progression:
    """The sizes that the advice shows. A leading axis ahead of another dim is taken for a batch."""
    positive = dim.values.clip(1, dim.values.high) or dim.values
    is_batch = dim.axis == 0 and any(each.argument == dim.argument and each.axis for each in dims)
    return positive.clip(0, 0 if is_batch else _LONGEST_SUGGESTED) or exactly(positive.low)


def _format_range(sizes: Progression) -> str:
    return f"{sizes.low}..{sizes.high}" if sizes.step else str(sizes.low)


def _dim_to_json(dim: Dim) -> dict[str, Any]:
    return {
        "name": dim.name,
        "argument": dim.argument,
        "axis": dim.axis,
        "min": dim.min,
        "max": dim.max,
        "divisor": dim.divisor,
        "places": [place._asdict() for place in dim.places],
        "lines": _lines(dim.limited_by),
    }


def _size_to_json(size: Size) -> int | str:
    return str(size) if size.constant is None else size.constant


def _lines(ops: Sequence[Operation]) -> list[int]:
    return sorted({op.location.line for op in ops})


def _cite(ops: Sequence[Operation], with_names: bool = True) -> str:
    """Such as ` ('cf.assert' on lines 85 and 322)`."""
    if not ops:
        return ""
    *others, last = map(str, _lines(ops))
    lines = f"lines {', '.join(others)} and {last}" if others else f"line {last}"
    names = " and ".join(dict.fromkeys(f"'{op.name}'" for op in ops))
    return f" ({names} on {lines})" if with_names else f" ({lines})"


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
