// RUN: dimopt %s --convert-variables-to-vm -o %t
// RUN: dimopt-run %t --input=-2147483648 | filecheck %s --check-prefix=FITS
// RUN: not dimopt-run %t --input=2147483648 2>&1 | filecheck %s

// FITS:  index=-2147483648
// CHECK: the index stored to @rows must fit in 32 bits
hal.variable @rows mutable = 4 : index
func @main(%new: index) -> index {
  hal.variable.store %new, @rows : index
  %stored = hal.variable.load @rows : index
  return %stored : index
}
