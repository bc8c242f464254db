// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s | dimopt | filecheck %s

// CHECK:      #map = affine_map<(d0, d1)[s0] -> (d0 * 2 - d1 + s0 - 3, (d0 + 1) floordiv 4, d1 mod 8, -d0)>
// CHECK-NEXT: #set = affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 - 2 == 0)>
// CHECK-NEXT: #config = #other.config<maps = [#map], name = "a  > b", rule = (i8) -> i8>
// CHECK-NEXT: !handle = !other.handle<4>
#mine = affine_map<(i, j)[n] -> (2 * i - j - 3 + n, (i + 1) floordiv 4, j - (j floordiv 8) * 8, -i)>
#config = #other.config<
  maps = [ #mine ],  // A comment with a > in it.
  name = "a  > b", rule = (i8) -> i8
>
!handle = !other.handle<4>
!row = tensor<?xf32>

// CHECK: "x.aliases"() {a = #map, b = #set, c = #config} : () -> (!handle, tensor<?xf32>)
%aliases:2 = "x.aliases"() {c = #config, a = #mine, b = affine_set<(i)[n] : (i<=n, i == 2)>} : () -> (!handle, !row)

// CHECK: {a = [i1, si7, ui128, index, bf16, f8E4M3FN, f80, none, complex<f32>, tuple<>, tuple<i8, tuple<f32>>]}
"x.scalars"() {a = [i1, si7, ui128, index, bf16, f8E4M3FN, f80, none, complex<f32>, tuple<>, tuple<i8, tuple<f32>>]} : () -> ()

// CHECK: {a = [tensor<0x?xf32, "e">, tensor<*xi8>, vector<2x[4]xf16>, vector<f32>, memref<*xf32, 3>, memref<4xf32>, memref<?x4xf32, strided<[?, 1], offset: ?>, #gpu.address_space<workgroup>>]}
"x.shapes"() {a = [tensor <0 x ? x f32, "e">, tensor<*xi8>, vector<2x[4]xf16>, vector<f32>, memref<*xf32, 3>, memref<4xf32, affine_map<(i) -> (i)>, 0>,
                   memref<?x4xf32, strided<[?, 1], offset: ?>, #gpu.address_space<workgroup>>]} : () -> ()

// Deeper than the lexer's regex can balance.
// CHECK: tuple<tuple<tuple<tuple<tuple<tuple<(i8) -> i8>>>>>>
"x.deep"() {a = tuple<tuple<tuple<tuple<tuple<tuple<(i8) -> i8>>>>>>} : () -> ()

// CHECK: {a = [1, -1 : i8, 255 : ui8, true, 16 : index, 1.000000e+00, -0.000000e+00 : f32, 9.99999997E-7 : f32, 0.12345678900000001, 1.000000e-01, 0x7FC00000 : f32, 0x4B3C614E : f32, 9.997550e-02 : f16]}
"x.numbers"() {a = [1, 255 : i8, 255 : ui8, 1 : i1, 0x10 : index, 1., -0.0 : f32, 1.0e-6 : f32, 0.12345678900000001, 0.1, 0x7FC00000 : f32, 12345678.0 : f32, 0.1 : f16]} : () -> ()

// CHECK: {a = dense<7> : tensor<1000000x1000000xi8>, b = dense<{{\[}}[1, 2], [3, -4]]> : tensor<2x2xi16>, c = dense<[1.000000e+00, 2.000000e+00]> : vector<2xf32>, d = dense<(1,2)> : tensor<2xcomplex<i8>>, e = dense<> : tensor<0xf32>, f = dense<[true, false, true]> : tensor<3xi1>}
"x.dense"() {a = dense<7> : tensor<1000000x1000000xi8>, b = dense<[[1, 2], [3, -4]]> : tensor<2x2xi16>, c = dense<"0x0000803F00000040"> : vector<2xf32>,
             d = dense<[(1, 2), (1, 2)]> : tensor<2xcomplex<i8>>, e = dense<> : tensor<0xf32>, f = dense<"0x05"> : tensor<3xi1>} : () -> ()

// CHECK: <{p = 1 : i64}> {a = array<i32: 1, -2>, b = array<f32>, "c d" = @x::@"y z", e, f = {g = "\22\\\0A\CF\80"}, h = loc(callsite("n"("f.py":1:2) at fused[unknown, "m"]))}
"x.others"() <{p = 1}> {a = array<i32: 1, -2>, b = array<f32>, "c d" = @x::@"y z", e = unit, f = {g = "\"\\\nπ"}, h = loc(callsite("n"("f.py":1:2) at fused[unknown, "m"]))} : () -> ()

// Blocks and values may be used ahead of their definitions.
// CHECK:      "x.jump"()[^bb2] : () -> ()
// CHECK-NEXT: ^bb1:  // pred: ^bb2
// CHECK-NEXT: "x.use"(%[[LATE:.+]]) : (i8) -> ()
// CHECK-NEXT: ^bb2:  // pred: ^bb0
// CHECK-NEXT: %[[LATE]] = "x.define"()[^bb1] : () -> i8
"x.regions"() ({
  "x.jump"()[^second] : () -> ()
^first:
  "x.use"(%late) : (i8) -> ()
^second:
  %late = "x.define"()[^first] : () -> i8
}, {}) : () -> ()

// CHECK: {a = dense_resource<kept> : tensor<2xi8>, b = dense_resource<missing> : tensor<2xi8>}
"x.blobs"() {a = dense_resource<kept> : tensor<2xi8>, b = dense_resource<missing> : tensor<2xi8>} : () -> ()

// CHECK:      builtin: {
// CHECK-NEXT: kept: "0x010000000102"
// CHECK-NEXT: }
{-# dialect_resources: { builtin: { kept: "0x010000000102", unused: "0x0100000003" } } #-}
