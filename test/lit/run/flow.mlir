// RUN: not dimopt-run %s 2>&1 | filecheck %s

!in = !iree_tensor_ext.dispatch.tensor<readonly:tensor<?xi32>>
!out = !iree_tensor_ext.dispatch.tensor<writeonly:tensor<?xi32>>
!both = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<2x3xi32>>

flow.executable private @kernels {
  flow.executable.export @reverse workgroups(%n: index) -> (index, index, index) {
    %c1 = arith.constant 1 : index
    flow.return %n, %c1, %c1 : index, index, index
  }
  builtin.module {
    // Each workgroup moves one element.
    func.func @reverse(%in: !in, %n: index, %out: !out) {
      %id = flow.dispatch.workgroup.id[0] : index
      %count = flow.dispatch.workgroup.count[0] : index
      %from = affine.apply affine_map<(i, n) -> (n - 1 - i)>(%id, %count)
      %x = iree_tensor_ext.dispatch.tensor.load %in, offsets = [%from], sizes = [1], strides = [1] : !in{%n} -> tensor<1xi32>
      iree_tensor_ext.dispatch.tensor.store %x, %out, offsets = [%id], sizes = [1], strides = [1] : tensor<1xi32> -> !out{%n}
      return
    }
  }
}

util.func private @reversed(%workload: index, %size: index) -> tensor<3xi32> {
  %t = flow.tensor.dynamic_constant dense<[1, 2, 3]> : tensor<3xi32> -> tensor<?xi32>
  %r = flow.dispatch @kernels::@reverse[%workload](%t, %size) : (tensor<?xi32>{%size}, index) -> tensor<?xi32>{%size}
  %static = tensor.cast %r : tensor<?xi32> to tensor<3xi32>
  util.return %static : tensor<3xi32>
}

// CHECK: PASS @runs_over_its_grid
util.func @runs_over_its_grid() {
  %c3 = arith.constant 3 : index
  %r = util.call @reversed(%c3, %c3) : (index, index) -> tensor<3xi32>
  check.expect_eq_const(%r, dense<[3, 2, 1]> : tensor<3xi32>) : tensor<3xi32>
  util.return
}

// CHECK: FAIL @small_grid_leaves_elements_undefined
// CHECK: undefined
util.func @small_grid_leaves_elements_undefined() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %r = util.call @reversed(%c2, %c3) : (index, index) -> tensor<3xi32>
  check.expect_eq_const(%r, dense<[2, 1, 0]> : tensor<3xi32>) : tensor<3xi32>
  util.return
}

// CHECK: FAIL @wrong_listed_size
// CHECK: 'flow.dispatch' op needs the value whose sizes it states to be 2, but it is 3
util.func @wrong_listed_size() {
  %c2 = arith.constant 2 : index
  %r = util.call @reversed(%c2, %c2) : (index, index) -> tensor<3xi32>
  check.expect_eq(%r, %r) : tensor<3xi32>
  util.return
}

// CHECK: FAIL @missing_code
// CHECK: the file has no code for @kernels::@absent
util.func @missing_code() {
  %r = flow.dispatch @kernels::@absent() : () -> tensor<3xi32>
  check.expect_eq(%r, %r) : tensor<3xi32>
  util.return
}

// A tied result starts as its operand, which itself does not change.
// CHECK: PASS @tied_result
util.func @tied_result() {
  %c2 = arith.constant 2 : index
  %t = arith.constant dense<9> : tensor<2x3xi32>
  %r = flow.dispatch.workgroups[%c2](%t) : (tensor<2x3xi32>) -> %t as tensor<6xi32> =
      (%t: !both) {
    %x = flow.dispatch.workgroup.id[0] : index
    %y = flow.dispatch.workgroup.id[1] : index
    %place = affine.apply affine_map<(x, y) -> (10 * y + x)>(%x, %y)
    %number = arith.index_cast %place : index to i32
    %part = tensor.from_elements %number : tensor<1x1xi32>
    iree_tensor_ext.dispatch.tensor.store %part, %t, offsets = [%y, %x], sizes = [1, 1], strides = [1, 1] : tensor<1x1xi32> -> !both
    flow.return
  } count(%n: index) -> (index, index, index) {
    %c1 = arith.constant 1 : index
    flow.return %n, %n, %c1 : index, index, index
  }
  check.expect_eq_const(%r, dense<[0, 1, 9, 10, 11, 9]> : tensor<6xi32>) : tensor<6xi32>
  check.expect_eq_const(%t, dense<9> : tensor<2x3xi32>) : tensor<2x3xi32>
  util.return
}

// CHECK: PASS @host_tensors
util.func @host_tensors() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %three = flow.tensor.load %t[%c1, %c0] : tensor<2x2xi32>
  %threes = flow.tensor.splat %three : tensor<?x2xi32>{%c1}
  %stored = flow.tensor.store %three, %t[%c0, %c0] : tensor<2x2xi32>
  %row = flow.tensor.slice %stored[%c0, %c0 for %c1, %c2] : tensor<2x2xi32> -> tensor<1x2xi32>
  %blank = flow.tensor.empty : tensor<2x2xi32>
  %half = flow.tensor.update %row, %blank[%c1, %c0] : tensor<1x2xi32> -> %blank as tensor<2x2xi32>
  %whole = flow.tensor.update %threes, %half[%c0, %c0] : tensor<?x2xi32>{%c1} -> %half as tensor<2x2xi32>
  %moved = flow.tensor.transfer %whole : tensor<2x2xi32> to "device"
  %kept = iree_tensor_ext.compute_barrier.start %moved : tensor<2x2xi32> -> tensor<2x2xi32>
  check.expect_eq_const(%kept, dense<[[3, 3], [3, 2]]> : tensor<2x2xi32>) : tensor<2x2xi32>
  util.return
}

// CHECK: FAIL @update_past_the_end
// CHECK: 'flow.tensor.update' op is out of bounds
util.func @update_past_the_end() {
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<1> : tensor<2xi32>
  %r = flow.tensor.update %t, %t[%c1] : tensor<2xi32> -> %t as tensor<2xi32>
  check.expect_eq(%r, %r) : tensor<2xi32>
  util.return
}

// CHECK: PASS @encodings
util.func @encodings() {
  %c2 = arith.constant 2 : index
  %t = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %set = iree_encoding.set_encoding %t : tensor<3xi32> -> tensor<3xi32, #iree_encoding.identity>
  %other = flow.tensor.encode %set : tensor<3xi32, #iree_encoding.identity> -> tensor<3xi32, #iree_encoding.testing<>>
  %plain = iree_encoding.unset_encoding %other : tensor<3xi32, #iree_encoding.testing<>> -> tensor<?xi32>{%c2}
  %r = tensor.cast %plain : tensor<?xi32> to tensor<2xi32>
  check.expect_eq_const(%r, dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
  util.return
}
