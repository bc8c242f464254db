"""A large program lowers the effort of later questions, which must still decide the usual cases."""

import dimopt
from dimopt.analysis.bounds import ValueBounds, engine
from dimopt.analysis.bounds.backoff import FREE_FAILURES, Backoff
from dimopt.ir import functions_in
from dimopt.transforms.bound_simplification import plan

TILES = """
func.func @main(%n: index, %out: memref<index>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %whole = affine.apply affine_map<()[n] -> (n - n mod 8)>()[%n]
  scf.for %i = %c0 to %whole step %c8 {
    %size = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%n]
    memref.store %size, %out[] : memref<index>
  }
  return
}
"""


def test_full_tiles_are_found_in_haste(monkeypatch):
    monkeypatch.setattr(engine, "MAX_LONG_SEARCHES", 0)
    assert "memref.store %c8" in dimopt.parse(TILES).run_pipeline("simplify-bounds").to_text()


def test_a_long_chain_lowers_the_effort(monkeypatch):
    efforts = []
    search = engine.Search
    monkeypatch.setattr(engine, "MAX_LONG_SEARCHES", 2)
    monkeypatch.setattr(
        engine, "Search", lambda *given: efforts.append(given[-1]) or search(*given)
    )
    links = "".join(
        f"%sum{n} = arith.addi %x{n}, %y overflow<nsw> : index\n"
        f"%x{n + 1} = arith.maxsi %sum{n}, %z : index\n"
        for n in range(20)
    )
    text = f"func.func @main(%x0: index, %y: index, %z: index) {{\n{links}return\n}}"
    dimopt.parse(text).run_pipeline("simplify-bounds")
    assert (efforts[0], efforts[-1]) == (engine.QUICK, engine.HASTY)


def test_similar_failures_are_skipped_but_a_different_op_is_still_decided():
    failures = "".join(
        f"%min{n} = arith.minsi %n, %m : index\nmemref.store %min{n}, %out[] : memref<index>\n"
        for n in range(4 * FREE_FAILURES)
    )
    text = TILES.replace("%out: memref", "%m: index, %out: memref")
    module = dimopt.parse(text.replace("  scf.for", failures + "  scf.for"))
    (function,) = functions_in(module.operation)
    bounds = ValueBounds(function)
    decisions = [*plan(bounds, Backoff(bounds.facts), function, explains=False)]
    skipped = sum(decision.kind == "skipped" for decision in decisions)
    assert 2 * FREE_FAILURES < skipped < 3 * FREE_FAILURES
    assert decisions[-1].op.name == "affine.min"
    assert decisions[-1].rewrite
