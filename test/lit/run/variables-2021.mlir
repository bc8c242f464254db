// RUN: dimopt-run %s --function=main --input=6 | filecheck %s

flow.variable @shape mutable : !shapex.ranked_shape<[2,?]>
flow.variable @first init(@seven) : index
vm.global.i32 @count mutable 40 : i32

func private @seven() -> index {
  %c7 = constant 7 : index
  return %c7 : index
}

// CHECK:      result[0]: index=0
// CHECK-NEXT: result[1]: index=2
// CHECK-NEXT: result[2]: index=6
// CHECK-NEXT: result[3]: index=7
// CHECK-NEXT: result[4]: i32=40
func @main(%n: index) -> (index, index, index, index, i32) {
  %unset = flow.variable.load @shape : !shapex.ranked_shape<[2,?]>
  %before = shapex.ranked_dim %unset[1] : !shapex.ranked_shape<[2,?]> -> index
  %new = shapex.make_ranked_shape %n : (index) -> !shapex.ranked_shape<[2,?]>
  %at = flow.variable.address @shape : !iree.ptr<!shapex.ranked_shape<[2,?]>>
  flow.variable.store.indirect %new, %at
      : !shapex.ranked_shape<[2,?]> -> !iree.ptr<!shapex.ranked_shape<[2,?]>>
  %now = flow.variable.load @shape : !shapex.ranked_shape<[2,?]>
  %sizes:2 = shapex.ranked_dims %now : !shapex.ranked_shape<[2,?]> -> index, index
  %first = flow.variable.load @first : index
  %count = vm.global.load.i32 @count : i32
  return %before, %sizes#0, %sizes#1, %first, %count : index, index, index, index, i32
}
