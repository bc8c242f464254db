"""Generates valid programs that run without undefined behaviour on nearly all inputs.

It writes text, so it shares no code, and no mistake, with what it tests. To cover another op, add
a recipe: a function that takes its operands from `sources` and gives its results to the `Writer`.
"""

from __future__ import annotations

import re
from collections import Counter
from random import Random

from fuzzing.programs import (
    control,
    idioms,
    kernels,
    scalars,
    speculation,
    structured,
    symbols,
    tensors,
    whole_axis,
)
from fuzzing.programs.dispatch import load_inputs, store_outputs
from fuzzing.programs.narrow import narrow_program
from fuzzing.programs.variables import variables_program
from fuzzing.programs.writer import Flavor, Program, Recipe, Writer

__all__ = ["Flavor", "generate"]

_FAMILIES: tuple[tuple[Recipe, ...], ...] = (
    *(scalars.INTEGERS, scalars.INTEGERS, scalars.SIZES, scalars.SIZES, scalars.FLOATS),
    *(tensors.MOVES, tensors.MOVES, tensors.RESHAPES, (*tensors.BUFFERS, *structured.ON_BUFFERS)),
    *(structured.GENERICS, structured.GENERICS, structured.NAMED, structured.NAMED),
    *(whole_axis.ATTENTION, (*whole_axis.OTHERS, *structured.NAMED[:3])),
    *(
        control.BRANCHES,
        control.LOOPS,
        symbols.SYMBOLS,
        speculation.SPECULATION,
        speculation.SPECULATION,
    ),
    *((*idioms.SCALARS, *kernels.KERNELS), idioms.SHAPES, idioms.BLOCKS),
)


def generate(random: Random, flavor: Flavor) -> str:
    """A module whose entry is `@main`."""
    families = random.sample(_FAMILIES, random.randint(1, 4))
    program = Program(
        random,
        flavor,
        integers=(random.choice(("i8", "i8", "i16", "i32", "i32", "i64")), "index"),
        float_type=random.choice(("f32", "f32", "f32", "f64", "f16")),
        constancy=random.choice((0.05, 0.05, 0.2, 0.7)),
        recipes=[recipe for family in families for recipe in random.choices(family, k=8)],
    )
    if flavor is Flavor.NARROW:
        return narrow_program(program)
    w = Writer(program, is_entry=True)
    if flavor is Flavor.VARIABLES:
        return variables_program(w)
    if flavor is Flavor.DISPATCH:
        load_inputs(w)
    length = random.randint(8, 32)
    for _ in range(length):
        if len(w.lines) < length:
            w.grow(1)
    mentions = Counter(re.findall(r"%\w+", "\n".join(w.lines)))
    results = [
        value for value in w.values if mentions[value.name] == 1 and value not in w.arguments
    ]
    results = [*dict.fromkeys([*w.final_values, *results[-8:], *w.values[-1:]])]
    if flavor is Flavor.DISPATCH:
        store_outputs(w, results)
        results = []
    return "\n".join([*program.declarations, symbols.function_text(w, "@main", results), ""])
