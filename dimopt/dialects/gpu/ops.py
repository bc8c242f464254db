"""The ops of the gpu dialect: modules, functions and barriers here, and the rest in siblings."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.func.base import ATTRIBUTE_LISTS, FunctionReturn, NamedFunction
from dimopt.dialects.gpu.attributions import HasAttributions, read_attributions, write_attributions
from dimopt.dialects.gpu.ids import (
    AxisQuery,
    BlockDimOp,
    BlockIdOp,
    ClusterBlockIdOp,
    ClusterDimBlocksOp,
    ClusterDimOp,
    ClusterIdOp,
    GlobalIdOp,
    GridDimOp,
    IndexQuery,
    LaneIdOp,
    NumSubgroupsOp,
    SubgroupIdOp,
    SubgroupSizeOp,
    ThreadIdOp,
)
from dimopt.dialects.gpu.launches import LaunchFuncOp, LaunchOp, TerminatorOp
from dimopt.ir import (
    CONVERT,
    EXECUTE,
    GRAPH_REGIONS,
    ISOLATED,
    NO_TERMINATOR,
    SINCE_MLIR22,
    SYMBOL_TABLE,
    TERMINATOR,
    UNIT,
    UNTIL_MLIR19,
    Attr,
    Body,
    Effect,
    Era,
    FunctionType,
    OpaqueType,
    Operation,
    OptionalAttr,
    OptionalOperand,
    TypeAttr,
)
from dimopt.ir.attributes import dialect_attribute_name
from dimopt.ir.operation import GenericForm
from dimopt.ir.symbols import verify_held_by_table
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds

__all__ = [
    "AxisQuery",
    "BarrierOp",
    "BlockDimOp",
    "BlockIdOp",
    "ClusterBlockIdOp",
    "ClusterDimBlocksOp",
    "ClusterDimOp",
    "ClusterIdOp",
    "GPUFuncOp",
    "GPUModuleOp",
    "GlobalIdOp",
    "GridDimOp",
    "IndexQuery",
    "LaneIdOp",
    "LaunchFuncOp",
    "LaunchOp",
    "ModuleEndOp",
    "NumSubgroupsOp",
    "ReturnOp",
    "SubgroupIdOp",
    "SubgroupSizeOp",
    "TerminatorOp",
    "ThreadIdOp",
]

_KERNEL, _KERNEL_IN_MLIR24 = "gpu.kernel", "kernel"
_ONCE_DISCARDABLE = {_KERNEL, "sym_name", "sym_visibility", "known_cluster_size"}


class ModuleEndOp(Operation, name="gpu.module_end"):
    """Ends a `gpu.module` in the generic form of older eras. It is dropped on reading."""

    syntax = "attr-dict"
    traits = (TERMINATOR,)
    parents = ("gpu.module",)
    known_in = UNTIL_MLIR19


class DeviceModuleBody(Directive):
    """The region of a `gpu.module`, without the terminator that it once had."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.parts["body"] = [region := parser.region()]
        if region.blocks and isinstance(region.entry.last, ModuleEndOp):
            region.entry.last.erase()

    def write(self, printer: Printer, op: Any) -> None:
        printer.region(op.body)


class GPUModuleOp(Operation, name="gpu.module"):
    """Holds the code that runs on a device."""

    sym_name = Attr(kinds.SYMBOL_NAME)
    offloading_handler = OptionalAttr(kinds.ANY, "offloadingHandler")
    targets = OptionalAttr(kinds.ARRAY)
    body = Body()

    syntax = """
        $sym_name (`<` $offloading_handler^ `>`)? ($targets^)? attr-dict-with-keyword
        custom<DeviceModuleBody>()
    """
    traits = (ISOLATED, SYMBOL_TABLE, NO_TERMINATOR, GRAPH_REGIONS)

    def adopt_generic(self) -> None:
        for block in (block for region in self.regions for block in region.blocks):
            if isinstance(block.last, ModuleEndOp):
                block.last.erase()
                self.eras = UNTIL_MLIR19

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & UNTIL_MLIR19:
            form.closers.append(ModuleEndOp())

    def verify(self) -> None:
        verify_held_by_table(self)
        if self.body.entry.arguments:
            raise self.error("region should have no arguments")
        if self.targets and not self.targets.items:
            raise self.error("attribute 'targets' must have at least 1 element")
        if self.targets and not all(map(dialect_attribute_name, self.targets.items)):
            raise self.error("attribute 'targets' must hold GPU target attributes")
        if self.offloading_handler and not dialect_attribute_name(self.offloading_handler):
            raise self.error("attribute 'offloadingHandler' must be an offloading attribute")


