// RUN: dimopt %s -p 'canonicalize{cse-between-iterations=false max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true}' | filecheck %s --check-prefix=ALL
// RUN: dimopt %s --canonicalize='top-down=0 filter-dialects=arith' | filecheck %s --check-prefix=ALL
// RUN: dimopt %s --canonicalize=enable-patterns=merged_casts | filecheck %s --check-prefix=ALL
// RUN: dimopt %s --canonicalize=disable-patterns=merged_casts | filecheck %s --check-prefix=NONE
// RUN: dimopt %s --canonicalize=filter-dialects=scf | filecheck %s --check-prefix=NONE
// RUN: dimopt %s --canonicalize='cse-between-iterations region-simplify=disabled' | filecheck %s --check-prefix=CSE
// RUN: dimopt %s --canonicalize=show-misses=merged_casts --explain 2>&1 >/dev/null | filecheck %s --check-prefix=MISS
// RUN: not dimopt %s --canonicalize='max-iterations=1 max-num-rewrites=1 test-convergence' 2>&1 | filecheck %s --check-prefix=LIMIT

// ALL: arith.extsi %arg0 : i8 to i32
// ALL-NOT: ^bb1
// NONE: arith.extsi %{{.*}} : i16 to i32
// CSE: return %[[X:.*]], %[[X]] :
// CSE: ^bb1
// MISS: remark: merged_casts does not apply to 'arith.extsi': its source is not a cast that it can skip
// LIMIT: error: the patterns did not converge; the last to apply: merged_casts
func.func @f(%x: i8) -> (i32, i32) {
  %0 = arith.extsi %x : i8 to i16
  %1 = arith.extsi %0 : i16 to i32
  %2 = arith.extsi %0 : i16 to i32
  return %1, %2 : i32, i32
^unreachable:
  cf.br ^unreachable
}
