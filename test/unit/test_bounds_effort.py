"""A long chain lowers the effort of later questions, which must still decide the usual cases."""

import dimopt
from dimopt.analysis.bounds import engine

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
