// RUN: dimopt %s --split-input-file --verify-diagnostics

// expected-error @below {{must have type 'i32', but has 'index'}}
vm.global.i32 @g 1 : index