class KernelBuffers(Directive):
    """A function's attributions, which its entry block takes after the arguments."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.parts["entry arguments"] += read_attributions(parser, draft)

    def write(self, printer: Printer, op: Any) -> None:
        write_attributions(printer, op)


class GPUFuncOp(HasAttributions, NamedFunction, name="gpu.func"):
    """A function that runs on a device. The host may launch it if it is a kernel."""

    kernel = Attr(kinds.PRESENT, _KERNEL, default=False)
    workgroup_attrib_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    private_attrib_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    known_block_size = OptionalAttr(kinds.INT32_ARRAY)
    known_grid_size = OptionalAttr(kinds.INT32_ARRAY)
    known_cluster_size = OptionalAttr(kinds.INT32_ARRAY)

    syntax = """
        $sym_name `` custom<FunctionSignature>($function_type, $arg_attrs, $res_attrs)
        `` custom<KernelBuffers>(
            $workgroup_attributions, $workgroup_attrib_attrs, $private_attrib_attrs
        )
        (`kernel` $kernel^)? attr-dict-with-keyword `` custom<FunctionBody>($body)
    """
    parents = ("gpu.module",)

    @property
    def leading_argument_count(self) -> int:
        return len(self.function_type.inputs)

    def adopt_generic(self) -> None:
        # To older eras a plain `kernel` means nothing, so they allow it on any function.
        match self.attributes.get("function_type"):
            case TypeAttr(FunctionType(_, ())) if self.attributes.get(_KERNEL_IN_MLIR24) is UNIT:
                self.attributes[_KERNEL] = self.attributes.pop(_KERNEL_IN_MLIR24)

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        super().adapt_generic(era, form)
        if era is not Era.MLIR24:
            for key in form.inherent.keys() & _ONCE_DISCARDABLE:
                form.discardable[key] = form.inherent.pop(key)
        elif self.kernel:
            form.inherent[_KERNEL_IN_MLIR24] = form.inherent.pop(_KERNEL)

    def verify(self) -> None:
        if not self.body.blocks:
            raise self.error("expected body with at least one block")
        super().verify()
        if self.kernel and self.function_type.results:
            raise self.error("expected void return type for kernel function")
        if self.kernel and _KERNEL_IN_MLIR24 in self.attributes:
            raise self.error("is a kernel, and so can have no other attribute named 'kernel'")
        for key in ("known_block_size", "known_grid_size", "known_cluster_size"):
            if (sizes := getattr(self, key)) is not None and len(sizes) != 3:
                raise self.error(f"attribute '{key}' must have 3 elements")

    def verify_entry_arguments(self) -> None:
        self.verify_attributions()
        for argument, type_ in zip(
            self.body.entry.arguments, self.function_type.inputs, strict=False
        ):
            if argument.type is not type_:
                raise self.error(
                    f"expected body region argument #{argument.index} to be of type '{type_}', "
                    f"got '{argument.type}'"
                )


class ReturnOp(FunctionReturn, name="gpu.return"):
    """Leaves a `gpu.func` with its results."""

    parents = ("gpu.func",)


class BarrierOp(Operation, name="gpu.barrier"):
    """Waits for all the threads of its scope, and makes their writes visible to each other."""

    named_barrier = OptionalOperand(OpaqueType("gpu.named_barrier"))
    address_spaces = OptionalAttr(kinds.ARRAY, known_in=SINCE_MLIR22)
    scope = Attr(
        kinds.DialectChoice("#gpu.barrier_scope<{}>", "subgroup workgroup cluster"),
        default="workgroup",
        known_in=Era.MLIR24,
    )

    syntax = """
        @mlir24 (`named` `(` $named_barrier^ `:` type($named_barrier) `)`)?
        (`memfence` $address_spaces^)? (`scope` ` ` `<` $scope^ `>`)? attr-dict
    """
    promises = {CONVERT, EXECUTE}

    def verify(self) -> None:
        spaces = self.address_spaces.items if self.address_spaces else ()
        if any(dialect_attribute_name(each) != "gpu.address_space" for each in spaces):
            raise self.error("attribute 'address_spaces' must hold GPU address spaces")

    def effects(self) -> Effect:
        return Effect.READ | Effect.WRITE
