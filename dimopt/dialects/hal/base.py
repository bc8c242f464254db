"""The base of the ops of `hal`."""

from dimopt.ir import SINCE_MLIR19, SINCE_MLIR22, Operation


class HalOp(Operation):
    known_in = SINCE_MLIR19
    has_properties_in = SINCE_MLIR22
