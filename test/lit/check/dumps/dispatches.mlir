// RUN: not dimopt-check %S/Inputs/program.mlir --dump=%S/Inputs/dispatches.log | filecheck %s

// A dispatch is followed from its first dump on, over its real grid, though the way from the model
// to it cannot be read. The last pass leaves out one workgroup.

// CHECK:      1  not checked   to-stream
// CHECK-NEXT: 2  not checked   configure on @fill: there is no earlier form of it
// CHECK-NEXT: 3  agrees        distribute
// CHECK-NEXT: 4  differs       count: @fill: element {{.*}} of binding 0 is 7 before
// CHECK:      The check had to stop at dump 1 (to-stream): nothing is known of that, or of 1 later dump.
