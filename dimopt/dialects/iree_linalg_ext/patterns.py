"""Makes the shapes of attention as static as they can be."""

from dimopt.dialects.iree_linalg_ext.ops import AttentionLikeOp
from dimopt.dialects.linalg.patterns import sharpen_shapes
from dimopt.rewrite import pattern

pattern(AttentionLikeOp)(sharpen_shapes)
