// RUN: cd %S/Inputs && not dimopt-check program.mlir --dump=wrong.log | filecheck %s

// CHECK:      1  agrees        double on @main: {{[0-9]+}} inputs
// CHECK-NEXT: 2  unchanged     idle on @main
// CHECK-NEXT: 3  not checked   to-ours on @scaled: wrong.log:31:8: custom op 'ours.triple' is unknown, because dimopt has no 'ours' dialect{{$}}
// CHECK-NEXT: 4  agrees        from-ours on @scaled: {{[0-9]+}} inputs, together with 1 dump stepped over
// CHECK-NEXT: 5  not checked   hide on @scaled: after, it cannot be run to its end
// CHECK-NEXT: 6  differs       inline: @main: result 0
// CHECK-NEXT: 7  agrees        UnnamedPass on @main
// CHECK-NEXT: 8  not checked   lower on @main: the pass failed
// CHECK-NEXT: 9  not checked   crash on @main: wrong.log:74
// CHECK:      Of 9 dumps: 3 agree, 1 unchanged, 1 differs, 4 not checked.
// CHECK-NEXT: The check had to stop at dump 8 (lower): nothing is known of that, or of 1 later dump.
// CHECK-NEXT: The results first change in dump 6 (inline), at wrong.log:51.
// CHECK-NEXT: The cause may also be in what was stepped over before it: dump 5 (hide).
// CHECK-NEXT: @main: differs
// CHECK-NEXT: wrong.log:54:15: the first op that goes wrong is 'arith.constant'

// A log with CRLF line ends, from standard input, on one given input.
// RUN: sed 's/$/\r/' %S/Inputs/wrong.log | not dimopt-check %S/Inputs/program.mlir --dump=- --input=7 \
// RUN:   | filecheck %s --check-prefix=GIVEN
// GIVEN: 1  agrees        double on @main: 1 input{{$}}
// GIVEN: 6  differs       inline: @main: result 0{{.*}} 42{{.*}} 35

// RUN: rm -rf %t && not dimopt-check %S/Inputs/program.mlir --dump=%S/Inputs/wrong.log --json \
// RUN:   --reproducer=%t --report=%t.html | filecheck %s --check-prefix=JSON
// RUN: not dimopt-check %t/main/before.mlir %t/main/after.mlir
// RUN: filecheck %s --check-prefix=PAGE < %t.html
// JSON:      "outcome": "differs",
// JSON-NEXT: "first_wrong": 6,
// JSON:      "pass": "double",
// JSON:      "reproducer": [
// JSON:      dimopt-run
// PAGE: differs after <code>dump 6 (inline)</code>
// PAGE: dump 8 (lower)
// PAGE: the pass failed

// The exit status is that of the dumps that could be checked, and 3 if there are none.
// RUN: head -34 %S/Inputs/wrong.log | dimopt-check %S/Inputs/program.mlir --dump=- \
// RUN:   | filecheck %s --check-prefix=STOPPED
// RUN: sed -n 29,34p %S/Inputs/wrong.log > %t.unreadable
// RUN: sh -c 'dimopt-check %S/Inputs/program.mlir --dump=%t.unreadable; test $? = 3'
// STOPPED: The check had to stop at dump 3 (to-ours): nothing is known of that.

// RUN: sed s/three/__elided__/ %S/Inputs/wrong.log | not dimopt-check %S/Inputs/program.mlir --dump=- \
// RUN:   | filecheck %s --check-prefix=ELIDED
// ELIDED: 4  not checked   from-ours on @scaled: the dump leaves out the data of a constant (__elided__)

// RUN: not dimopt-check %s --dump=%S/Inputs/program.mlir 2>&1 | filecheck %s --check-prefix=NO-DUMPS
// RUN: not dimopt-check %s 2>&1 | filecheck %s --check-prefix=ONE-FILE
// NO-DUMPS: program.mlir has no line that starts with '// -----// IR Dump After'
// ONE-FILE: give either a second file or --dump=LOG
