"""Recipes for arithmetic, on scalars and whole tensors, and for computing and comparing sizes."""

from __future__ import annotations

from fuzzing.programs.sources import (
    any_size,
    any_value,
    constant,
    convert,
    integer,
    like,
    plus,
    times,
)
from fuzzing.programs.writer import BOOL, INDEX, USUAL_INTEGERS, WIDTHS, Kind, Val, Writer, listed

_WRAPPING = ("addi", "addi", "subi", "muli", "muli")
_TOTAL = ("andi", "ori", "xori", "minsi", "minui", "maxsi", "maxui")
_DIVISIONS = ("divsi", "divui", "remsi", "remui", "remui", "ceildivsi", "ceildivui", "floordivsi")
_ORDERS = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_FLOAT_ORDERS = ("oeq", "one", "olt", "oge", "ord", "ueq", "une", "ule", "ugt", "uno")


def _operand(w: Writer, element: str, is_float: bool) -> Val:
    takes_tensors = w.depth == 0 and w.chance(0.15)

    def suits(kind: Kind) -> bool:
        is_allowed = kind.shape is None or (takes_tensors and kind.container == "tensor")
        return is_allowed and kind.is_float == is_float and (kind != BOOL or w.chance(0.3))

    return any_value(w, suits, Kind(element))


def any_integer(w: Writer) -> Val:
    return _operand(w, w.one_of(*w.program.integers), False)


def partner(w: Writer, value: Val) -> Val:
    return constant(w, value.kind) if w.chance(0.5) else like(w, value.kind)


def binary(w: Writer, name: str, left: Val, right: Val, flags: str = "") -> Val:
    return w.op(f"arith.{name} {left}, {right}{flags} : {left.kind}", left.kind)


def combine(w: Writer, left: Val, right: Val) -> Val:
    """An op that is defined for all operands."""
    floats = ("addf", "subf", "mulf", "maximumf", "minimumf")
    return binary(w, w.one_of(*floats if left.kind.is_float else _WRAPPING + _TOTAL), left, right)


def overflow(w: Writer) -> str:
    is_promised = w.chance(0.4 if w.is_narrow else 0.1)
    return f" overflow<{w.one_of('nsw', 'nuw', 'nsw, nuw')}>" if is_promised else ""


def arithmetic(w: Writer) -> None:
    value = any_integer(w)
    for _ in range(w.between(1, 2)):
        name, operands = w.one_of(*_WRAPPING, *_WRAPPING, *_TOTAL), [value, partner(w, value)]
        left, right = operands if w.chance(0.75) else operands[::-1]
        value = binary(w, name, left, right, overflow(w) if name in _WRAPPING else "")


def division(w: Writer) -> None:
    value = any_integer(w)
    kind = value.kind
    if kind.element == "i1":
        return
    if w.chance(0.75):
        divisor = constant(w, kind, integer(w, kind.element) or 4)
    else:
        bound = w.one_of(("maxsi", 1), ("maxui", 2), ("minsi", -2), ("ori", 4))
        divisor = binary(w, bound[0], like(w, kind), constant(w, kind, bound[1]))
    if w.chance(0.25):
        value = binary(w, "muli", value, divisor, overflow(w))
    name = w.one_of(*_DIVISIONS)
    is_exact = name.startswith("div") and w.is_narrow and w.chance(0.3)
    result = binary(w, name, value, divisor, " exact" if is_exact else "")
    if w.chance(0.25):
        binary(w, "muli", result, divisor)


def shift(w: Writer) -> None:
    value = any_integer(w)
    width = WIDTHS[value.kind.element]
    amount = constant(w, value.kind, w.one_of(width - 1, w.between(0, min(width - 1, 4))))
    if w.chance(0.3):
        other = like(w, value.kind)
        amount = other if w.is_narrow and w.chance(0.5) else binary(w, "andi", other, amount)
    name = w.one_of("shli", "shli", "shrsi", "shrui")
    binary(w, name, value, amount, overflow(w) if name == "shli" else "")


def rounding(w: Writer) -> None:
    """x + (c - x % c) and its kin, of which only a relation between two values says anything."""
    value = any_integer(w)
    kind, step = value.kind, w.one_of(2, 3, 4, 4)
    if kind.element == "i1":
        return
    name = w.one_of("remui", "remsi", "andi")
    rest = binary(w, name, value, constant(w, kind, step - (name == "andi")))
    if w.chance(0.4):
        binary(w, "subi", value, rest, overflow(w))
    else:
        top = constant(w, kind, w.one_of(step, w.between(0, step)))
        binary(w, "addi", value, binary(w, "subi", top, rest, overflow(w)), overflow(w))


def cast(w: Writer) -> None:
    value = any_integer(w)
    there = convert(w, value, w.one_of(*w.program.integers, *USUAL_INTEGERS))
    if w.chance(0.6):
        convert(w, there, w.one_of(value.kind.element, value.kind.element, *USUAL_INTEGERS))


