"""Recipes for GPU launches, whose threads compare their ids and sizes."""

from __future__ import annotations

from fuzzing.programs.control import within_depth
from fuzzing.programs.scalars import binary, combine, compare
from fuzzing.programs.sources import any_size, constant, convert
from fuzzing.programs.writer import INDEX, Val, Writer, listed

_QUERIES = ("thread_id", "block_id", "block_dim", "grid_dim", "global_id")
_LANE_QUERIES = ("gpu.lane_id", "gpu.subgroup_id : index", "gpu.subgroup_size : index")
_TOTAL = "memref<index>"


def _level(w: Writer, name: str) -> tuple[str, list[Val]]:
    """One of its three axes has up to 3 members, or none."""
    ids, sizes = w.fresh([INDEX] * 3), w.fresh([INDEX] * 3)
    few = binary(w, "remui", Val(any_size(w).name, INDEX), constant(w, INDEX, 3))
    few = binary(w, "addi", few, constant(w, INDEX, w.one_of(0, 1, 1)))
    given = [few.name, w.index(1), w.index(1)][:: w.one_of(1, 1, -1)]
    bound = listed(f"{size} = {value}" for size, value in zip(sizes, given, strict=True))
    return f"{name}({listed(ids)}) in ({bound})", [ids[0], ids[2], sizes[0], sizes[2], few]


@within_depth(0)
def launch(w: Writer) -> None:
    """Each thread adds to one total, which is right only because they run one after another."""
    total = w.temporary(f"memref.alloc() : {_TOTAL}", INDEX)
    w.line(f"memref.store {w.index(0)}, {total}[] : {_TOTAL}")
    (grid, outer), (block, inner) = _level(w, "blocks"), _level(w, "threads")
    w.line(f"gpu.launch {grid} {block} {{")
    with w.scope():
        numbers = [*outer, *inner, constant(w, INDEX, w.between(0, 3))]
        for _ in range(3):
            query = f"gpu.{w.one_of(*_QUERIES)} {w.one_of('x', 'x', 'z')}"
            numbers.append(w.op(query if w.chance(0.8) else w.one_of(*_LANE_QUERIES), INDEX))
        numbers.append(combine(w, w.recent(numbers), w.one_of(*numbers)))
        value = w.temporary(f"memref.load {total}[] : {_TOTAL}", INDEX)
        for _ in range(3):
            bit = convert(w, compare(w, w.recent(numbers), w.one_of(*numbers)), "index")
            value = binary(w, "addi", binary(w, "muli", value, constant(w, INDEX, 3)), bit)
        w.line(f"memref.store {value}, {total}[] : {_TOTAL}")
        w.line("gpu.terminator")
    w.op(f"memref.load {total}[] : {_TOTAL}", INDEX)


KERNELS = (launch,)
