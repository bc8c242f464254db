"""Rewrites the affine ops that an era cannot say as they are."""

from __future__ import annotations

from dimopt.dialects.affine.accesses import AffineLoadOp, AffineStoreOp, MemoryAccess
from dimopt.dialects.affine.basis import basis_formulas
from dimopt.dialects.affine.build import emit
from dimopt.dialects.affine.compose import Applied, without_counters_as_symbols
from dimopt.dialects.affine.expand import expand
from dimopt.dialects.affine.ops import AffineApplyOp, AffineDelinearizeIndexOp, BasisOp
from dimopt.dialects.affine.parallel import AffineParallelOp
from dimopt.dialects.affine.scope import is_counter
from dimopt.ir import CONVERT, DYNAMIC, INDEX, SINCE_MLIR22, Era, IntegralType, style_of
from dimopt.rewrite import Rewriter


@CONVERT.model(AffineApplyOp)
def counter_as_symbol(op: AffineApplyOp, era: Era) -> None:
    """Newer eras refuse a symbol that follows an affine loop's counter."""
    old = Applied.of(op.map, op.operands)
    if era & SINCE_MLIR22 and any(is_counter(value, op.block) for value in old.symbols):
        if (new := without_counters_as_symbols(old, op.block)) is not old:
            Rewriter.before(op).update(op, map=new.map, map_operands=new.inputs)
        else:
            rewriter = Rewriter.before(op)
            rewriter.replace(op, expand(rewriter, old))


@CONVERT.model(MemoryAccess)
def counter_as_symbol_of_access(op: AffineLoadOp | AffineStoreOp, era: Era) -> None:
    old = Applied.of(op.map, op.indices)
    if era & SINCE_MLIR22 and any(is_counter(value, op.block) for value in old.symbols):
        if (new := without_counters_as_symbols(old, op.block)) is old:
            raise op.error(f"cannot be written in {era.label}, where a loop's counter is no symbol")
        Rewriter.before(op).update(op, map=new.map, indices=new.inputs)


@CONVERT.model(BasisOp)
def older_basis(op: BasisOp, era: Era) -> None:
    """mlir19 only delinearizes, and takes an operand for the size of every axis."""
    if op.results[0].type is not INDEX and era is not Era.MLIR24:
        raise op.error(f"cannot be written in {era.label}, where it does not take vectors")
    # A file that can only be from mlir19 was written for the one tool of that era that reads more.
    written_in = style_of(op).eras
    if era & SINCE_MLIR22 or (era & written_in and not written_in & SINCE_MLIR22):
        return
    rewriter = Rewriter.before(op)
    if isinstance(op, AffineDelinearizeIndexOp) and op.has_outer_bound:
        sizes = [rewriter.index(size) for size in op.basis]
        rewriter.update(op, static_basis=[DYNAMIC] * len(sizes), dynamic_basis=sizes)
        return
    formulas = basis_formulas(op)
    singles = [formulas._replace(exprs=(expr,)).simplified() for expr in formulas.exprs]
    rewriter.replace(op, [rewriter.index(emit(rewriter, AffineApplyOp, each)) for each in singles])


@CONVERT.model(AffineParallelOp)
def reductions_of_known_kinds(op: AffineParallelOp, era: Era) -> None:
    """Before mlir24, the verifier refuses some kinds on the types that they are for."""
    for kind, type_ in zip(op.reductions, op.result_types, strict=True):
        lacks_sign = kind[-1] in "su" and isinstance(type_, IntegralType) and not type_.signedness
        if era is not Era.MLIR24 and (lacks_sign or kind in ("maxnumf", "minnumf", "xori")):
            raise op.error(f"cannot be written in {era.label}, which has no '{kind}' of '{type_}'")
