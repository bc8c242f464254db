"""An encoding keeps a tensor's sizes, and the op that removes one lists them."""

from dimopt.analysis.facts.sizes import sized_results
from dimopt.dialects.iree_encoding.ops import SetEncodingOp, UnsetEncodingOp
from dimopt.ir import FACTS

FACTS.model(SetEncodingOp, UnsetEncodingOp)(sized_results)
