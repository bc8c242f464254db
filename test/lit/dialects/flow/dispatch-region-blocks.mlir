// RUN: dimopt %s | dimopt | filecheck %s

// Among several blocks, no terminator is left out.
// CHECK:      flow.dispatch.region
// CHECK-NEXT:   flow.return
// CHECK-NEXT: ^bb1(
flow.dispatch.region {
  flow.return
^unreached(%a: index):
  flow.return
}

// The short form cannot spell a name that needs quotes.
// CHECK:      linalg.map ins(
// CHECK:        "odd name"(
func.func @f(%t: tensor<4xi8>) {
  %0 = linalg.map ins(%t : tensor<4xi8>) outs(%t : tensor<4xi8>) (%in: i8, %init: i8) {
    %1 = "odd name"(%in) : (i8) -> i8
    linalg.yield %1 : i8
  }
  return
}
