// RUN: dimopt %s --syntax=mlir19 --mlir-print-local-scope | filecheck %s --check-prefix=OLD
// RUN: dimopt %s --syntax=mlir22 --mlir-print-local-scope | filecheck %s --check-prefix=NEW

// OLD-LABEL: @bases
// OLD: affine.delinearize_index %arg0 into (%c4, %arg1) : index, index
// OLD: affine.apply affine_map<(d0) -> (d0 floordiv 8)>(%arg0)
// OLD: affine.apply affine_map<(d0) -> (d0 mod 8)>(%arg0)
// OLD: affine.apply affine_map<(d0, d1) -> (d0 * 8 + d1)>(%arg0, %arg1)
func.func @bases(%a: index, %b: index) {
  %bounded:2 = affine.delinearize_index %a into (4, %b) : index, index
  %open:2 = affine.delinearize_index %a into (8) : index, index
  %joined = affine.linearize_index [%a, %b] by (8) : index
  return
}

// NEW-LABEL: @counter_as_symbol
// NEW: affine.apply affine_map<(d0) -> (d0 + 1)>(%arg0)
// NEW: arith.muli %arg0, %arg0
func.func @counter_as_symbol() {
  affine.for %i = 0 to 4 {
    %next = affine.apply affine_map<()[i] -> (i + 1)>()[%i]
    %square = affine.apply affine_map<()[i] -> (i * i)>()[%i]
  }
  return
}
