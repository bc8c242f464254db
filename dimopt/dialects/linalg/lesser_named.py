"""The named ops that are rows of a table: elementwise functions and the lesser contractions."""

from __future__ import annotations

from typing import ClassVar

from dimopt.dialects.linalg.contractions import BatchMatmulOp, ContractionOp, MatmulLikeOp, MatmulOp
from dimopt.dialects.linalg.named import CAST, PointwiseOp, define
from dimopt.dialects.linalg.scalars import UNARY_UNTIL_MLIR22, arity
from dimopt.ir import CONVERT, UNTIL_MLIR19, UNTIL_MLIR22, OptionalAttr


class NamedElementwiseOp(PointwiseOp):
    """The function of its name, on each element. mlir24 has only `linalg.elementwise`."""

    known_in = UNTIL_MLIR22
    promises = {CONVERT}
    function: ClassVar[str]

    def scalar_function(self) -> str:
        return self.function

    def wanted_inputs(self) -> int:
        return arity(self.function)


ELEMENTWISE_BY_FUNCTION = {
    function: define(NamedElementwiseOp, function.removesuffix("_signed"), function=function)
    for function in (
        *UNARY_UNTIL_MLIR22.split(),
        *("add", "sub", "mul", "div", "div_unsigned", "max_signed", "min_signed", "powf", "select"),
    )
}


class TransposedMatmulOp(ContractionOp):
    """A matrix product with one input transposed, which later eras say with maps."""

    cast = OptionalAttr(CAST)

    known_in = UNTIL_MLIR19
    promises = {CONVERT}
    plain: ClassVar[type[MatmulLikeOp]]


TRANSPOSED_MATMULS = [
    define(TransposedMatmulOp, mnemonic, plain=plain, layout=layout, obeys_cast=plain is MatmulOp)
    for mnemonic, plain, layout in (
        ("matmul_transpose_a", MatmulOp, "mnk: km kn mn"),
        ("matmul_transpose_b", MatmulOp, "mnk: mk nk mn"),
        ("batch_matmul_transpose_a", BatchMatmulOp, "bmnk: bkm bkn bmn"),
        ("batch_matmul_transpose_b", BatchMatmulOp, "bmnk: bmk bnk bmn"),
    )
]

for _mnemonic, _layout in {
    "dot": "k: k k -",
    "matvec": "mk: mk k m",
    "vecmat": "nk: k kn n",
    "batch_matvec": "bmk: bmk bk bm",
    "batch_vecmat": "bnk: bk bkn bn",
    "mmt4d": "MNKmnk: MKmk NKnk MNmn",
    "batch_mmt4d": "bMNKmnk: bMKmk bNKnk bMNmn",
    "quantized_matmul": "mnk: mk kn - - mn",
    "quantized_batch_matmul": "bmnk: bmk bkn - - bmn",
}.items():
    define(ContractionOp, _mnemonic, layout=_layout)
