"""Two tile sizes, `divisor` apart and near a target, that cover a loop between them."""

from __future__ import annotations

from dimopt.ir import INDEX, Value
from dimopt.ir.registry import op_class
from dimopt.rewrite import Builder


def multitile_sizes(extent: int, target: int, divisor: int) -> tuple[int, int, int] | None:
    """The low size, the high size, and where the low tiles end. None if there are no such sizes."""
    units = extent // divisor
    if not units or extent % divisor:
        return None
    tiles = -(-units // -(-target // divisor))
    low, high_tiles = divmod(units, tiles)
    return low * divisor, (low + 1) * divisor, (tiles - high_tiles) * low * divisor


def emit_multitile_sizes(builder: Builder, extent: Value, target: int, divisor: int) -> list[Value]:
    """The same at run time. Where there are no such sizes, a last tile will be short."""

    def emit(name: str, lhs: Value, rhs: Value | int) -> Value:
        op = op_class(f"arith.{name}")([lhs, builder.index(rhs)], [INDEX])
        return builder.insert(op).results[0]

    units = emit("maxui", emit("divui", extent, divisor), 1)
    tiles = emit("ceildivui", units, -(-target // divisor))
    low = emit("muli", emit("divui", units, tiles), divisor)
    low_tiles = emit("subi", tiles, emit("remui", units, tiles))
    return [low, emit("addi", low, divisor), emit("muli", low_tiles, low)]
