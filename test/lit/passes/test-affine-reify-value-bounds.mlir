// RUN: dimopt %s --split-input-file --verify-diagnostics --mlir-print-local-scope \
// RUN:   --test-affine-reify-value-bounds | filecheck %s --check-prefixes=CHECK,NEAR
// RUN: dimopt %s --split-input-file --verify-diagnostics --mlir-print-local-scope \
// RUN:   --test-affine-reify-value-bounds="reify-to-func-args use-arith-ops" \
// RUN:   | filecheck %s --check-prefixes=CHECK,FAR

// CHECK-LABEL: func.func @how_far_back
// NEAR:        %[[TWICE:.+]] = arith.addi %arg0, %arg0
// NEAR:        %[[BOUND:.+]] = affine.apply affine_map<()[s0] -> (s0 + 7)>()[%[[TWICE]]]
// FAR:         %[[SCALED:.+]] = arith.muli %arg0, %c2
// FAR:         %[[BOUND:.+]] = arith.addi %[[SCALED]], %c7
// CHECK:       return %[[BOUND]]
func.func @how_far_back(%n: index) -> index {
  %c7 = arith.constant 7 : index
  %twice = arith.addi %n, %n : index
  %sum = arith.addi %twice, %c7 : index
  %bound = "test.reify_bound"(%sum) : (index) -> index
  return %bound : index
}

// An upper bound is exclusive. Of two that cannot be ordered, the constant wins.
// CHECK-LABEL: func.func @tile_size
// CHECK:       "test.use"(%arg0, %arg1, %c13)
func.func @tile_size(%from: index, %to: index) {
  %c12 = arith.constant 12 : index
  scf.for %i = %from to %to step %c12 {
    %size = affine.min affine_map<(d0)[s0] -> (12, s0 - d0)>(%i)[%to]
    %first = "test.reify_bound"(%i) {type = "LB"} : (index) -> index
    %end = "test.reify_bound"(%i) {type = "UB"} : (index) -> index
    %room = "test.reify_bound"(%size) {type = "UB"} : (index) -> index
    "test.use"(%first, %end, %room) : (index, index, index) -> ()
  }
  return
}

// CHECK-LABEL: func.func @remainder
// NEAR:        affine.apply affine_map<()[s0] -> (s0 mod 6)>()[%arg0]
// CHECK:       return %{{.+}}, %c6{{.*}} : index, index
func.func @remainder(%n: index) -> (index, index) {
  %rest = affine.apply affine_map<()[s0] -> (s0 - (s0 floordiv 6) * 6)>()[%n]
  %exact = "test.reify_bound"(%rest) : (index) -> index
  %limit = "test.reify_bound"(%rest) <{type = "UB", constant}> : (index) -> index
  return %exact, %limit : index, index
}

// CHECK-LABEL: func.func @size_of_a_buffer
// CHECK:       %[[DIM:.+]] = memref.dim %arg0, %c1
// CHECK:       return %[[DIM]]
func.func @size_of_a_buffer(%m: memref<2x?xf32>) -> index {
  %loose = memref.cast %m : memref<2x?xf32> to memref<?x?xf32>
  %size = "test.reify_bound"(%loose) {dim = 1} : (memref<?x?xf32>) -> index
  return %size : index
}

// A later question sees an earlier bound, and an unknown answer does not stop the run.
// CHECK-LABEL: func.func @bound_of_a_bound
// CHECK-NOT:   test.reify_bound
func.func @bound_of_a_bound(%a: index, %b: index) -> index {
  %least = arith.minsi %a, %b : index
  %first = "test.reify_bound"(%least) {type = "UB"} : (index) -> index
  %second = "test.reify_bound"(%first) : (index) -> index
  // expected-remark @below {{true}}
  "test.compare"(%least, %second) {cmp = "LT"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%a, %b) : (index, index) -> ()
  // expected-remark @below {{equal}}
  "test.compare"(%first, %second) {compose} : (index, index) -> ()
  // expected-remark @below {{false}}
  "test.compare"(%a, %a) {cmp = "GE", rhs_map = affine_map<(d0) -> (d0 + 2)>} : (index, index) -> ()
  return %second : index
}

// -----

func.func @no_bound(%a: index, %b: index) -> index {
  %least = arith.minsi %a, %b : index
  // expected-error @below {{could not reify bound}}
  %bound = "test.reify_bound"(%least) {type = "LB"} : (index) -> index
  return %bound : index
}

// -----

func.func @axis_out_of_range(%t: tensor<?x?xf32>) {
  // expected-error @below {{invalid dim for shaped type rank: -1 is out of range}}
  %bound = "test.reify_bound"(%t) {dim = -1} : (tensor<?x?xf32>) -> index
  return
}

// -----

func.func @axis_missing(%t: tensor<?xf32>) {
  // expected-error @below {{expected 'dim' attribute}}
  %bound = "test.reify_bound"(%t) : (tensor<?xf32>) -> index
  return
}

// -----

func.func @not_an_index(%x: f32) {
  // expected-error @below {{expected an index, a ranked tensor or a memref, but got 'f32'}}
  %bound = "test.reify_bound"(%x) : (f32) -> index
  return
}

// -----

func.func @unknown_kind(%n: index) {
  // expected-error @below {{'type' must be EQ, LB or UB, but is "lower"}}
  %bound = "test.reify_bound"(%n) {type = "lower"} : (index) -> index
  return
}

// -----

func.func @too_few_operands(%n: index) {
  // expected-error @below {{expected 2 operands, but got 1}}
  "test.compare"(%n) : (index) -> ()
  return
}
