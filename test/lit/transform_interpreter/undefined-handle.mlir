// RUN: dimopt %s --transform-interpreter --split-input-file --verify-diagnostics

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{uses a value that no earlier step of the script has given}}
  transform.structured.generalize %outside : (!transform.any_op) -> !transform.any_op
}
%outside = builtin.unrealized_conversion_cast to !transform.any_op
