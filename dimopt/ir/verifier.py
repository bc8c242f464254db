"""The verifier: declared fields, structure, dominance, symbols and each op's own rules."""

from __future__ import annotations

from operator import attrgetter

from dimopt.ir.attributes import StringAttr
from dimopt.ir.blocks import Block, Region
from dimopt.ir.diagnostics import DimoptError
from dimopt.ir.discardable import verify_discardable_attributes
from dimopt.ir.dominance import Dominance, ancestor_in
from dimopt.ir.functions import BranchLike
from dimopt.ir.operation import Operation, UnknownOp, style_of
from dimopt.ir.traits import GRAPH_REGIONS, ISOLATED, NO_TERMINATOR, SYMBOL_TABLE, TERMINATOR
from dimopt.ir.values import Value
from dimopt.ir.verify_fields import verify_block_counts, verify_signature

_VISIBILITIES = [StringAttr(word) for word in ("public", "private", "nested")]
_type_of = attrgetter("type")


def verify(root: Operation) -> None:
    """Raises a `DimoptError` if an op is invalid. It has the first fault of each function."""
    verifier = _Verifier()
    verifier.op(root, set(root.operands))
    if not style_of(root).is_fragment:
        for op in verifier.symbol_users:
            op.verify_symbols()


def verify_own_rules(op: Operation) -> None:
    """Checks the rules of the op's class, but neither the ops inside it nor dominance."""
    verify_signature(op)
    op.verify()
    op.verify_regions()
    op.verify_symbols()


class _Verifier:
    def __init__(self) -> None:
        self.symbol_users: list[Operation] = []
        self.dominance = Dominance()
        # Most ops repeat an earlier one's types and attributes, so their fields need no check.
        self.valid_signatures: set[tuple[object, ...]] = set()

    def op(self, op: Operation, defined: set[Value]) -> None:
        """`defined` holds values known to dominate `op`; any other operand gets the full test."""
        kind, regions = type(op), op.regions
        signature: list[object] = [kind, op.segments, len(op.successors)]
        for value in op.operands:
            signature.append(value.type)
            if value not in defined:
                self._verify_use(op, value)
        if not issubclass(kind, UnknownOp):
            signature.append(None)
            for value in op.results:
                signature.append(value.type)
            if op.attributes:
                signature += op.attributes.items()
            for region in regions:
                signature.append(tuple([tuple(map(_type_of, b.arguments)) for b in region.blocks]))
            key = tuple(signature)
            if is_new := key not in self.valid_signatures:
                verify_signature(op)
                verify_block_counts(op)
                _verify_visibility(op)
                verify_discardable_attributes(op)
                self.valid_signatures.add(key)
            if kind.parents:
                _verify_parent(op)
            if is_new or not op.has_only_type_rules:
                op.verify()
            if kind.verify_symbols is not Operation.verify_symbols:
                self.symbol_users.append(op)
        if op.successors:
            _verify_successors(op)
        if regions:
            for region in regions:
                self._region(op, region, set() if ISOLATED in kind.traits else defined)
            if SYMBOL_TABLE in kind.traits:
                _verify_unique_symbols(op)
            op.verify_regions()

    def _region(self, holder: Operation, region: Region, defined: set[Value]) -> None:
        if len(region.blocks) > 1:
            for block in region.blocks:
                _verify_branch_targets(block)
        for block in region.blocks:
            own: list[Value] = [*block.arguments]
            defined.update(own)
            op = block.first
            errors: list[DimoptError] = []
            while op is not None:
                try:
                    self.op(op, defined)
                except DimoptError as error:
                    errors.append(error)
                    if ISOLATED not in op.traits:
                        break
                for result in op.results:
                    defined.add(result)
                    own.append(result)
                if op.next is not None and (TERMINATOR in op.traits or op.successors):
                    raise op.error("must be the last operation in the parent block")
                op = op.next
            if errors:
                raise errors[0].with_further(errors[1:])
            defined.difference_update(own)
            _verify_terminator(holder, block)

    def _verify_use(self, op: Operation, value: Value) -> None:
        if value.op is not None and value.op.parent is None:
            raise op.error("uses the result of an op that was removed")
        region = value.block.parent
        anchor = ancestor_in(region, op)
        if anchor is None and any(outer.parent is value.block for outer in op.ancestors()):
            isolated = next(outer for outer in op.ancestors() if ISOLATED in outer.traits)
            raise op.error("using value defined outside the region").with_note(
                isolated.location, "required by region isolation constraints"
            )
        if anchor is not None and region is not None:
            holder = anchor.block.owner
            if len(region.blocks) > 1:
                if not self.dominance.tree(region).is_reachable(anchor.block):
                    return
            elif GRAPH_REGIONS in holder.traits or isinstance(holder, UnknownOp):
                return
        if not self.dominance.is_available(value, op):
            message = f"operand #{op.operands.index(value)} does not dominate this use"
            raise DimoptError(op.location, message).with_note(
                value.location, "operand defined here"
            )


def _verify_visibility(op: Operation) -> None:
    visibility = op.attributes.get("sym_visibility")
    if visibility and "sym_name" in op.attributes and visibility not in _VISIBILITIES:
        raise op.error(f"visibility expected to be one of {_VISIBILITIES}, but got {visibility}")


def _verify_parent(op: Operation) -> None:
    parent = op.parent_op
    if parent is None or parent.name not in op.parents:
        several = "to be one of " if len(op.parents) > 1 else ""
        raise op.error(f"expects parent op {several}'{', '.join(op.parents)}'")


def _verify_terminator(holder: Operation, block: Block) -> None:
    last = block.last
    if last is not None and (TERMINATOR in last.traits or isinstance(last, UnknownOp)):
        return
    is_exempt = NO_TERMINATOR in holder.traits or isinstance(holder, UnknownOp)
    if is_exempt and block.parent and len(block.parent.blocks) == 1:
        return
    if last is None:
        raise DimoptError(holder.location, "empty block: expect at least a terminator")
    raise DimoptError(last.location, f"block with no terminator, has '{last.name}'")


def _verify_branch_targets(block: Block) -> None:
    if block.last and any(each.parent is not block.parent for each in block.last.successors):
        raise block.last.error("branching to block of a different region")


def _verify_successors(op: Operation) -> None:
    for number, successor in enumerate(op.successors):
        if successor.parent and successor is successor.parent.entry:
            raise successor.owner.error("entry block of region may not have predecessors")
        if isinstance(op, BranchLike):
            passed, taken = op.successor_operands(number), successor.arguments
            if len(passed) != len(taken):
                raise op.error(
                    f"branch has {len(passed)} operands for successor #{number}, "
                    f"but target block has {len(taken)}"
                )
            for value, argument in zip(passed, taken, strict=True):
                if value.type is not argument.type:
                    position = argument.index
                    raise op.error(
                        f"type mismatch for bb argument #{position} of successor #{number}"
                    )


def _verify_unique_symbols(table: Operation) -> None:
    seen: dict[StringAttr, Operation] = {}
    for block in table.regions[0].blocks:
        for op in block.ops:
            name = op.attributes.get("sym_name")
            if isinstance(name, StringAttr) and seen.setdefault(name, op) is not op:
                message = f"redefinition of symbol named '{name.value}'"
                raise DimoptError(op.location, message).with_note(
                    seen[name].location, "see existing symbol definition here"
                )
