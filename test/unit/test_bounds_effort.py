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
