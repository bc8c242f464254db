"""Draws a program together with a pipeline that has something to do on it."""

from __future__ import annotations

import re
from random import Random
from typing import NamedTuple

from fuzzing.programs import Flavor, generate

_CLEANUPS = ("canonicalize", "canonicalize", "cse", "int-range-optimizations", "simplify-bounds")
# The passes that are worth running on a program in which the pattern occurs.
_OCCASIONS = {
    r"linalg\.": ("linalg-generalize-named-ops", "convert-linalg-to-loops"),
    r"affine\.": ("lower-affine", "simplify-bounds"),
    r"private": ("symbol-dce", "inline"),
    r"(scf|affine)\.(for|while)": ("loop-invariant-code-motion", "sccp"),
    r"\.dim ": ("resolve-shaped-type-result-dims",),
    r"util\.global": ("expand-variable-dims",) * 2,
    r"attention": ("decompose-attention",) * 2,
    r"util\.func": ("lower-to-upstream", "lower-to-upstream{assert-assumptions}"),
    r"(flow|hal)\.variable": ("expand-variable-dims", "convert-variables-to-vm{index-bits=64}") * 3,
}
_TILABLE = r"(?<= )(?:linalg\.(?!yield|index|pack|unpack)\w+|iree_linalg_ext\.\w*attention)"
_HANDLE = "!transform.any_op"
_SCHEDULE = f"""\
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: {_HANDLE}) {{
    %all = transform.structured.match ops{{["NAME"]}} in %root : ({_HANDLE}) -> {_HANDLE}
    transform.foreach %all : {_HANDLE} {{
    ^bb0(%op: {_HANDLE}):
      STEP
    }}
    transform.yield
  }}
}}
"""


class Case(NamedTuple):
    seed: int
    text: str
    passes: list[str]


def draw_case(seed: int, flavors: tuple[Flavor, ...]) -> Case:
    random = Random(seed)
    text = generate(random, random.choice(flavors))
    choices = [*_CLEANUPS]
    for pattern, passes in _OCCASIONS.items():
        choices += passes if re.search(pattern, text) else ()
    groups = [[name] for name in choices]
    if tilable := re.findall(_TILABLE, text):
        groups += [_tiling(random) for _ in range(3)]
        groups += [_blocking(random, tilable) for _ in range(5 if "?" in text else 0)]
    if re.search(r"@main\([^)]*(\?|index)", text) and "?" in text:
        groups += [_padding(random) for _ in range(4)]
    if re.search(r"matmul|linalg\.contract", text):
        groups.append(["pack-contractions{least-side=1}"])
    passes_drawn = [name for group in random.sample(groups, random.randint(2, 4)) for name in group]
    if tilable and random.random() < 0.15:
        step = _transform_step(random)
        text += _SCHEDULE.replace("NAME", random.choice(tilable)).replace("STEP", step)
        passes_drawn[:1] = ["transform-interpreter", "transform-erase-schedule"]
    return Case(seed, text, passes_drawn)


def _blocking(random: Random, names: list[str]) -> list[str]:
    options = ["", "", "", "reductions=false", "max-factor=2", f"ops={random.choice(names)}"]
    return [f"block-dynamic-dims{{{random.choice(options)}}}".removesuffix("{}")]


def _padding(random: Random) -> list[str]:
    options = f"multiple={random.choice((2, 3, 4, 8))} hostile-tail={random.random() < 0.7}"
    if random.random() < 0.7:
        return [f"pad-dynamic-dims{{{options}}}"]
    sizes = random.choice(("largest=12", "sizes=s0:1..6", "sizes=s0:0,1,3", "sizes=s0:2,4,6"))
    return [f"version-dynamic-dims{{max-versions=3 align=4 {sizes} {options}}}"]


def _tiling(random: Random) -> list[str]:
    loop, size = random.choice((0, 0, 0, 1)), random.randint(2, 5)
    match random.randrange(3):
        case 0:
            sizes = random.choice([f"{size}", f"{size}", f"0,{size}", f"{size},2", f"0,0,{size}"])
            return [f"continuous-tile{{target-sizes={sizes} fuse={random.random() < 0.3}}}"]
        case 1:
            chunks = ",".join(str(random.randint(0, 5)) for _ in range(random.randint(1, 2)))
            return [f"multiway-split{{dimension={loop} chunk-sizes={chunks}}}"]
    return [f"continuous-tile-sizes{{dimension={loop} target-size={size}}}", "multiway-split"]


def _transform_step(random: Random) -> str:
    one, size, loop = _HANDLE, random.randint(1, 5), random.choice((0, 0, 1))
    plan = f"{{dimension = {loop}, target_size = {size}}} : ({one}) -> {one}"
    tile = "transform.structured.tile_using_for"
    skipped = "0, " * loop
    sizes, threads = f"[{skipped}{size}]", random.choice(("num_threads", "tile_sizes"))

    def step(text: str, results: int, name: str = "%t") -> str:
        return f"{name}:{results} = transform.{text} : ({one}) -> ({', '.join([one] * results)})\n"

    def into_loop(tiling: str) -> str:
        producer = step(f"get_producer_of_operand %op[{random.randrange(2)}]", 1, "%p")
        fuse = "transform.structured.fuse_into_containing_op %p into %t#1"
        return f"{producer}{step(tiling, 2)}{fuse} : ({one}, {one}) -> ({one}, {one})"

    padding = f"use_prescribed_tensor_shapes {{padding_dimensions = [{loop}]}}"
    for_op, is_front = '!transform.op<"scf.for">', random.choice(("true", "false"))
    peel = (
        f"%l = transform.cast %t#1 : {one} to {for_op}\n"
        f"transform.loop.peel %l {{peel_front = {is_front}}} : ({for_op}) -> ({one}, {one})"
    )
    return random.choice(
        [
            step(f"structured.tile_using_forall %op {threads} {sizes}", 2),
            step(f"structured.fuse %op tile_sizes {sizes} {{apply_cleanup}}", 2),
            step(f"structured.fuse %op tile_sizes {sizes} {{use_forall}}", 2),
            into_loop(f"structured.tile_using_forall %op {threads} {sizes}"),
            into_loop(f"structured.tile_using_for %op tile_sizes {sizes}"),
            step(f"structured.pad %op pad_to_multiple_of [{size}] {padding}", 3),
            step(f"structured.tile_reduction_using_for %op by tile_sizes = [0, {size}]", 4),
            step("structured.split_reduction %op {split_factor = 2}", 4),
            step(f"structured.tile_using_for %op tile_sizes {sizes}", 2) + peel,
            f"%t:2 = {tile} %op tile_sizes [{skipped}{size}] : ({one}) -> ({one}, {one})",
            f"%t:3 = {tile} %op tile_sizes [{size}, 2] interchange = [1, 0]"
            f" : ({one}) -> ({one}, {one}, {one})",
            f"%t = transform.structured.split %op after {size} {{dimension = {loop}}} : {one}",
            f"%s:3 = transform.structured.multitile_sizes %op {plan}\n"
            f"%t = transform.structured.split %op after %s#2 {{dimension = {loop}}} : {one}, {one}",
            f"%s:2 = transform.structured.continuous_tile_sizes %op {plan}\n"
            f"%t = transform.structured.split %op after %s#1 {{dimension = {loop}, multiway}}"
            f" : {one}, {one}",
        ]
    )
