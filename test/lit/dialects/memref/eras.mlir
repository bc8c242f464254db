// RUN: dimopt %s --syntax=mlir24 | filecheck %s --check-prefix=NEW
// RUN: dimopt %s --syntax=mlir24 | dimopt --syntax=mlir19 | filecheck %s --check-prefix=OLD
// RUN: dimopt %s --canonicalize | filecheck %s --check-prefix=KEPT

// NEW: memref.global @g : memref<f32> = uninitialized alignment = 8
// OLD: memref.global @g : memref<f32> = uninitialized {alignment = 8 : i64}
memref.global @g : memref<f32> = uninitialized {alignment = 8}

// NEW:  %[[ALIGNED:.+]] = memref.assume_alignment %arg0, 64
// NEW:  memref.alloc() alignment = 16 : memref<f32>
// NEW:  memref.load %[[ALIGNED]][] alignment(4) nontemporal(true) : memref<f32>
// OLD:  {{^ *}}memref.assume_alignment %arg0, 64
// OLD:  memref.alloc() {alignment = 16 : i64} : memref<f32>
// OLD:  memref.load %arg0[] {nontemporal = true} : memref<f32>
// KEPT: {{^ *}}memref.assume_alignment %arg0, 64
func.func @f(%m: memref<f32>) -> (f32, memref<f32>) {
  memref.assume_alignment %m, 64 : memref<f32>
  %new = memref.alloc() {alignment = 16} : memref<f32>
  %x = memref.load %m[] {nontemporal = true, alignment = 4} : memref<f32>
  return %x, %new : f32, memref<f32>
}
