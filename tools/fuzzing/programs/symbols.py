"""Recipes for calls and global variables."""

from __future__ import annotations

from collections.abc import Sequence

from fuzzing.programs.control import kinds_of, next_values, to_carry, within_depth
from fuzzing.programs.scalars import binary, compare, condition
from fuzzing.programs.sources import any_size, constant, like, literal, measured
from fuzzing.programs.tensors import access
from fuzzing.programs.writer import (
    BOOL,
    INDEX,
    Flavor,
    Kind,
    Size,
    Val,
    Writer,
    listed,
    typed,
    types,
)


def _dialect(w: Writer) -> str:
    return "util" if w.program.flavor is Flavor.IREE else "func"


def function_text(w: Writer, head: str, results: Sequence[Val]) -> str:
    dialect = _dialect(w)
    arguments = listed(f"{each}: {each.kind}" for each in w.arguments)
    w.line(f"{dialect}.return {typed(results)}")
    return "\n".join(
        [f"{dialect}.func {head}({arguments}) -> ({types(results)}) {{", *w.lines, "}"]
    )


@within_depth(1)
def call(w: Writer) -> None:
    if not w.is_entry:
        return
    values = [*dict.fromkeys(to_carry(w))]
    sizes = {each.name: each for v in values for each in v.kind.axes if isinstance(each, Size)}
    fixed = [Val(name, INDEX) for name in sizes]
    callee, symbol = Writer(w.program, is_entry=False), w.name("@f")
    callee.arguments = [*{value.name: value for value in (*fixed, *values)}.values()]
    callee.values, callee.sizes = [*callee.arguments], [*sizes.values()]
    callee.depth = 1
    results = next_values(callee, values)
    w.program.declarations.append(function_text(callee, f"private {symbol}", results))
    dialect = _dialect(w)
    given = callee.arguments
    for _ in range(w.one_of(0, 1, 1, 1, 2, 2, 6)):
        text = f"{dialect}.call {symbol}({listed(given)}) : ({types(given)}) -> ({types(results)})"
        w.values += w.results(text, kinds_of(results))
        given = [each if each in fixed else like(w, each.kind, 0.5) for each in given]


def _new_variable(w: Writer) -> Val:
    symbol, element = w.name("@g"), w.one_of(w.element(), "index")
    if not w.is_iree:
        kind = Kind(element, (2,), "memref")
        text = f'memref.global "private" {symbol} : {kind} = dense<{literal(w, element)}>'
    elif w.chance(0.5):
        kind = Kind(element, (Size("", 0, 24), 2))
        start = f"dense<{literal(w, element)}> : tensor<{w.one_of(2, 3, 4)}x2x{element}>"
        text = f"util.global private mutable {symbol} : {kind} = {start}"
    else:
        kind = Kind(element)
        text = f"util.global private mutable {symbol} = {literal(w, element)} : {kind}"
    w.program.declarations.append(text)
    w.program.variables.append(Val(symbol, kind))
    return w.program.variables[-1]


def variable(w: Writer) -> None:
    known = w.program.variables
    symbol, kind = w.one_of(*known) if known and w.chance(0.8) else _new_variable(w)
    if not w.is_iree:
        w.op(f"memref.get_global {symbol} : {kind}", kind)
        return
    for _ in range(w.between(1, 3)):
        place, suffix, load_type, store_type = symbol, "", f"{kind}", f"{kind}"
        if w.chance(0.2):
            pointer = f"!util.ptr<{kind}>"
            place = w.temporary(f"util.global.address {symbol} : {pointer}", kind).name
            suffix, load_type, store_type = (
                ".indirect",
                f"{pointer} -> {kind}",
                f"{kind} -> {pointer}",
            )
        if w.chance(0.6):
            loaded = w.temporary(f"util.global.load{suffix} {place} : {load_type}", kind)
            (measured if kind.shape else Writer.keep)(w, loaded)
        else:
            stored = like(w, kind.shaped((any_size(w), 2)) if kind.shape else kind)
            w.line(f"util.global.store{suffix} {stored}, {place} : {store_type}")


@within_depth(1)
def effects(w: Writer) -> None:
    """A branch that matters only for what it stores."""
    w.line(f"scf.if {condition(w)} {{")
    with w.scope():
        w.one_of(variable, access)(w)


@within_depth(0)
def recursion(w: Writer) -> None:
    """A function that counts down, and changes a value on the way in and on the way out."""
    kind, symbol = Kind(w.one_of(*w.program.integers)), w.name("@f")
    callee = Writer(w.program, is_entry=False)
    callee.depth = 1
    count, value = callee.argument(INDEX), callee.argument(kind)
    signature = f"(index, {kind}) -> {kind}"
    goes_on = callee.temporary(f"arith.cmpi sgt, {count}, {callee.index(0)} : index", BOOL)
    [result] = callee.results(f"scf.if {goes_on} -> ({kind}) {{", [kind])
    with callee.scope(closer="} else {"):
        fewer = binary(callee, "subi", count, constant(callee, INDEX, w.between(3, 5)))
        [passed] = next_values(callee, [value])
        inner = callee.op(f"{_dialect(w)}.call {symbol}({fewer}, {passed}) : {signature}", kind)
        callee.line(f"scf.yield {typed(next_values(callee, [inner]))}")
    with callee.scope():
        callee.line(f"scf.yield {typed([value])}")
    w.program.declarations.append(function_text(callee, f"private {symbol}", [result]))
    text = f"{_dialect(w)}.call {symbol}({any_size(w)}, {like(w, kind, 0.4)}) : {signature}"
    compare(w, w.op(text, kind), constant(w, kind))


def initialized(w: Writer) -> None:
    """Globals that never change, or that initializers set from one another."""
    if w.program.flavor is not Flavor.IREE:
        return
    kind, declare = Kind(w.one_of(*w.program.integers)), w.program.declarations.append
    source, target = w.name("@g"), w.name("@g")
    declare(f"util.global private {source} = {literal(w, kind.element)} : {kind}")
    start = w.one_of("", f" = {literal(w, kind.element)}")
    if is_mutable := bool(start) or w.chance(0.5):
        w.program.variables.append(Val(target, kind))
    declare(f"util.global private {'mutable ' * is_mutable}{target}{start} : {kind}")
    for _ in range(w.between(0, 2) if is_mutable else 1):
        body = Writer(w.program, is_entry=False)
        read = w.one_of(source, target) if is_mutable else source
        loaded = body.op(f"util.global.load {read} : {kind}", kind)
        stored = binary(body, w.one_of("addi", "muli"), loaded, constant(body, kind))
        body.line(f"util.global.store {stored}, {target} : {kind}")
        declare("\n".join(["util.initializer {", *body.lines, "  util.return", "}"]))
    for symbol in (source, target):
        compare(w, w.op(f"util.global.load {symbol} : {kind}", kind), constant(w, kind))


SYMBOLS = (call, call, variable, variable, effects, recursion, initialized)
