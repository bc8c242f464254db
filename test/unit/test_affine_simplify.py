"""Simplifying and composing affine expressions keeps their values, and keeps them small."""

from hypothesis import given, settings
from hypothesis import strategies as st

import dimopt
from dimopt.dialects.affine import build
from dimopt.dialects.affine.ops import AffineApplyOp, AffineForOp, AffineMinOp
from dimopt.ir import AffineExpr, AffineMap, Value
from dimopt.ir.affine import Binary, Const, Dim, Symbol
from dimopt.ir.affine_simplify import simplify, size_of
from dimopt.rewrite import Builder
from dimopt.syntax import read_module
from dimopt.syntax.source import text_source

SYMBOLS = st.sampled_from([Symbol(0), Symbol(1)])
LEAVES = st.sampled_from([Dim(0), Dim(1)]) | SYMBOLS | st.builds(Const, st.integers(-12, 12))
DIVISIONS = st.sampled_from(["floordiv", "ceildiv", "mod"])


def larger(parts: st.SearchStrategy[AffineExpr]) -> st.SearchStrategy[AffineExpr]:
    return (
        st.builds(Binary, st.just("+"), parts, parts)
        | st.builds(Binary, st.just("*"), parts, st.builds(Const, st.integers(-8, 8)) | SYMBOLS)
        | st.builds(Binary, DIVISIONS, parts, st.builds(Const, st.integers(1, 8)) | SYMBOLS)
    )


def value_of(expr: AffineExpr, inputs: list[int]) -> int:
    if not isinstance(expr, Binary):
        return expr.substitute(*([Const(n) for n in inputs[at : at + 2]] for at in (0, 2))).value
    a, b = value_of(expr.lhs, inputs), value_of(expr.rhs, inputs)
    if expr.operator in ("+", "*"):
        return a + b if expr.operator == "+" else a * b
    return {"floordiv": a // b, "ceildiv": -(-a // b), "mod": a % b}[expr.operator]


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    st.recursive(LEAVES, larger, max_leaves=8),
    st.lists(st.integers(-40, 40), min_size=2, max_size=2),
    st.lists(st.integers(1, 9), min_size=2, max_size=2),
)
def test_simplifying_keeps_the_value(expr, dims, symbols):
    assert value_of(simplify(expr), dims + symbols) == value_of(expr, dims + symbols)


def test_like_terms_and_common_factors():
    assert simplify(Symbol(0) + Dim(1) * 2 + Dim(0) - Dim(1)) is Dim(0) + Dim(1) + Symbol(0)
    assert simplify((Dim(0) * 2 + 6) // 4) is (Dim(0) + 3) // 2
    assert simplify(Dim(0) // 4 * 4 + Dim(0) % 4) is Dim(0)
    assert simplify(Dim(0) * Symbol(0) // Symbol(0)) is Dim(0)


def test_a_long_chain_composes_into_small_maps():
    step = "affine.apply affine_map<(d0)[s0] -> ((d0 * 3 + s0) mod 7 + d0 floordiv 5)>"
    lines = [f"%v{n + 1} = {step}(%v{n})[%v0]" for n in range(200)]
    text = f"func.func @f(%v0: index) -> index {{ {' '.join(lines)} return %v200 : index }}"
    composed = dimopt.parse(text).run_pipeline("canonicalize").to_text()
    applies = read_module(text_source("composed", composed)).find(AffineApplyOp)
    assert applies
    assert max(size_of(op.map.results[0]) for op in applies) <= 64


def inside_a_loop() -> tuple[Builder, Value, Value]:
    text = "func.func @f(%n: index) { affine.for %i = 0 to %n {} return }"
    (loop,) = read_module(text_source("loop", text)).find(AffineForOp)
    return Builder.before(loop.body_block.terminator), loop.induction_var, loop.operands[0]


def test_builders_compose_and_fold():
    builder, counter, size = inside_a_loop()
    end = build.apply(builder, Dim(0) + Dim(1), [counter, 4])
    assert build.apply(builder, Dim(0) - Dim(1), [end, counter]) == 4
    assert build.apply(builder, Dim(0) - 4, [end]) is counter
    assert build.maximum(builder, [Dim(0), Dim(1)], [end, counter]).op.map is end.op.map
    tile = build.minimum(builder, [Const(4), Dim(0) - Dim(1)], [size, counter]).op
    assert isinstance(tile, AffineMinOp)
    assert tile.map is AffineMap(1, 1, [-Dim(0) + Symbol(0), 4])


def test_a_product_is_affine_only_if_a_factor_is_a_symbol():
    builder, counter, size = inside_a_loop()
    assert build.apply(builder, Dim(0) * Dim(1), [size, counter]).op.name == "affine.apply"
    assert build.apply(builder, Dim(0) * Dim(0), [counter]).op.name == "arith.muli"
