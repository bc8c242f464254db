// REQUIRES: mlir-runner

// What LLVM compiles from each lowered program computes what dimopt-run computes from its source.

// RUN: dimopt %S/linalg-to-loops.mlir --convert-linalg-to-loops --lower-affine > %t.loops
// RUN: %python %S/Inputs/agree.py %S/linalg-to-loops.mlir %t.loops \
// RUN:   | filecheck %s --check-prefix=LOOPS
// LOOPS:      @matmul agrees
// LOOPS-NEXT: @buffers agrees
// LOOPS-NEXT: @two_outputs agrees
// LOOPS-NEXT: @rank_zero agrees
// LOOPS-NEXT: @softmax agrees
// LOOPS-NEXT: @pack_and_unpack agrees

// RUN: dimopt %S/attention.mlir --decompose-attention > %t.attention
// RUN: %python %S/Inputs/agree.py %S/attention.mlir %t.attention \
// RUN:   | filecheck %s --check-prefix=ATTENTION
// ATTENTION:      @float_mask agrees
// ATTENTION-NEXT: @integer_mask agrees
// ATTENTION-NEXT: @online_on_buffers agrees

// RUN: dimopt %S/linalg-ext.mlir --lower-to-upstream > %t.ext
// RUN: %python %S/Inputs/agree.py %S/linalg-ext.mlir %t.ext \
// RUN:   | filecheck %s --check-prefix=EXT
// EXT:      @gather agrees
// EXT-NEXT: @scatter agrees
// EXT-NEXT: @scans agrees
// EXT-NEXT: @sort agrees
// EXT-NEXT: @arg_max agrees

// RUN: dimopt %S/to-upstream.mlir --lower-to-upstream=assert-assumptions > %t.upstream
// RUN: %python %S/Inputs/agree.py %S/to-upstream.mlir %t.upstream \
// RUN:   | filecheck %s --check-prefix=UPSTREAM
// UPSTREAM:      @main agrees
// UPSTREAM-NEXT: @other_ops agrees
// UPSTREAM-NEXT: @buffers agrees
