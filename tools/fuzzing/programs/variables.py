"""Programs in the syntax of 2021, whose variables hold integers and shapes."""

from __future__ import annotations

from fuzzing.programs.sources import literal
from fuzzing.programs.writer import INDEX, Kind, Val, Writer, listed, types

_SHAPES = {"[?]": 1, "[4,?]": 1, "[?,2,?]": 2}


def _declare(w: Writer, dialect: str) -> Val:
    symbol = w.name("@g")
    if w.chance(0.5):
        kind = Kind(w.one_of(*w.program.integers, "i1"))
        start = literal(w, kind.element) + ("" if kind.element == "i1" else f" : {kind}")
        rest = f"= {start}" if dialect == "hal" else start
    else:
        kind = Kind(f"!shapex.ranked_shape<{w.one_of(*_SHAPES)}>")
        rest = f": {kind}"
    w.program.declarations.append(f"{dialect}.variable {symbol} mutable {rest}")
    return Val(symbol, kind)


def _layout(kind: Kind) -> str:
    return kind.element.partition("<")[2].removesuffix(">")


def _new_value(w: Writer, kind: Kind) -> Val:
    if (found := [value for value in w.values if value.kind == kind]) and w.chance(0.4):
        return w.recent(found)
    if not (layout := _layout(kind)):
        return w.argument(kind)
    sizes = [w.temporary(f"constant {w.between(0, 9)} : index", INDEX) for _ in range(2)]
    sizes = sizes[: _SHAPES[layout]]
    return w.op(f"shapex.make_ranked_shape {listed(sizes)} : ({types(sizes)}) -> {kind}", kind)


def _load(w: Writer, text: str, kind: Kind) -> list[Val]:
    value = w.op(text, kind)
    if not (layout := _layout(kind)):
        return [value]
    dims = [INDEX] * (layout.count(",") + 1)
    return w.results(f"shapex.ranked_dims {value} : {kind} -> {listed(dims)}", dims)


def variables_program(w: Writer) -> str:
    dialect, results = w.one_of("flow", "hal"), []
    variables = [_declare(w, dialect) for _ in range(w.between(1, 3))]
    for is_load in [*(w.chance(0.5) for _ in range(w.between(2, 8))), True]:
        symbol, kind = w.one_of(*variables)
        place, suffix, pointer = symbol, "", f"!iree.ptr<{kind}>"
        if is_indirect := w.chance(0.3):
            place = w.temporary(f"{dialect}.variable.address {symbol} : {pointer}", kind).name
            suffix = ".indirect"
        if is_load:
            type_ = f"{pointer} -> {kind}" if is_indirect else kind
            results += _load(w, f"{dialect}.variable.load{suffix} {place} : {type_}", kind)
        else:
            type_ = f"{kind} -> {pointer}" if is_indirect else kind
            w.line(f"{dialect}.variable.store{suffix} {_new_value(w, kind)}, {place} : {type_}")
    w.line(f"return {listed(results)} : {types(results)}")
    arguments = listed(f"{each}: {each.kind}" for each in w.arguments)
    head = f"func @main({arguments}) -> ({types(results)}) {{"
    return "\n".join([*w.program.declarations, head, *w.lines, "}", ""])
