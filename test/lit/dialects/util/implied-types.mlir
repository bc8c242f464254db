// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | filecheck %s --check-prefix=GENERIC
// RUN: sed /global.load/d %s | not dimopt --mlir-print-op-generic 2>&1 \
// RUN:   | filecheck %s --check-prefix=UNKNOWN

// Another dialect's attribute can have a type that is written nowhere.

// CHECK: util.global private @device = #hal.device.ordinal<0>{{$}}
// GENERIC: sym_name = "device", sym_visibility = "private", type = !hal.device
util.global private @device = #hal.device.ordinal<0>

// CHECK: util.global private @ready = #stream.timepoint<immediate>{{$}}
// GENERIC: sym_name = "ready", sym_visibility = "private", type = !stream.timepoint
// UNKNOWN: has no generic form, because nothing in the file states its type
util.global private @ready = #stream.timepoint<immediate>

util.func @f() {
  %ready = util.global.load @ready : !stream.timepoint
  util.return
}