def compare(w: Writer, left: Val, right: Val) -> Val:
    name, orders = ("cmpf", _FLOAT_ORDERS) if left.kind.is_float else ("cmpi", _ORDERS)
    text = f"arith.{name} {w.one_of(*orders)}, {left}, {right} : {left.kind}"
    return w.op(text, left.kind.of("i1"))


def condition(w: Writer) -> Val:
    if w.chance(0.25):
        return like(w, BOOL) if w.chance(0.6) else constant(w, BOOL)
    if w.chance(0.5):
        left = Val(any_size(w).name, INDEX)
        right = Val(w.index(w.extent_of(any_size(w), w.between(0, 12))), INDEX)
    else:
        left = like(w, Kind(w.one_of(*w.program.integers)))
        right = partner(w, left)
    holds = compare(w, left, right)
    if w.chance(0.1):
        return binary(w, "xori", holds, constant(w, BOOL, 1))
    if w.chance(0.15):
        return binary(w, w.one_of("xori", "andi", "ori"), holds, partner(w, holds))
    return holds


def selection(w: Writer) -> None:
    left = any_integer(w) if w.chance(0.8) else _operand(w, w.program.float_type, True)
    right = partner(w, left)
    choice = compare(w, *w.shuffled([left, right])) if w.chance(0.6) else condition(w)
    choice_type = "" if choice.kind == BOOL else f"{choice.kind}, "
    w.op(f"arith.select {choice}, {left}, {right} : {choice_type}{left.kind}", left.kind)


def bit_trick(w: Writer) -> None:
    value = any_integer(w)
    kind, other = value.kind, partner(w, value)
    if kind.element in ("i1", "index"):
        return
    if w.chance(0.5):
        w.op(f"math.{w.one_of('absi', 'ctlz', 'cttz', 'ctpop')} {value} : {kind}", kind)
    elif w.chance(0.5):
        text = f"arith.addui_extended {value}, {other} : {kind}, {kind.of('i1')}"
        w.values += w.results(text, [kind, kind.of("i1")])
    else:
        text = f"arith.{w.one_of('mulsi', 'mului')}_extended {value}, {other} : {kind}"
        w.values += w.results(text, [kind, kind])


