// What mlir-runner cannot show: traps, poison, scalable vectors, and ops that it does not lower.
// RUN: not dimopt-run %s --function=promised --input=3xf32=1 2>&1 | filecheck %s --check-prefix=PROMISED
// RUN: not dimopt-run %s --function=before_start --input=3xf32=1 2>&1 | filecheck %s --check-prefix=BEFORE
// RUN: not dimopt-run %s --function=unreachable 2>&1 | filecheck %s --check-prefix=UNREACHABLE
// RUN: dimopt-run %s --vscale=3 | filecheck %s --match-full-lines

// PROMISED: ( 1, 1, 1, 0 )
// PROMISED: 'vector.transfer_read' op is out of bounds: the vector reaches index 3 of axis 0, whose size is 3
func.func @promised(%t: tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %three = vector.constant_mask [3] : vector<4xi1>
  %masked = vector.transfer_read %t[%c0], %pad, %three {in_bounds = [true]} : tensor<?xf32>, vector<4xf32>
  vector.print %masked : vector<4xf32>
  %whole = vector.transfer_read %t[%c0], %pad {in_bounds = [true]} : tensor<?xf32>, vector<4xf32>
  vector.print %whole : vector<4xf32>
  return
}

// BEFORE: 'vector.transfer_write' op is out of bounds: the vector reaches index -1 of axis 0
func.func @before_start(%m: memref<?xf32>) {
  %before = arith.constant -1 : index
  %v = arith.constant dense<0.0> : vector<2xf32>
  vector.transfer_write %v, %m[%before] : vector<2xf32>, memref<?xf32>
  return
}

// UNREACHABLE: 'ub.unreachable' op is reached
func.func @unreachable() {
  ub.unreachable
}

#dot = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  // CHECK: 3
  // CHECK-NEXT: ( 0, 1, 2, 3, 4, 5 )
  // CHECK-NEXT: ( 3, 4, 5 )
  // CHECK-NEXT: ( 0, 1, 2, 3, 0, 1 )
  // CHECK-NEXT: ( 1, 1, 1, 1, 1, 0 )
  %vscale = vector.vscale
  %step = vector.step : vector<[2]xindex>
  %second_half = vector.scalable.extract %step[1] : vector<[1]xindex> from vector<[2]xindex>
  %pair = vector.step : vector<2xindex>
  %patched = vector.scalable.insert %pair, %step[4] : vector<2xindex> into vector<[2]xindex>
  %five = vector.create_mask %c5 : vector<[2]xi1>
  vector.print %vscale : index
  vector.print %step : vector<[2]xindex>
  vector.print %second_half : vector<[1]xindex>
  vector.print %patched : vector<[2]xindex>
  vector.print %five : vector<[2]xi1>
  // CHECK-NEXT: 15
  %ones = arith.constant dense<1> : vector<[2]xindex>
  %counts = arith.addi %step, %ones : vector<[2]xindex>
  %sum = vector.mask %five { vector.reduction <add>, %counts : vector<[2]xindex> into index } : vector<[2]xi1> -> index
  vector.print %sum : index

  // CHECK-NEXT: ?
  // CHECK-NEXT: ( 2, ? )
  // CHECK-NEXT: ( 2, ? )
  %v = arith.constant dense<[1, 2]> : vector<2xi32>
  %buffer = memref.alloca() : memref<2xi32>
  vector.store %v, %buffer[%c0] : memref<2xi32>, vector<2xi32>
  %past = vector.extract %v[%c5] : i32 from vector<2xi32>
  %shuffled = vector.shuffle %v, %v [1, -1] : vector<2xi32>, vector<2xi32>
  %overrun = vector.load %buffer[%c1] : memref<2xi32>, vector<2xi32>
  vector.print %past : i32
  vector.print %shuffled : vector<2xi32>
  vector.print %overrun : vector<2xi32>

  // CHECK-NEXT: ( ( 1, 3, 6 ), ( 4, 9, 15 ) )
  // CHECK-NEXT: ( ( 1, 2, 4 ), ( 2, 6, 11 ) )
  // CHECK-NEXT: ( 4, 11 )
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %inclusive:2 = vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  %exclusive:2 = vector.scan <add>, %m, %v {inclusive = false, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  vector.print %inclusive#0 : vector<2x3xi32>
  vector.print %exclusive#0 : vector<2x3xi32>
  vector.print %exclusive#1 : vector<2xi32>

  // A lane that is masked off spoils nothing, even if it is undefined.
  // CHECK-NEXT: 6
  %first = vector.constant_mask [1] : vector<2xi1>
  %two = arith.constant 2 : i32
  %dot = vector.mask %first {
    vector.contract #dot %overrun, %shuffled, %two : vector<2xi32>, vector<2xi32> into i32
  } : vector<2xi1> -> i32
  vector.print %dot : i32

  // Narrow factors are sign-extended before they are multiplied.
  // CHECK-NEXT: -16254
  %low = arith.constant dense<-128> : vector<1xi8>
  %high = arith.constant dense<127> : vector<1xi8>
  %widened = vector.contract #dot %low, %high, %two : vector<1xi8>, vector<1xi8> into i32
  vector.print %widened : i32

  // The vectorizer's gathers count their offsets through whole rows.
  // CHECK-NEXT: ( 6, 1 )
  // CHECK-NEXT: ( 1, 2 )
  %table = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %offsets = arith.constant dense<[5, 0]> : vector<2xindex>
  %both = vector.constant_mask [2] : vector<2xi1>
  %gathered = vector.gather %table[%c0, %c0][%offsets], %both, %v : tensor<2x3xi32>, vector<2xindex>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  vector.print %gathered : vector<2xi32>
  %scattered = vector.scatter %table[%c0, %c0][%offsets], %both, %v : tensor<2x3xi32>, vector<2xindex>, vector<2xi1>, vector<2xi32> -> tensor<2x3xi32>
  %back = vector.gather %scattered[%c0, %c0][%offsets], %both, %v : tensor<2x3xi32>, vector<2xindex>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  vector.print %back : vector<2xi32>
  return
}
