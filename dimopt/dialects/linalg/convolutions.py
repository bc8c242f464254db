"""Convolutions and poolings: a window that slides over an image, in a table of layouts.

A layout names the loops, and then the axes of the image, the window and the output. `d`, `h` and
`w` are places in the output, and `D`, `H` and `W` are places in the window. So the image's `h` is
at `h * stride + H * dilation`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

from dimopt.dialects.linalg.contractions import ContractionOp, maps_of_layout
from dimopt.dialects.linalg.named import define
from dimopt.dialects.linalg.scalars import Formula
from dimopt.ir import (
    ANY_ERA,
    CONVERT,
    I64,
    SINCE_MLIR22,
    AffineMap,
    DenseAttr,
    IntegerAttr,
    OptionalAttr,
)
from dimopt.ir.affine import Dim
from dimopt.syntax import kinds

_PLACES = "dhw"

_CONVOLUTIONS = {
    "conv_1d_nwc_wcf": "nwfWc: nwc Wcf nwf",
    "conv_1d_ncw_fcw": "nfwcW: ncw fcW nfw",
    "conv_2d_nhwc_hwcf": "nhwfHWc: nhwc HWcf nhwf",
    "conv_2d_nhwc_hwcf_q": "nhwfHWc: nhwc HWcf - - nhwf",
    "conv_2d_nhwc_fhwc": "nhwfHWc: nhwc fHWc nhwf",
    "conv_2d_nhwc_fhwc_q": "nhwfHWc: nhwc fHWc - - nhwf",
    "conv_2d_nchw_fchw": "nfhwcHW: nchw fcHW nfhw",
    "conv_2d_nchw_fchw_q": "nfhwcHW: nchw fcHW - - nfhw",
    "conv_2d_ngchw_fgchw": "ngfhwcHW: ngchw fgcHW ngfhw",
    "conv_2d_ngchw_gfchw": "ngfhwcHW: ngchw gfcHW ngfhw",
    "conv_2d_ngchw_gfchw_q": "ngfhwcHW: ngchw gfcHW - - ngfhw",
    "conv_2d_nhwgc_gfhwc": "nhwgfHWc: nhwgc gfHWc nhwgf",
    "conv_2d_nhwgc_gfhwc_q": "nhwgfHWc: nhwgc gfHWc - - nhwgf",
    "conv_3d_ndhwc_dhwcf": "ndhwfDHWc: ndhwc DHWcf ndhwf",
    "conv_3d_ndhwc_dhwcf_q": "ndhwfDHWc: ndhwc DHWcf - - ndhwf",
    "conv_3d_ncdhw_fcdhw": "nfdhwcDHW: ncdhw fcDHW nfdhw",
    "depthwise_conv_1d_nwc_wc": "nwcW: nwc Wc nwc",
    "depthwise_conv_1d_ncw_cw": "nwcW: ncw cW ncw",
    "depthwise_conv_1d_nwc_wcm": "nwcmW: nwc Wcm nwcm",
    "depthwise_conv_2d_nhwc_hwc": "nhwcHW: nhwc HWc nhwc",
    "depthwise_conv_2d_nhwc_hwc_q": "nhwcHW: nhwc HWc - - nhwc",
    "depthwise_conv_2d_nchw_chw": "nhwcHW: nchw cHW nchw",
    "depthwise_conv_2d_nhwc_hwcm": "nhwcmHW: nhwc HWcm nhwcm",
    "depthwise_conv_2d_nhwc_hwcm_q": "nhwcmHW: nhwc HWcm - - nhwcm",
    "depthwise_conv_3d_ndhwc_dhwc": "ndhwDHWc: ndhwc DHWc ndhwc",
    "depthwise_conv_3d_ncdhw_cdhw": "ndhwDHWc: ncdhw cDHW ncdhw",
    "depthwise_conv_3d_ndhwc_dhwcm": "ndhwmDHWc: ndhwc DHWcm ndhwcm",
}

# For each layout of the image, the ways to pool it.
_POOLINGS = {
    "nwc": "sum max min max_unsigned min_unsigned",
    "ncw": "sum max",
    "nhwc": "sum max min max_unsigned min_unsigned",
    "nchw": "sum max",
    "ndhwc": "sum max min",
}

_STEPS = kinds.Raw(DenseAttr, "64-bit signless int elements attribute")


@lru_cache(maxsize=256)
def _sliding_maps(
    layout: str, strides: Sequence[int], dilations: Sequence[int]
) -> tuple[AffineMap, ...]:
    image, *others = maps_of_layout(layout)
    loops, axes = layout.split()[:2]
    steps = zip(strides, dilations, strict=True)
    results = list(image.results)
    for axis, letter in enumerate(axes):
        if letter in _PLACES:
            stride, dilation = next(steps)
            results[axis] = results[axis] * stride + Dim(loops.index(letter.upper())) * dilation
    return AffineMap(image.dim_count, 0, results), *others


class SlidingOp(ContractionOp):
    """A convolution with no batch, channels, strides or dilations."""

    @property
    def spatial_rank(self) -> int:
        return sum(letter in _PLACES for letter in self.layout.split()[0])

    def steps(self, key: str) -> tuple[int, ...]:
        """The "strides" or the "dilations", which are 1 unless given."""
        given = self.attributes.get(key) if key in self.schema.attributes else None
        if not isinstance(given, DenseAttr):
            return (1,) * self.spatial_rank
        scalars = map(given.scalar_at, range(self.spatial_rank))
        return tuple([scalar.value for scalar in scalars if isinstance(scalar, IntegerAttr)])

    def loop_maps(self) -> Sequence[AffineMap]:
        return _sliding_maps(self.layout, self.steps("strides"), self.steps("dilations"))


class ConvolutionOp(SlidingOp):
    """A convolution, whose name gives the layouts of its image and its filter."""

    strides = OptionalAttr(_STEPS)
    dilations = OptionalAttr(_STEPS)

    promises = {CONVERT}

    def verify_own_rules(self) -> None:
        super().verify_own_rules()
        for key, given in (("strides", self.strides), ("dilations", self.dilations)):
            if given and given.type.element is not I64:
                raise self.error(f"incorrect element type for index attribute '{key}'")
            if given and given.type.shape != (self.spatial_rank,):
                raise self.error(f"incorrect shape for index attribute '{key}'")
            if min(self.steps(key)) == 0:
                raise self.error(f"unexpected input index map for convolutions: '{key}' has a 0")


class PoolingOp(ConvolutionOp):
    """Combines the elements under a window, of which only the shape counts."""

    function: ClassVar[str]

    def scalar_function(self) -> str:
        return self.function

    @property
    def casts_unsigned(self) -> bool:
        return self.function.endswith("unsigned")

    @classmethod
    def compute(cls, formula: Formula, function: str) -> int:
        return formula.apply(function, formula.output, formula.cast(0))


def _define_all() -> None:
    for places in ("w", "hw", "dhw"):
        window = places.upper()
        define(
            SlidingOp,
            f"conv_{len(places)}d",
            layout=f"{places}{window}: {places} {window} {places}",
        )
    for mnemonic, layout in _CONVOLUTIONS.items():
        eras = SINCE_MLIR22 if "nhwgc" in mnemonic else ANY_ERA
        define(ConvolutionOp, mnemonic, layout=layout, known_in=eras)
    for axes, ways in _POOLINGS.items():
        window = "".join(letter.upper() for letter in axes if letter in _PLACES)
        layout = f"{axes}{window}: {axes} {window} {axes}"
        for way in ways.split():
            function = {"sum": "add", "max": "max_signed", "min": "min_signed"}.get(way, way)
            define(PoolingOp, f"pooling_{axes}_{way}", layout=layout, function=function)


_define_all()