def assumption(w: Writer) -> None:
    """One that holds by construction, or that the checker can meet by its choice of input."""
    kind = Kind(w.one_of(*w.program.integers))
    if not w.is_iree or kind == BOOL:
        return
    divisor, top = w.one_of(1, 2, 3, 4, 12, 16), (1 << min(WIDTHS[kind.element], 63)) - 1
    high = w.one_of(top, top // 2, top // 2 + 17, 100, 48)
    if w.is_narrow and not w.is_entry:
        return
    if w.has_free_arguments:
        low = w.one_of(0, 1, high // 2, high - 2 * divisor)
        row = f"<umin = {low}, umax = {high}, udiv = {divisor}>"
        value = w.argument(kind)
    elif w.is_narrow:  # The inputs that break it are left out.
        row = f"<umin = {w.between(0, 2)}, umax = {w.between(4, 15)}, udiv = {w.between(1, 3)}>"
        value = binary(w, "addi", convert(w, w.arguments[-1], kind.element), like(w, kind))
    else:
        row = "<umax = 60, udiv = 4>"
        value = binary(w, "andi", like(w, kind), constant(w, kind, 60))
    w.op(f"util.assume.int {value}{row} : {kind}", kind)


def float_arithmetic(w: Writer) -> None:
    value = _operand(w, w.program.float_type, True)
    kind = value.kind
    if w.chance(0.6):
        combine(w, *w.shuffled([value, partner(w, value)]))
    elif w.chance(0.3):
        binary(w, "divf", value, constant(w, kind, w.one_of(1.0, 2.0, -0.5)))
    elif w.chance(0.3):
        convert(w, any_integer(w), kind.element)
    else:
        name = w.one_of("arith.negf", "arith.negf", "math.absf", "math.floor", "math.roundeven")
        w.op(f"{name} {value} : {kind}", kind)


def float_cast(w: Writer) -> None:
    value = _operand(w, w.program.float_type, True)
    for _ in range(2):
        source, target = value.kind.element, w.one_of("f16", "f32", "f64")
        if source != target:
            name, kind = "extf" if source < target else "truncf", value.kind.of(target)
            value = w.op(f"arith.{name} {value} : {value.kind} to {kind}", kind)
    if w.chance(0.4):
        kind = value.kind.of(w.one_of("i8", "i32"))
        w.op(f"arith.{w.one_of('fptosi', 'fptoui')} {value} : {value.kind} to {kind}", kind)
        w.final_values += w.values[-1:] if w.depth == 0 else ()
        w.values.pop()  # It is poison where the number does not fit.


def alternatives(w: Writer) -> None:
    """Two values whose assumptions hold row by row."""
    if w.is_iree and w.has_free_arguments:
        rows = [[w.one_of(2, 3, 4, 6, 8, 12) for _ in range(2)] for _ in range(2)]
        claims = [
            f"{w.argument(INDEX)}[{listed(f'<umin = {n}, umax = 12, udiv = {n}>' for n in row)}]"
            for row in rows
        ]
        for value in w.results(f"util.assume.int {listed(claims)} : index, index", [INDEX] * 2):
            w.keep_size(w.keep(value).name, 2, 12)


def size_arithmetic(w: Writer) -> None:
    a, b, step = any_size(w), any_size(w), w.one_of(2, 3, 4)
    low, high = min(a.least, b.least), max(a.most, b.most)
    match w.between(0, 6):
        case 0:
            plus(w, a, w.extent_of(b, step))
        case 1:
            times(w, a, step)
        case 2:
            name = w.one_of("minsi", "minui", "maxsi", "maxui")
            w.size_op(f"arith.{name} {a}, {b} : index", low, high)
        case 3:
            w.size_op(f"arith.select {condition(w)}, {a}, {b} : index", low, high)
        case 4:
            text = f"arith.{w.one_of('divui', 'divsi', 'ceildivsi')} {a}, {w.index(step)} : index"
            times(w, w.size_op(text, a.least // step, -(-a.most // step)), w.one_of(1, step))
        case 5:
            text = f"affine.apply affine_map<()[s0] -> ((s0 ceildiv {step}) * {step})>()[{a}]"
            w.size_op(text, a.least, a.most + step - 1)
        case _:
            text = f"affine.min affine_map<(d0, d1) -> (d0, d1 + {step})>({a}, {b})"
            w.size_op(text, low, a.most)


def affine_expression(w: Writer, leaves: list[str], depth: int = 3) -> str:
    if depth == 0 or w.chance(0.2):
        return w.one_of(*leaves, *leaves, str(w.between(-4, 12)))
    left = affine_expression(w, leaves, depth - 1)
    match w.one_of("+", "+", "-", "*", "*", "floordiv", "ceildiv", "mod"):
        case "+" | "-" as sign:
            return f"({left} {sign} {affine_expression(w, leaves, depth - 1)})"
        case "*":
            return f"({left} * {w.one_of(2, 3, 4, 6, -1, -2)})"
        case operator:
            return f"({left} {operator} {w.one_of(1, 2, 3, 4, 6, 8)})"


def affine_arithmetic(w: Writer) -> None:
    operands = [any_size(w).name for _ in range(2)]
    if w.chance(0.3):
        narrow = convert(w, like(w, Kind("i8")), "index")
        operands[1] = narrow.name
    for _ in range(w.between(1, 2)):
        name, arms = w.one_of(("apply", 1), ("apply", 1), ("min", 2), ("min", 3), ("max", 2))
        exprs = listed(affine_expression(w, ["d0", "d1"]) for _ in range(arms))
        text = f"affine.{name} affine_map<(d0, d1) -> ({exprs})>({listed(operands)})"
        operands[0] = w.op(text, INDEX).name
    if w.chance(0.5):
        compare(w, Val(operands[0], INDEX), Val(w.index(w.extent_of(any_size(w), 0, 4)), INDEX))


def division_by_a_symbol(w: Writer) -> None:
    if w.depth:  # A value of a region may be no symbol.
        return
    first, second = any_size(w), convert(w, like(w, Kind("i8")), "index")
    divisor = w.one_of("(s0 + 1)", "(s0 * 2 + 2)", "(s1 mod 4 + 1)", "s0", "(s1 + 100)")
    dividend = affine_expression(w, ["d0", "s0", "s1", f"(d0 * {divisor})"], 2)
    expr = f"{dividend} {w.one_of('floordiv', 'ceildiv', 'mod')} {divisor}"
    map_ = f"affine_map<(d0)[s0, s1] -> ({expr})>"
    result = w.op(f"affine.apply {map_}({any_size(w)})[{first}, {second}]", INDEX)
    if w.chance(0.5):
        compare(w, result, Val(w.index(w.extent_of(first, 0, 1)), INDEX))


def delinearization(w: Writer) -> None:
    size, basis = any_size(w), [w.between(1, 4) for _ in range(w.between(1, 2))]
    entries = [w.index(each) if w.chance(0.3) else each for each in basis]
    kinds = [INDEX] * (len(basis) + 1)
    outer = [w.between(2, 8)] if w.is_narrow and w.chance(0.4) else []
    entries = [*outer, *entries]
    text = f"affine.delinearize_index {size} into ({listed(entries)}) : {listed(kinds)}"
    w.values += (parts := w.results(text, kinds))
    if w.chance(0.6):
        disjoint, wider = w.one_of("", "disjoint "), [each + w.one_of(0, 0, 1) for each in basis]
        sizes = listed([*outer, *wider])
        w.op(f"affine.linearize_index {disjoint}[{listed(parts)}] by ({sizes}) : index", INDEX)


INTEGERS = (
    *[arithmetic] * 3,
    division,
    division,
    shift,
    rounding,
    cast,
    selection,
    bit_trick,
    assumption,
)
FLOATS = (float_arithmetic, float_arithmetic, float_cast, selection)
SIZES = (
    size_arithmetic,
    size_arithmetic,
    affine_arithmetic,
    division_by_a_symbol,
    condition,
    delinearization,
    alternatives,
)
