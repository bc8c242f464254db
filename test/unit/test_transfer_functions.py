"""Each transfer function against the interpreter, on every value of a few bits."""

import random
from functools import cache, reduce
from itertools import product

import numpy as np
import pytest

import dimopt
from dimopt.analysis import comparison, transfer
from dimopt.analysis.facts.expressions import Inputs
from dimopt.analysis.lattice import IntFacts, constant, from_unsigned, wrapped
from dimopt.analysis.progression import Progression, between
from dimopt.dialects.arith.facts import BINARY, READINGS
from dimopt.ir import AffineMap
from dimopt.ir.affine import Dim, Symbol


def members(piece):
    return range(piece.low, piece.high + 1, piece.step or 1)


@cache
def values(facts):
    return frozenset(value for piece in facts.signed_pieces for value in members(piece))


def progressions(low, high):
    ends = range(low, high + 1)
    steps = range(1, high - low + 2)
    return sorted({between(a, b, s, a) for a, b, s in product(ends, ends, steps) if a <= b})


@cache
def all_facts(width):
    half = 1 << width - 1
    halves = product([None, *progressions(0, half - 1)], [None, *progressions(-half, -1)])
    return [IntFacts(width, *pair) for pair in halves if any(pair)]


@cache
def pairs(width):
    """All at 2 bits. At 3, all of one sign, as the signs are worked on apart. At 5, a sample."""
    if width == 5:
        draw = random.Random(0)
        return [tuple(draw.choices(all_facts(width), k=2)) for _ in range(150)]
    pool = [facts for facts in all_facts(width) if width < 3 or len(facts.signed_pieces) == 1]
    return list(product(pool, pool))


def everything(width):
    return range(-(1 << width - 1), 1 << width - 1)


def as_signed(value, width):
    return constant(width, int(value)).constant


def execute(text, width, result_width, rows):
    """Runs `%r = text` on each row of operands `%a` and `%b`. `A` and `R` stand for the types."""
    wide, narrow, result = (f"tensor<{len(rows)}xi{bits}>" for bits in (32, width, result_width))
    module = dimopt.parse(f"""
        func.func @main(%x: {wide}, %y: {wide}) -> {wide} {{
          %a = arith.trunci %x : {wide} to {narrow}
          %b = arith.trunci %y : {wide} to {narrow}
          {text.replace("A", narrow).replace("R", result)}
          %out = arith.extsi %r : {result} to {wide}
          return %out : {wide}
        }}""")
    columns = np.array(rows, np.int32).T
    [outputs] = module.execute("main", columns[0].copy(), columns[-1].copy())
    return dict(zip(rows, outputs.tolist(), strict=True))


def is_defined(name, a, b, width):
    if "div" in name or "rem" in name:
        return b != 0 and not (name.endswith("si") and (a, b) == (-(1 << width - 1), -1))
    return ".sh" not in name or 0 <= b < width


def check(table, width, forward, backward=None):
    for a, b in pairs(width):
        rows = [row for row in product(values(a), values(b)) if row in table]
        result = forward(a, b)
        outcomes = {table[row] for row in rows}
        assert outcomes <= values(result), (a, b, result)
        if len(rows) == len(values(a)) * len(values(b)) == 1:
            assert outcomes == values(result), (a, b, result)
        if backward and outcomes:
            for some in (sorted(outcomes)[:1], sorted(outcomes)[-2:]):
                seen = reduce(IntFacts.join, [constant(result.width, each) for each in some])
                for position, facts in enumerate(backward(seen, a, b)):
                    sources = {row[position] for row in rows if table[row] in values(seen)}
                    assert facts is None or sources <= values(facts), (a, b, seen, position)


WIDTHS = pytest.mark.parametrize("width", [2, 3, 5])


@WIDTHS
@pytest.mark.parametrize("kind", BINARY, ids=lambda kind: kind.name)
def test_binary_op(kind, width):
    rows = [r for r in product(everything(width), repeat=2) if is_defined(kind.name, *r, width)]
    check(execute(f"%r = {kind.name} %a, %b : A", width, width, rows), width, *BINARY[kind])


@pytest.mark.parametrize("flag", ["nsw", "nuw"])
@pytest.mark.parametrize(
    ("name", "function", "exact"),
    [
        ("addi", transfer.add, lambda a, b: a + b),
        ("subi", transfer.subtract, lambda a, b: a - b),
        ("muli", transfer.multiply, lambda a, b: a * b),
        ("shli", transfer.shift_left, lambda a, b: a << b if 0 <= b < 3 else 99),
    ],
)
def test_promise_not_to_wrap(name, function, exact, flag):
    every = list(product(everything(3), repeat=2))
    if flag == "nsw":
        rows = [(a, b) for a, b in every if exact(a, b) in everything(3)]
    else:
        rows = [(a, b) for a, b in every if exact(a % 8, b % 8) in range(8)]
    table = execute(f"%r = arith.{name} %a, %b overflow<{flag}> : A", 3, 3, rows)
    check(table, 3, lambda a, b: function(a, b, **{flag: True}))


