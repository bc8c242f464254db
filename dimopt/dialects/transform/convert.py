"""Rewrites the transform ops whose results or attributes differ from era to era."""

from __future__ import annotations

from dimopt.dialects.transform.cleanups import ApplyRegisteredPassOp
from dimopt.dialects.transform.directives import option_entries, option_text
from dimopt.dialects.transform.handles import MergeHandlesOp, SplitHandleOp
from dimopt.dialects.transform.structured import PadOp, SplitOp
from dimopt.dialects.transform.tiling import FuseOp
from dimopt.ir import CONVERT, SINCE_MLIR22, DictionaryAttr, Era, StringAttr, Value
from dimopt.rewrite import Rewriter


@CONVERT.model(SplitOp)
def split_results(op: SplitOp, era: Era) -> None:
    """One handle to all the pieces since mlir22; before, the later halves had their own."""
    count = 1 if era & SINCE_MLIR22 else 2
    if len(op.pieces) == count:
        return
    if count == 1 and op.multiway and op.pieces[1].users:
        raise op.error(f"cannot be written in {era.label}, where it has no second result")
    rewriter, handle = Rewriter.before(op), op.pieces[0].type
    split = rewriter.insert(SplitOp(op.operands, [handle] * count, dict(op.attributes)))
    values: tuple[Value, ...] = split.pieces[:1] * len(op.pieces)
    if op.is_used and not op.multiway:
        if count == 2:
            values = rewriter.insert(MergeHandlesOp(split.pieces, [handle])).results
        else:
            # With several targets this fails when it runs, rather than pairing them wrongly.
            halves = SplitHandleOp.create(
                handle=split.pieces[0], parts=op.result_types, fail_on_payload_too_small=False
            )
            values = rewriter.insert(halves).results
    rewriter.replace(op, values)


@CONVERT.model(ApplyRegisteredPassOp)
def pass_options(op: ApplyRegisteredPassOp, era: Era) -> None:
    """A dictionary since mlir22, and before that one string."""
    entries = option_entries(op.options)
    if not entries:
        Rewriter.before(op).update(op, options=None)
    elif era & SINCE_MLIR22:
        Rewriter.before(op).update(op, options=DictionaryAttr(dict(entries)))
    elif op.dynamic_options:
        raise op.error(f"cannot be written in {era.label}, where an option cannot be a param")
    else:
        texts = [(key, option_text([value])) for key, value in entries]
        joined = StringAttr(" ".join(f"{key}={text}" for key, text in texts))
        if option_entries(joined) != [(key, StringAttr(text)) for key, text in texts]:
            raise op.error(f"cannot be written in {era.label}, where a space ends an option")
        Rewriter.before(op).update(op, options=joined)


@CONVERT.model(FuseOp)
def fuse_lists(op: FuseOp, era: Era) -> None:
    """mlir19 has other names for the lists, and neither options nor entries that are params."""
    if era is Era.MLIR19 and (len(op.operands) > 1 or op.apply_cleanup or op.use_forall):
        raise op.error(f"cannot be written in {era.label}, where it takes only lists of numbers")
    Rewriter.before(op).update(
        op,
        static_tile_sizes=op.listed_sizes or op.static_tile_sizes,
        static_tile_interchange=op.listed_interchange or op.static_tile_interchange,
        listed_sizes=None,
        listed_interchange=None,
    )


@CONVERT.model(PadOp)
def nofold_flags(op: PadOp, era: Era) -> None:
    """mlir19 calls them `pack_paddings`."""
    flags = op.nofold_flags or op.pack_paddings
    old, new = ((), flags) if era & SINCE_MLIR22 else (flags, ())
    Rewriter.before(op).update(op, pack_paddings=old, nofold_flags=new)
