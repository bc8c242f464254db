// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// Each named op whose layout or function comes from a table.

// CHECK: linalg.abs ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @abs(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.abs ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.add ins({{.*}} : tensor<3xf32>, tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @add(%a: tensor<3xf32>, %b: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.add ins(%a, %b : tensor<3xf32>, tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.batch_matmul ins({{.*}} : tensor<2x3x3xf32>, tensor<2x3x2xf32>) outs({{.*}}) -> tensor<2x3x2xf32>
func.func @batch_matmul(%a: tensor<2x3x3xf32>, %b: tensor<2x3x2xf32>, %out: tensor<2x3x2xf32>) -> tensor<2x3x2xf32> {
  %0 = linalg.batch_matmul ins(%a, %b : tensor<2x3x3xf32>, tensor<2x3x2xf32>) outs(%out : tensor<2x3x2xf32>) -> tensor<2x3x2xf32>
  return %0 : tensor<2x3x2xf32>
}

// CHECK: linalg.batch_matvec ins({{.*}} : tensor<2x3x2xf32>, tensor<2x2xf32>) outs({{.*}}) -> tensor<2x3xf32>
func.func @batch_matvec(%a: tensor<2x3x2xf32>, %b: tensor<2x2xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.batch_matvec ins(%a, %b : tensor<2x3x2xf32>, tensor<2x2xf32>) outs(%out : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK: linalg.batch_mmt4d ins({{.*}} : tensor<2x3x3x2x2xf32>, tensor<2x2x3x3x2xf32>) outs({{.*}}) -> tensor<2x3x2x2x3xf32>
func.func @batch_mmt4d(%a: tensor<2x3x3x2x2xf32>, %b: tensor<2x2x3x3x2xf32>, %out: tensor<2x3x2x2x3xf32>) -> tensor<2x3x2x2x3xf32> {
  %0 = linalg.batch_mmt4d ins(%a, %b : tensor<2x3x3x2x2xf32>, tensor<2x2x3x3x2xf32>) outs(%out : tensor<2x3x2x2x3xf32>) -> tensor<2x3x2x2x3xf32>
  return %0 : tensor<2x3x2x2x3xf32>
}

// CHECK: linalg.batch_reduce_matmul ins({{.*}} : tensor<2x3x3xf32>, tensor<2x3x2xf32>) outs({{.*}}) -> tensor<3x2xf32>
func.func @batch_reduce_matmul(%a: tensor<2x3x3xf32>, %b: tensor<2x3x2xf32>, %out: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = linalg.batch_reduce_matmul ins(%a, %b : tensor<2x3x3xf32>, tensor<2x3x2xf32>) outs(%out : tensor<3x2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// CHECK: linalg.batch_vecmat ins({{.*}} : tensor<2x2xf32>, tensor<2x2x3xf32>) outs({{.*}}) -> tensor<2x3xf32>
func.func @batch_vecmat(%a: tensor<2x2xf32>, %b: tensor<2x2x3xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.batch_vecmat ins(%a, %b : tensor<2x2xf32>, tensor<2x2x3xf32>) outs(%out : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK: linalg.ceil ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @ceil(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.ceil ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.conv_1d ins({{.*}} : tensor<4xf32>, tensor<2xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @conv_1d(%a: tensor<4xf32>, %b: tensor<2xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.conv_1d ins(%a, %b : tensor<4xf32>, tensor<2xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.conv_1d_ncw_fcw {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x2x8xf32>, tensor<3x2x2xf32>) outs({{.*}}) -> tensor<1x3x3xf32>
func.func @conv_1d_ncw_fcw(%a: tensor<1x2x8xf32>, %b: tensor<3x2x2xf32>, %out: tensor<1x3x3xf32>) -> tensor<1x3x3xf32> {
  %0 = linalg.conv_1d_ncw_fcw {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x2x8xf32>, tensor<3x2x2xf32>) outs(%out : tensor<1x3x3xf32>) -> tensor<1x3x3xf32>
  return %0 : tensor<1x3x3xf32>
}

// CHECK: linalg.conv_1d_nwc_wcf {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x8x2xf32>, tensor<2x2x3xf32>) outs({{.*}}) -> tensor<1x3x3xf32>
func.func @conv_1d_nwc_wcf(%a: tensor<1x8x2xf32>, %b: tensor<2x2x3xf32>, %out: tensor<1x3x3xf32>) -> tensor<1x3x3xf32> {
  %0 = linalg.conv_1d_nwc_wcf {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x8x2xf32>, tensor<2x2x3xf32>) outs(%out : tensor<1x3x3xf32>) -> tensor<1x3x3xf32>
  return %0 : tensor<1x3x3xf32>
}

// CHECK: linalg.conv_2d ins({{.*}} : tensor<3x4xf32>, tensor<2x2xf32>) outs({{.*}}) -> tensor<2x3xf32>
func.func @conv_2d(%a: tensor<3x4xf32>, %b: tensor<2x2xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.conv_2d ins(%a, %b : tensor<3x4xf32>, tensor<2x2xf32>) outs(%out : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK: linalg.conv_2d_nchw_fchw {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x2x4x6xf32>, tensor<3x2x2x2xf32>) outs({{.*}}) -> tensor<1x3x2x3xf32>
func.func @conv_2d_nchw_fchw(%a: tensor<1x2x4x6xf32>, %b: tensor<3x2x2x2xf32>, %out: tensor<1x3x2x3xf32>) -> tensor<1x3x2x3xf32> {
  %0 = linalg.conv_2d_nchw_fchw {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x2x4x6xf32>, tensor<3x2x2x2xf32>) outs(%out : tensor<1x3x2x3xf32>) -> tensor<1x3x2x3xf32>
  return %0 : tensor<1x3x2x3xf32>
}

// CHECK: linalg.conv_2d_nchw_fchw_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x2x4x6xi8>, tensor<3x2x2x2xi8>, i32, i32) outs({{.*}}) -> tensor<1x3x2x3xi32>
func.func @conv_2d_nchw_fchw_q(%a: tensor<1x2x4x6xi8>, %b: tensor<3x2x2x2xi8>, %c: i32, %d: i32, %out: tensor<1x3x2x3xi32>) -> tensor<1x3x2x3xi32> {
  %0 = linalg.conv_2d_nchw_fchw_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b, %c, %d : tensor<1x2x4x6xi8>, tensor<3x2x2x2xi8>, i32, i32) outs(%out : tensor<1x3x2x3xi32>) -> tensor<1x3x2x3xi32>
  return %0 : tensor<1x3x2x3xi32>
}

// CHECK: linalg.conv_2d_ngchw_fgchw {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x2x2x4x6xf32>, tensor<3x2x2x2x2xf32>) outs({{.*}}) -> tensor<1x2x3x2x3xf32>
func.func @conv_2d_ngchw_fgchw(%a: tensor<1x2x2x4x6xf32>, %b: tensor<3x2x2x2x2xf32>, %out: tensor<1x2x3x2x3xf32>) -> tensor<1x2x3x2x3xf32> {
  %0 = linalg.conv_2d_ngchw_fgchw {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x2x2x4x6xf32>, tensor<3x2x2x2x2xf32>) outs(%out : tensor<1x2x3x2x3xf32>) -> tensor<1x2x3x2x3xf32>
  return %0 : tensor<1x2x3x2x3xf32>
}

// CHECK: linalg.conv_2d_ngchw_gfchw {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x2x2x4x6xf32>, tensor<2x3x2x2x2xf32>) outs({{.*}}) -> tensor<1x2x3x2x3xf32>
func.func @conv_2d_ngchw_gfchw(%a: tensor<1x2x2x4x6xf32>, %b: tensor<2x3x2x2x2xf32>, %out: tensor<1x2x3x2x3xf32>) -> tensor<1x2x3x2x3xf32> {
  %0 = linalg.conv_2d_ngchw_gfchw {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x2x2x4x6xf32>, tensor<2x3x2x2x2xf32>) outs(%out : tensor<1x2x3x2x3xf32>) -> tensor<1x2x3x2x3xf32>
  return %0 : tensor<1x2x3x2x3xf32>
}

// CHECK: linalg.conv_2d_ngchw_gfchw_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x2x2x4x6xi8>, tensor<2x3x2x2x2xi8>, i32, i32) outs({{.*}}) -> tensor<1x2x3x2x3xi32>
func.func @conv_2d_ngchw_gfchw_q(%a: tensor<1x2x2x4x6xi8>, %b: tensor<2x3x2x2x2xi8>, %c: i32, %d: i32, %out: tensor<1x2x3x2x3xi32>) -> tensor<1x2x3x2x3xi32> {
  %0 = linalg.conv_2d_ngchw_gfchw_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b, %c, %d : tensor<1x2x2x4x6xi8>, tensor<2x3x2x2x2xi8>, i32, i32) outs(%out : tensor<1x2x3x2x3xi32>) -> tensor<1x2x3x2x3xi32>
  return %0 : tensor<1x2x3x2x3xi32>
}

// CHECK: linalg.conv_2d_nhwc_fhwc {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xf32>, tensor<3x2x2x2xf32>) outs({{.*}}) -> tensor<1x2x3x3xf32>
func.func @conv_2d_nhwc_fhwc(%a: tensor<1x4x6x2xf32>, %b: tensor<3x2x2x2xf32>, %out: tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32> {
  %0 = linalg.conv_2d_nhwc_fhwc {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x4x6x2xf32>, tensor<3x2x2x2xf32>) outs(%out : tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  return %0 : tensor<1x2x3x3xf32>
}

// CHECK: linalg.conv_2d_nhwc_fhwc_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xi8>, tensor<3x2x2x2xi8>, i32, i32) outs({{.*}}) -> tensor<1x2x3x3xi32>
func.func @conv_2d_nhwc_fhwc_q(%a: tensor<1x4x6x2xi8>, %b: tensor<3x2x2x2xi8>, %c: i32, %d: i32, %out: tensor<1x2x3x3xi32>) -> tensor<1x2x3x3xi32> {
  %0 = linalg.conv_2d_nhwc_fhwc_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b, %c, %d : tensor<1x4x6x2xi8>, tensor<3x2x2x2xi8>, i32, i32) outs(%out : tensor<1x2x3x3xi32>) -> tensor<1x2x3x3xi32>
  return %0 : tensor<1x2x3x3xi32>
}

// CHECK: linalg.conv_2d_nhwc_hwcf {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xf32>, tensor<2x2x2x3xf32>) outs({{.*}}) -> tensor<1x2x3x3xf32>
func.func @conv_2d_nhwc_hwcf(%a: tensor<1x4x6x2xf32>, %b: tensor<2x2x2x3xf32>, %out: tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32> {
  %0 = linalg.conv_2d_nhwc_hwcf {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x4x6x2xf32>, tensor<2x2x2x3xf32>) outs(%out : tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  return %0 : tensor<1x2x3x3xf32>
}

// CHECK: linalg.conv_2d_nhwc_hwcf_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xi8>, tensor<2x2x2x3xi8>, i32, i32) outs({{.*}}) -> tensor<1x2x3x3xi32>
func.func @conv_2d_nhwc_hwcf_q(%a: tensor<1x4x6x2xi8>, %b: tensor<2x2x2x3xi8>, %c: i32, %d: i32, %out: tensor<1x2x3x3xi32>) -> tensor<1x2x3x3xi32> {
  %0 = linalg.conv_2d_nhwc_hwcf_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b, %c, %d : tensor<1x4x6x2xi8>, tensor<2x2x2x3xi8>, i32, i32) outs(%out : tensor<1x2x3x3xi32>) -> tensor<1x2x3x3xi32>
  return %0 : tensor<1x2x3x3xi32>
}

// CHECK: linalg.conv_2d_nhwgc_gfhwc {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2x2xf32>, tensor<2x3x2x2x2xf32>) outs({{.*}}) -> tensor<1x2x3x2x3xf32>
func.func @conv_2d_nhwgc_gfhwc(%a: tensor<1x4x6x2x2xf32>, %b: tensor<2x3x2x2x2xf32>, %out: tensor<1x2x3x2x3xf32>) -> tensor<1x2x3x2x3xf32> {
  %0 = linalg.conv_2d_nhwgc_gfhwc {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x4x6x2x2xf32>, tensor<2x3x2x2x2xf32>) outs(%out : tensor<1x2x3x2x3xf32>) -> tensor<1x2x3x2x3xf32>
  return %0 : tensor<1x2x3x2x3xf32>
}

// CHECK: linalg.conv_2d_nhwgc_gfhwc_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2x2xi8>, tensor<2x3x2x2x2xi8>, i32, i32) outs({{.*}}) -> tensor<1x2x3x2x3xi32>
func.func @conv_2d_nhwgc_gfhwc_q(%a: tensor<1x4x6x2x2xi8>, %b: tensor<2x3x2x2x2xi8>, %c: i32, %d: i32, %out: tensor<1x2x3x2x3xi32>) -> tensor<1x2x3x2x3xi32> {
  %0 = linalg.conv_2d_nhwgc_gfhwc_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b, %c, %d : tensor<1x4x6x2x2xi8>, tensor<2x3x2x2x2xi8>, i32, i32) outs(%out : tensor<1x2x3x2x3xi32>) -> tensor<1x2x3x2x3xi32>
  return %0 : tensor<1x2x3x2x3xi32>
}

// CHECK: linalg.conv_3d ins({{.*}} : tensor<2x3x4xf32>, tensor<2x2x2xf32>) outs({{.*}}) -> tensor<1x2x3xf32>
func.func @conv_3d(%a: tensor<2x3x4xf32>, %b: tensor<2x2x2xf32>, %out: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %0 = linalg.conv_3d ins(%a, %b : tensor<2x3x4xf32>, tensor<2x2x2xf32>) outs(%out : tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %0 : tensor<1x2x3xf32>
}

// CHECK: linalg.conv_3d_ncdhw_fcdhw {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins({{.*}} : tensor<1x2x2x4x6xf32>, tensor<3x2x2x2x2xf32>) outs({{.*}}) -> tensor<1x3x1x2x3xf32>
func.func @conv_3d_ncdhw_fcdhw(%a: tensor<1x2x2x4x6xf32>, %b: tensor<3x2x2x2x2xf32>, %out: tensor<1x3x1x2x3xf32>) -> tensor<1x3x1x2x3xf32> {
  %0 = linalg.conv_3d_ncdhw_fcdhw {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins(%a, %b : tensor<1x2x2x4x6xf32>, tensor<3x2x2x2x2xf32>) outs(%out : tensor<1x3x1x2x3xf32>) -> tensor<1x3x1x2x3xf32>
  return %0 : tensor<1x3x1x2x3xf32>
}

// CHECK: linalg.conv_3d_ndhwc_dhwcf {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins({{.*}} : tensor<1x2x4x6x2xf32>, tensor<2x2x2x2x3xf32>) outs({{.*}}) -> tensor<1x1x2x3x3xf32>
func.func @conv_3d_ndhwc_dhwcf(%a: tensor<1x2x4x6x2xf32>, %b: tensor<2x2x2x2x3xf32>, %out: tensor<1x1x2x3x3xf32>) -> tensor<1x1x2x3x3xf32> {
  %0 = linalg.conv_3d_ndhwc_dhwcf {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins(%a, %b : tensor<1x2x4x6x2xf32>, tensor<2x2x2x2x3xf32>) outs(%out : tensor<1x1x2x3x3xf32>) -> tensor<1x1x2x3x3xf32>
  return %0 : tensor<1x1x2x3x3xf32>
}

// CHECK: linalg.conv_3d_ndhwc_dhwcf_q {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins({{.*}} : tensor<1x2x4x6x2xi8>, tensor<2x2x2x2x3xi8>, i32, i32) outs({{.*}}) -> tensor<1x1x2x3x3xi32>
func.func @conv_3d_ndhwc_dhwcf_q(%a: tensor<1x2x4x6x2xi8>, %b: tensor<2x2x2x2x3xi8>, %c: i32, %d: i32, %out: tensor<1x1x2x3x3xi32>) -> tensor<1x1x2x3x3xi32> {
  %0 = linalg.conv_3d_ndhwc_dhwcf_q {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins(%a, %b, %c, %d : tensor<1x2x4x6x2xi8>, tensor<2x2x2x2x3xi8>, i32, i32) outs(%out : tensor<1x1x2x3x3xi32>) -> tensor<1x1x2x3x3xi32>
  return %0 : tensor<1x1x2x3x3xi32>
}

// CHECK: linalg.depthwise_conv_1d_ncw_cw {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x2x8xf32>, tensor<2x2xf32>) outs({{.*}}) -> tensor<1x2x3xf32>
func.func @depthwise_conv_1d_ncw_cw(%a: tensor<1x2x8xf32>, %b: tensor<2x2xf32>, %out: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %0 = linalg.depthwise_conv_1d_ncw_cw {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x2x8xf32>, tensor<2x2xf32>) outs(%out : tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %0 : tensor<1x2x3xf32>
}

// CHECK: linalg.depthwise_conv_1d_nwc_wc {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x8x2xf32>, tensor<2x2xf32>) outs({{.*}}) -> tensor<1x3x2xf32>
func.func @depthwise_conv_1d_nwc_wc(%a: tensor<1x8x2xf32>, %b: tensor<2x2xf32>, %out: tensor<1x3x2xf32>) -> tensor<1x3x2xf32> {
  %0 = linalg.depthwise_conv_1d_nwc_wc {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x8x2xf32>, tensor<2x2xf32>) outs(%out : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  return %0 : tensor<1x3x2xf32>
}

// CHECK: linalg.depthwise_conv_1d_nwc_wcm {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x8x2xf32>, tensor<2x2x2xf32>) outs({{.*}}) -> tensor<1x3x2x2xf32>
func.func @depthwise_conv_1d_nwc_wcm(%a: tensor<1x8x2xf32>, %b: tensor<2x2x2xf32>, %out: tensor<1x3x2x2xf32>) -> tensor<1x3x2x2xf32> {
  %0 = linalg.depthwise_conv_1d_nwc_wcm {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x8x2xf32>, tensor<2x2x2xf32>) outs(%out : tensor<1x3x2x2xf32>) -> tensor<1x3x2x2xf32>
  return %0 : tensor<1x3x2x2xf32>
}

// CHECK: linalg.depthwise_conv_2d_nchw_chw {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x2x4x6xf32>, tensor<2x2x2xf32>) outs({{.*}}) -> tensor<1x2x2x3xf32>
func.func @depthwise_conv_2d_nchw_chw(%a: tensor<1x2x4x6xf32>, %b: tensor<2x2x2xf32>, %out: tensor<1x2x2x3xf32>) -> tensor<1x2x2x3xf32> {
  %0 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x2x4x6xf32>, tensor<2x2x2xf32>) outs(%out : tensor<1x2x2x3xf32>) -> tensor<1x2x2x3xf32>
  return %0 : tensor<1x2x2x3xf32>
}

// CHECK: linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xf32>, tensor<2x2x2xf32>) outs({{.*}}) -> tensor<1x2x3x2xf32>
func.func @depthwise_conv_2d_nhwc_hwc(%a: tensor<1x4x6x2xf32>, %b: tensor<2x2x2xf32>, %out: tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32> {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x4x6x2xf32>, tensor<2x2x2xf32>) outs(%out : tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32>
  return %0 : tensor<1x2x3x2xf32>
}

// CHECK: linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xi8>, tensor<2x2x2xi8>, i32, i32) outs({{.*}}) -> tensor<1x2x3x2xi32>
func.func @depthwise_conv_2d_nhwc_hwc_q(%a: tensor<1x4x6x2xi8>, %b: tensor<2x2x2xi8>, %c: i32, %d: i32, %out: tensor<1x2x3x2xi32>) -> tensor<1x2x3x2xi32> {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b, %c, %d : tensor<1x4x6x2xi8>, tensor<2x2x2xi8>, i32, i32) outs(%out : tensor<1x2x3x2xi32>) -> tensor<1x2x3x2xi32>
  return %0 : tensor<1x2x3x2xi32>
}

// CHECK: linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xf32>, tensor<2x2x2x2xf32>) outs({{.*}}) -> tensor<1x2x3x2x2xf32>
func.func @depthwise_conv_2d_nhwc_hwcm(%a: tensor<1x4x6x2xf32>, %b: tensor<2x2x2x2xf32>, %out: tensor<1x2x3x2x2xf32>) -> tensor<1x2x3x2x2xf32> {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x4x6x2xf32>, tensor<2x2x2x2xf32>) outs(%out : tensor<1x2x3x2x2xf32>) -> tensor<1x2x3x2x2xf32>
  return %0 : tensor<1x2x3x2x2xf32>
}

// CHECK: linalg.depthwise_conv_2d_nhwc_hwcm_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xi8>, tensor<2x2x2x2xi8>, i32, i32) outs({{.*}}) -> tensor<1x2x3x2x2xi32>
func.func @depthwise_conv_2d_nhwc_hwcm_q(%a: tensor<1x4x6x2xi8>, %b: tensor<2x2x2x2xi8>, %c: i32, %d: i32, %out: tensor<1x2x3x2x2xi32>) -> tensor<1x2x3x2x2xi32> {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm_q {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b, %c, %d : tensor<1x4x6x2xi8>, tensor<2x2x2x2xi8>, i32, i32) outs(%out : tensor<1x2x3x2x2xi32>) -> tensor<1x2x3x2x2xi32>
  return %0 : tensor<1x2x3x2x2xi32>
}

// CHECK: linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins({{.*}} : tensor<1x2x2x4x6xf32>, tensor<2x2x2x2xf32>) outs({{.*}}) -> tensor<1x2x1x2x3xf32>
func.func @depthwise_conv_3d_ncdhw_cdhw(%a: tensor<1x2x2x4x6xf32>, %b: tensor<2x2x2x2xf32>, %out: tensor<1x2x1x2x3xf32>) -> tensor<1x2x1x2x3xf32> {
  %0 = linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins(%a, %b : tensor<1x2x2x4x6xf32>, tensor<2x2x2x2xf32>) outs(%out : tensor<1x2x1x2x3xf32>) -> tensor<1x2x1x2x3xf32>
  return %0 : tensor<1x2x1x2x3xf32>
}

// CHECK: linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins({{.*}} : tensor<1x2x4x6x2xf32>, tensor<2x2x2x2xf32>) outs({{.*}}) -> tensor<1x1x2x3x2xf32>
func.func @depthwise_conv_3d_ndhwc_dhwc(%a: tensor<1x2x4x6x2xf32>, %b: tensor<2x2x2x2xf32>, %out: tensor<1x1x2x3x2xf32>) -> tensor<1x1x2x3x2xf32> {
  %0 = linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins(%a, %b : tensor<1x2x4x6x2xf32>, tensor<2x2x2x2xf32>) outs(%out : tensor<1x1x2x3x2xf32>) -> tensor<1x1x2x3x2xf32>
  return %0 : tensor<1x1x2x3x2xf32>
}

// CHECK: linalg.depthwise_conv_3d_ndhwc_dhwcm {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins({{.*}} : tensor<1x2x4x6x2xf32>, tensor<2x2x2x2x2xf32>) outs({{.*}}) -> tensor<1x1x2x3x2x2xf32>
func.func @depthwise_conv_3d_ndhwc_dhwcm(%a: tensor<1x2x4x6x2xf32>, %b: tensor<2x2x2x2x2xf32>, %out: tensor<1x1x2x3x2x2xf32>) -> tensor<1x1x2x3x2x2xf32> {
  %0 = linalg.depthwise_conv_3d_ndhwc_dhwcm {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins(%a, %b : tensor<1x2x4x6x2xf32>, tensor<2x2x2x2x2xf32>) outs(%out : tensor<1x1x2x3x2x2xf32>) -> tensor<1x1x2x3x2x2xf32>
  return %0 : tensor<1x1x2x3x2x2xf32>
}

// CHECK: linalg.div ins({{.*}} : tensor<3xf32>, tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @div(%a: tensor<3xf32>, %b: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.div ins(%a, %b : tensor<3xf32>, tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.div_unsigned ins({{.*}} : tensor<3xi32>, tensor<3xi32>) outs({{.*}}) -> tensor<3xi32>
func.func @div_unsigned(%a: tensor<3xi32>, %b: tensor<3xi32>, %out: tensor<3xi32>) -> tensor<3xi32> {
  %0 = linalg.div_unsigned ins(%a, %b : tensor<3xi32>, tensor<3xi32>) outs(%out : tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK: linalg.dot ins({{.*}} : tensor<2xf32>, tensor<2xf32>) outs({{.*}}) -> tensor<f32>
func.func @dot(%a: tensor<2xf32>, %b: tensor<2xf32>, %out: tensor<f32>) -> tensor<f32> {
  %0 = linalg.dot ins(%a, %b : tensor<2xf32>, tensor<2xf32>) outs(%out : tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK: linalg.erf ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @erf(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.erf ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.exp ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @exp(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.exp ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.floor ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @floor(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.floor ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.log ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @log(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.log ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.matmul ins({{.*}} : tensor<2x2xf32>, tensor<2x3xf32>) outs({{.*}}) -> tensor<2x3xf32>
func.func @matmul(%a: tensor<2x2xf32>, %b: tensor<2x3xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<2x2xf32>, tensor<2x3xf32>) outs(%out : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK: linalg.matvec ins({{.*}} : tensor<2x3xf32>, tensor<3xf32>) outs({{.*}}) -> tensor<2xf32>
func.func @matvec(%a: tensor<2x3xf32>, %b: tensor<3xf32>, %out: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.matvec ins(%a, %b : tensor<2x3xf32>, tensor<3xf32>) outs(%out : tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK: linalg.max ins({{.*}} : tensor<3xf32>, tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @max(%a: tensor<3xf32>, %b: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.max ins(%a, %b : tensor<3xf32>, tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.min ins({{.*}} : tensor<3xf32>, tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @min(%a: tensor<3xf32>, %b: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.min ins(%a, %b : tensor<3xf32>, tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.mmt4d ins({{.*}} : tensor<2x2x3x3xf32>, tensor<3x2x2x3xf32>) outs({{.*}}) -> tensor<2x3x3x2xf32>
func.func @mmt4d(%a: tensor<2x2x3x3xf32>, %b: tensor<3x2x2x3xf32>, %out: tensor<2x3x3x2xf32>) -> tensor<2x3x3x2xf32> {
  %0 = linalg.mmt4d ins(%a, %b : tensor<2x2x3x3xf32>, tensor<3x2x2x3xf32>) outs(%out : tensor<2x3x3x2xf32>) -> tensor<2x3x3x2xf32>
  return %0 : tensor<2x3x3x2xf32>
}

// CHECK: linalg.mul ins({{.*}} : tensor<3xf32>, tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @mul(%a: tensor<3xf32>, %b: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.mul ins(%a, %b : tensor<3xf32>, tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.negf ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @negf(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.negf ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.pooling_nchw_max {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x2x4x6xf32>, tensor<2x2xf32>) outs({{.*}}) -> tensor<1x2x2x3xf32>
func.func @pooling_nchw_max(%a: tensor<1x2x4x6xf32>, %b: tensor<2x2xf32>, %out: tensor<1x2x2x3xf32>) -> tensor<1x2x2x3xf32> {
  %0 = linalg.pooling_nchw_max {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x2x4x6xf32>, tensor<2x2xf32>) outs(%out : tensor<1x2x2x3xf32>) -> tensor<1x2x2x3xf32>
  return %0 : tensor<1x2x2x3xf32>
}

// CHECK: linalg.pooling_nchw_sum {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x2x4x6xf32>, tensor<2x2xf32>) outs({{.*}}) -> tensor<1x2x2x3xf32>
func.func @pooling_nchw_sum(%a: tensor<1x2x4x6xf32>, %b: tensor<2x2xf32>, %out: tensor<1x2x2x3xf32>) -> tensor<1x2x2x3xf32> {
  %0 = linalg.pooling_nchw_sum {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x2x4x6xf32>, tensor<2x2xf32>) outs(%out : tensor<1x2x2x3xf32>) -> tensor<1x2x2x3xf32>
  return %0 : tensor<1x2x2x3xf32>
}

// CHECK: linalg.pooling_ncw_max {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x2x8xf32>, tensor<2xf32>) outs({{.*}}) -> tensor<1x2x3xf32>
func.func @pooling_ncw_max(%a: tensor<1x2x8xf32>, %b: tensor<2xf32>, %out: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %0 = linalg.pooling_ncw_max {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x2x8xf32>, tensor<2xf32>) outs(%out : tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %0 : tensor<1x2x3xf32>
}

// CHECK: linalg.pooling_ncw_sum {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x2x8xf32>, tensor<2xf32>) outs({{.*}}) -> tensor<1x2x3xf32>
func.func @pooling_ncw_sum(%a: tensor<1x2x8xf32>, %b: tensor<2xf32>, %out: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %0 = linalg.pooling_ncw_sum {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x2x8xf32>, tensor<2xf32>) outs(%out : tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %0 : tensor<1x2x3xf32>
}

// CHECK: linalg.pooling_ndhwc_max {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins({{.*}} : tensor<1x2x4x6x2xf32>, tensor<2x2x2xf32>) outs({{.*}}) -> tensor<1x1x2x3x2xf32>
func.func @pooling_ndhwc_max(%a: tensor<1x2x4x6x2xf32>, %b: tensor<2x2x2xf32>, %out: tensor<1x1x2x3x2xf32>) -> tensor<1x1x2x3x2xf32> {
  %0 = linalg.pooling_ndhwc_max {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins(%a, %b : tensor<1x2x4x6x2xf32>, tensor<2x2x2xf32>) outs(%out : tensor<1x1x2x3x2xf32>) -> tensor<1x1x2x3x2xf32>
  return %0 : tensor<1x1x2x3x2xf32>
}

// CHECK: linalg.pooling_ndhwc_min {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins({{.*}} : tensor<1x2x4x6x2xf32>, tensor<2x2x2xf32>) outs({{.*}}) -> tensor<1x1x2x3x2xf32>
func.func @pooling_ndhwc_min(%a: tensor<1x2x4x6x2xf32>, %b: tensor<2x2x2xf32>, %out: tensor<1x1x2x3x2xf32>) -> tensor<1x1x2x3x2xf32> {
  %0 = linalg.pooling_ndhwc_min {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins(%a, %b : tensor<1x2x4x6x2xf32>, tensor<2x2x2xf32>) outs(%out : tensor<1x1x2x3x2xf32>) -> tensor<1x1x2x3x2xf32>
  return %0 : tensor<1x1x2x3x2xf32>
}

// CHECK: linalg.pooling_ndhwc_sum {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins({{.*}} : tensor<1x2x4x6x2xf32>, tensor<2x2x2xf32>) outs({{.*}}) -> tensor<1x1x2x3x2xf32>
func.func @pooling_ndhwc_sum(%a: tensor<1x2x4x6x2xf32>, %b: tensor<2x2x2xf32>, %out: tensor<1x1x2x3x2xf32>) -> tensor<1x1x2x3x2xf32> {
  %0 = linalg.pooling_ndhwc_sum {dilations = dense<[1, 2, 1]> : vector<3xi64>, strides = dense<[1, 1, 2]> : vector<3xi64>} ins(%a, %b : tensor<1x2x4x6x2xf32>, tensor<2x2x2xf32>) outs(%out : tensor<1x1x2x3x2xf32>) -> tensor<1x1x2x3x2xf32>
  return %0 : tensor<1x1x2x3x2xf32>
}

// CHECK: linalg.pooling_nhwc_max {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xf32>, tensor<2x2xf32>) outs({{.*}}) -> tensor<1x2x3x2xf32>
func.func @pooling_nhwc_max(%a: tensor<1x4x6x2xf32>, %b: tensor<2x2xf32>, %out: tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32> {
  %0 = linalg.pooling_nhwc_max {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x4x6x2xf32>, tensor<2x2xf32>) outs(%out : tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32>
  return %0 : tensor<1x2x3x2xf32>
}

// CHECK: linalg.pooling_nhwc_max_unsigned {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xi8>, tensor<2x2xi8>) outs({{.*}}) -> tensor<1x2x3x2xi32>
func.func @pooling_nhwc_max_unsigned(%a: tensor<1x4x6x2xi8>, %b: tensor<2x2xi8>, %out: tensor<1x2x3x2xi32>) -> tensor<1x2x3x2xi32> {
  %0 = linalg.pooling_nhwc_max_unsigned {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x4x6x2xi8>, tensor<2x2xi8>) outs(%out : tensor<1x2x3x2xi32>) -> tensor<1x2x3x2xi32>
  return %0 : tensor<1x2x3x2xi32>
}

// CHECK: linalg.pooling_nhwc_min {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xf32>, tensor<2x2xf32>) outs({{.*}}) -> tensor<1x2x3x2xf32>
func.func @pooling_nhwc_min(%a: tensor<1x4x6x2xf32>, %b: tensor<2x2xf32>, %out: tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32> {
  %0 = linalg.pooling_nhwc_min {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x4x6x2xf32>, tensor<2x2xf32>) outs(%out : tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32>
  return %0 : tensor<1x2x3x2xf32>
}

// CHECK: linalg.pooling_nhwc_min_unsigned {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xi8>, tensor<2x2xi8>) outs({{.*}}) -> tensor<1x2x3x2xi32>
func.func @pooling_nhwc_min_unsigned(%a: tensor<1x4x6x2xi8>, %b: tensor<2x2xi8>, %out: tensor<1x2x3x2xi32>) -> tensor<1x2x3x2xi32> {
  %0 = linalg.pooling_nhwc_min_unsigned {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x4x6x2xi8>, tensor<2x2xi8>) outs(%out : tensor<1x2x3x2xi32>) -> tensor<1x2x3x2xi32>
  return %0 : tensor<1x2x3x2xi32>
}

// CHECK: linalg.pooling_nhwc_sum {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins({{.*}} : tensor<1x4x6x2xf32>, tensor<2x2xf32>) outs({{.*}}) -> tensor<1x2x3x2xf32>
func.func @pooling_nhwc_sum(%a: tensor<1x4x6x2xf32>, %b: tensor<2x2xf32>, %out: tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32> {
  %0 = linalg.pooling_nhwc_sum {dilations = dense<[2, 1]> : vector<2xi64>, strides = dense<[1, 2]> : vector<2xi64>} ins(%a, %b : tensor<1x4x6x2xf32>, tensor<2x2xf32>) outs(%out : tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32>
  return %0 : tensor<1x2x3x2xf32>
}

// CHECK: linalg.pooling_nwc_max {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x8x2xf32>, tensor<2xf32>) outs({{.*}}) -> tensor<1x3x2xf32>
func.func @pooling_nwc_max(%a: tensor<1x8x2xf32>, %b: tensor<2xf32>, %out: tensor<1x3x2xf32>) -> tensor<1x3x2xf32> {
  %0 = linalg.pooling_nwc_max {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x8x2xf32>, tensor<2xf32>) outs(%out : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  return %0 : tensor<1x3x2xf32>
}

// CHECK: linalg.pooling_nwc_max_unsigned {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x8x2xi8>, tensor<2xi8>) outs({{.*}}) -> tensor<1x3x2xi32>
func.func @pooling_nwc_max_unsigned(%a: tensor<1x8x2xi8>, %b: tensor<2xi8>, %out: tensor<1x3x2xi32>) -> tensor<1x3x2xi32> {
  %0 = linalg.pooling_nwc_max_unsigned {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x8x2xi8>, tensor<2xi8>) outs(%out : tensor<1x3x2xi32>) -> tensor<1x3x2xi32>
  return %0 : tensor<1x3x2xi32>
}

// CHECK: linalg.pooling_nwc_min {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x8x2xf32>, tensor<2xf32>) outs({{.*}}) -> tensor<1x3x2xf32>
func.func @pooling_nwc_min(%a: tensor<1x8x2xf32>, %b: tensor<2xf32>, %out: tensor<1x3x2xf32>) -> tensor<1x3x2xf32> {
  %0 = linalg.pooling_nwc_min {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x8x2xf32>, tensor<2xf32>) outs(%out : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  return %0 : tensor<1x3x2xf32>
}

// CHECK: linalg.pooling_nwc_min_unsigned {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x8x2xi8>, tensor<2xi8>) outs({{.*}}) -> tensor<1x3x2xi32>
func.func @pooling_nwc_min_unsigned(%a: tensor<1x8x2xi8>, %b: tensor<2xi8>, %out: tensor<1x3x2xi32>) -> tensor<1x3x2xi32> {
  %0 = linalg.pooling_nwc_min_unsigned {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x8x2xi8>, tensor<2xi8>) outs(%out : tensor<1x3x2xi32>) -> tensor<1x3x2xi32>
  return %0 : tensor<1x3x2xi32>
}

// CHECK: linalg.pooling_nwc_sum {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins({{.*}} : tensor<1x8x2xf32>, tensor<2xf32>) outs({{.*}}) -> tensor<1x3x2xf32>
func.func @pooling_nwc_sum(%a: tensor<1x8x2xf32>, %b: tensor<2xf32>, %out: tensor<1x3x2xf32>) -> tensor<1x3x2xf32> {
  %0 = linalg.pooling_nwc_sum {dilations = dense<3> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%a, %b : tensor<1x8x2xf32>, tensor<2xf32>) outs(%out : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  return %0 : tensor<1x3x2xf32>
}

// CHECK: linalg.powf ins({{.*}} : tensor<3xf32>, tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @powf(%a: tensor<3xf32>, %b: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.powf ins(%a, %b : tensor<3xf32>, tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.quantized_batch_matmul ins({{.*}} : tensor<2x3x3xi8>, tensor<2x3x2xi8>, i32, i32) outs({{.*}}) -> tensor<2x3x2xi32>
func.func @quantized_batch_matmul(%a: tensor<2x3x3xi8>, %b: tensor<2x3x2xi8>, %c: i32, %d: i32, %out: tensor<2x3x2xi32>) -> tensor<2x3x2xi32> {
  %0 = linalg.quantized_batch_matmul ins(%a, %b, %c, %d : tensor<2x3x3xi8>, tensor<2x3x2xi8>, i32, i32) outs(%out : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  return %0 : tensor<2x3x2xi32>
}

// CHECK: linalg.quantized_matmul ins({{.*}} : tensor<2x2xi8>, tensor<2x3xi8>, i32, i32) outs({{.*}}) -> tensor<2x3xi32>
func.func @quantized_matmul(%a: tensor<2x2xi8>, %b: tensor<2x3xi8>, %c: i32, %d: i32, %out: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %0 = linalg.quantized_matmul ins(%a, %b, %c, %d : tensor<2x2xi8>, tensor<2x3xi8>, i32, i32) outs(%out : tensor<2x3xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// CHECK: linalg.reciprocal ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @reciprocal(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.reciprocal ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.round ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @round(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.round ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.rsqrt ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @rsqrt(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.rsqrt ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.select ins({{.*}} : tensor<3xi1>, tensor<3xf32>, tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @select(%a: tensor<3xi1>, %b: tensor<3xf32>, %c: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.select ins(%a, %b, %c : tensor<3xi1>, tensor<3xf32>, tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.sqrt ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @sqrt(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.sqrt ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.square ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @square(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.square ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.sub ins({{.*}} : tensor<3xf32>, tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @sub(%a: tensor<3xf32>, %b: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.sub ins(%a, %b : tensor<3xf32>, tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.tanh ins({{.*}} : tensor<3xf32>) outs({{.*}}) -> tensor<3xf32>
func.func @tanh(%a: tensor<3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.tanh ins(%a : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: linalg.vecmat ins({{.*}} : tensor<3xf32>, tensor<3x2xf32>) outs({{.*}}) -> tensor<2xf32>
func.func @vecmat(%a: tensor<3xf32>, %b: tensor<3x2xf32>, %out: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.vecmat ins(%a, %b : tensor<3xf32>, tensor<3x2xf32>) outs(%out : tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