@WIDTHS
@pytest.mark.parametrize("predicate", comparison.OPPOSITE)
def test_comparison(predicate, width):
    rows = list(product(everything(width), repeat=2))
    check(
        execute(f"%r = arith.cmpi {predicate}, %a, %b : A", width, 1, rows),
        width,
        lambda a, b: comparison.compare(predicate, a, b),
        lambda *facts: comparison.before_compare(predicate, *facts),
    )


@pytest.mark.parametrize(
    ("text", "result_width", "function"),
    [
        ("%s, %r = arith.addui_extended %a, %b : A, R", 1, transfer.carry),
        (
            "%s, %r = arith.mulsi_extended %a, %b : A",
            3,
            lambda a, b: transfer.high_product(transfer.signed, a, b),
        ),
        (
            "%s, %r = arith.mului_extended %a, %b : A",
            3,
            lambda a, b: transfer.high_product(transfer.unsigned, a, b),
        ),
        ("%r = math.absi %a : A", 3, lambda a, _: transfer.absolute(a)),
    ],
)
def test_other_op(text, result_width, function):
    check(execute(text, 3, result_width, list(product(everything(3), repeat=2))), 3, function)


@pytest.mark.parametrize(("name", "to"), [("extsi", 4), ("extui", 4), ("trunci", 2), ("trunci", 1)])
def test_cast(name, to):
    [read] = [read for kind, read in READINGS.items() if kind.name == f"arith.{name}"]
    table = execute(f"%r = arith.{name} %a : A to R", 3, to, [(a,) for a in everything(3)])
    for source in all_facts(3):
        result = transfer.resize(read, to, source)
        assert {table[a,] for a in values(source)} <= values(result)
        for seen in all_facts(to)[:: 1 if to < 4 else 97]:
            before = transfer.before_resize(read, seen, source)
            possible = {a for a in values(source) if table[a,] in values(seen)}
            assert before is None or possible <= values(before)


def test_join_meet_and_widen():
    for a, b in product(all_facts(3), all_facts(3)[::3]):
        met = a.meet(b)
        assert (values(met) if met else set()) == values(a) & values(b)
        assert values(a) | values(b) <= values(a.join(b)) <= values(a.widen(b))


def test_views_agree_with_the_members():
    for facts in all_facts(3):
        signed, unsigned = values(facts), {value % 8 for value in values(facts)}
        assert (facts.smin, facts.smax) == (min(signed), max(signed))
        assert (facts.umin, facts.umax) == (min(unsigned), max(unsigned))
        assert facts.divisor == np.gcd.reduce([0, *signed])
        assert all(
            np.gcd(value - facts.residue, facts.modulus) == facts.modulus for value in signed
        )
        assert {value for value in range(-9, 17) if facts.contains(value)} == signed | unsigned


def test_wrapping_keeps_every_member():
    for piece in progressions(-13, 13):
        assert {as_signed(value, 3) for value in members(piece)} <= values(wrapped(3, [piece]))


def test_range_and_divisor_tighten_each_other():
    assert str(from_unsigned(64, [between(16, 4080, 32)])) == "a multiple of 32 in [32, 4064]"


def test_three_times_a_byte_is_no_multiple_of_three_unless_it_fits():
    three = constant(8, 3)
    assert transfer.multiply(three, wrapped(8, [Progression(0, 100, 1)])).contains(44)
    assert transfer.multiply(three, wrapped(8, [Progression(0, 42, 1)])).divisor == 3


D, S = Dim(0), Symbol(0)


@pytest.mark.parametrize(
    "expr", [D * 3 - S, D // 2 + S % 3, (D + S).ceildiv(3) * 2, D * S, D % S, D // S, -D % 4 + 1]
)
def test_affine_expression(expr):
    map_ = AffineMap(1, 1, [expr])
    table = {row: map_.evaluate(row) for row in product(everything(3), repeat=2)}
    for a, b in pairs(3):
        outcomes = {row: table[row][0] for row in product(values(a), values(b)) if table[row]}
        inputs = Inputs(1, [a, b])
        result = inputs.evaluate(expr)
        assert result is None or all(map(result.contains, outcomes.values()))
        if outcomes:
            least = min(outcomes.values())
            inputs.require(expr, Progression(least, least + 2, 2))
            for row, outcome in outcomes.items():
                if outcome in (least, least + 2):
                    assert all(map(Progression.contains, inputs.values, row))
