"""Each math op keeps the shape of its operands, like the elementwise ops of arith."""

from dimopt.dialects.arith.bounds import same_shape

__all__ = ["same_shape"]
