"""Scalar programs of a few bits of input. Their ops often give poison, and often discard it."""

from __future__ import annotations

from fuzzing.programs import control, idioms, kernels, scalars, symbols
from fuzzing.programs.scalars import any_integer, binary, compare, condition, overflow, partner
from fuzzing.programs.sources import any_size, constant, convert, like
from fuzzing.programs.writer import BOOL, INDEX, Kind, Program, Val, Writer

_WORD = Kind("i4")
_MOST_RESULTS = 14


def assertion(w: Writer) -> None:
    """Most inputs pass it."""
    left, right = Val(any_size(w).name, INDEX), like(w, INDEX)
    holds = binary(w, "ori", condition(w), w.op(f"arith.cmpi ne, {left}, {right} : index", BOOL))
    w.line(f'cf.assert {holds if w.chance(0.5) else compare(w, left, right)}, "holds"')


def accumulation(w: Writer) -> None:
    """A loop whose value moves by small steps, or is overwritten, whatever it started as."""
    if w.depth > 1:
        return
    start = any_integer(w)
    kind, (counter, total) = start.kind, w.fresh([_WORD, start.kind])
    low = constant(w, _WORD, w.between(-2, 1))
    high = binary(w, "minsi", partner(w, low), constant(w, _WORD, 4))
    head = f"scf.for {counter} = {low} to {high} step {constant(w, _WORD, w.between(1, 3))}"
    [result] = w.results(f"{head} iter_args({total} = {start}) -> ({kind}) : {_WORD} {{", [kind])
    with w.scope([counter, total]):
        w.grow(w.between(0, 1))
        step = binary(w, w.one_of("addi", "subi"), total, partner(w, total), overflow(w))
        if w.chance(0.4):
            text = f"arith.select {condition(w)}, {step}, {w.one_of(total, like(w, kind))}"
            step = w.op(f"{text} : {kind}", kind)
        w.line(f"scf.yield {w.one_of(step, step, like(w, kind), constant(w, kind))} : {kind}")
    w.keep(result)


_FAMILIES = (
    *[scalars.INTEGERS] * 3,
    (scalars.arithmetic, scalars.rounding, scalars.selection),
    (idioms.undone, idioms.logic, idioms.through_floats, idioms.digits, kernels.launch),
    (scalars.size_arithmetic, scalars.affine_arithmetic, scalars.delinearization),
    (control.branch, control.guard, control.jumps, assertion),
    (accumulation, accumulation, control.loop, control.while_loop),
    (accumulation, scalars.arithmetic, symbols.call, symbols.recursion),
)


def narrow_program(program: Program) -> str:
    """Returns its latest values, and comparisons between them for the passes to decide."""
    random = program.random
    program.integers = (_WORD.element, random.choice((_WORD.element, "i8", "index")))
    families = random.sample(_FAMILIES, random.randint(2, 4))
    program.recipes = [recipe for family in families for recipe in random.choices(family, k=4)]
    w = Writer(program, is_entry=True)
    second = w.argument(Kind(w.one_of("i1", "i2", "i2")))
    w.values.pop()
    for value in (convert(w, second, _WORD.element), w.argument(_WORD)):
        size = w.temporary(f"arith.index_castui {value} : {_WORD} to index", INDEX)
        w.keep_size(size.name, 0, 15)
    length = w.between(8, 24)
    for _ in range(length):
        if len(w.lines) < length:
            w.grow(1)
    results = [*w.final_values, *w.values[-_MOST_RESULTS:]]
    for left in random.choices(results, k=4):
        results.append(compare(w, left, like(w, left.kind)))
    return "\n".join([*program.declarations, symbols.function_text(w, "@main", results), ""])
