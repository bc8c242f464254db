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
