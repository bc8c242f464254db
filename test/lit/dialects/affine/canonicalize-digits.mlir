// RUN: dimopt %s --canonicalize=test-convergence --check-each | filecheck %s

// CHECK-LABEL: func.func @all_digits_in_the_middle
// CHECK-NEXT:  affine.linearize_index [%arg1, %arg0, %arg1] by (9, 6, 7)
func.func @all_digits_in_the_middle(%x: index, %y: index) -> index {
  %0:2 = affine.delinearize_index %x into (2, 3) : index, index
  %1 = affine.linearize_index [%y, %0#0, %0#1, %y] by (9, 2, 3, 7) : index
  return %1 : index
}

// The other user of a digit gets it from the merged one.
// CHECK-LABEL: func.func @some_digits
// CHECK-NEXT:  %[[COARSE:.+]]:2 = affine.delinearize_index %arg0 into (15)
// CHECK-NEXT:  %[[FINE:.+]]:2 = affine.delinearize_index %[[COARSE]]#1 into (3, 5)
// CHECK-NEXT:  %[[JOINED:.+]] = affine.linearize_index [%[[COARSE]]#1, %[[COARSE]]#0] by (15, 4)
// CHECK-NEXT:  return %[[JOINED]], %[[FINE]]#0
func.func @some_digits(%x: index) -> (index, index) {
  %0:3 = affine.delinearize_index %x into (3, 5) : index, index, index
  %1 = affine.linearize_index [%0#1, %0#2, %0#0] by (3, 5, 4) : index
  return %1, %0#1 : index, index
}

// CHECK-LABEL: func.func @digits_at_other_sizes
// CHECK-NEXT:  affine.delinearize_index %arg0 into (3, 5)
// CHECK-NEXT:  affine.linearize_index {{.+}} by (3, 4)
func.func @digits_at_other_sizes(%x: index) -> index {
  %0:3 = affine.delinearize_index %x into (3, 5) : index, index, index
  %1 = affine.linearize_index [%0#1, %0#2] by (3, 4) : index
  return %1 : index
}

// CHECK-LABEL: func.func @last_index_is_split
// CHECK:       %[[LOW:.+]]:2 = affine.delinearize_index %[[Y:.+]] into (2, 4)
// CHECK-NEXT:  return %{{.+}}, %[[LOW]]#0, %[[LOW]]#1
func.func @last_index_is_split(%a: i4, %b: i3) -> (index, index, index) {
  %x = arith.index_castui %a : i4 to index
  %y = arith.index_castui %b : i3 to index
  %0 = affine.linearize_index disjoint [%x, %y] by (8) : index
  %1:3 = affine.delinearize_index %0 into (2, 4) : index, index, index
  return %1#0, %1#1, %1#2 : index, index, index
}

// CHECK-LABEL: func.func @digits_times_strides
// CHECK:       %[[PART:.+]] = affine.apply
// CHECK-NEXT:  return %arg0, %[[PART]]
func.func @digits_times_strides(%x: index) -> (index, index) {
  %0:3 = affine.delinearize_index %x into (3, 5) : index, index, index
  %1 = affine.apply affine_map<()[a, b, c] -> (c + a * 15 + b * 5)>()[%0#0, %0#1, %0#2]
  %2 = affine.apply affine_map<()[a, b, c] -> (c + a * 15 + b * 4)>()[%0#0, %0#1, %0#2]
  return %1, %2 : index, index
}

// For a negative index the first digit is negative, whatever the outer bound.
// CHECK-LABEL: func.func @outer_bound_of_one
// CHECK-NEXT:  affine.delinearize_index %arg0 into (1, 4)
func.func @outer_bound_of_one(%x: index) -> index {
  %0:2 = affine.delinearize_index %x into (1, 4) : index, index
  return %0#0 : index
}
