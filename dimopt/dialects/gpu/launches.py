"""The ops that start a kernel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.gpu.attributions import HasAttributions, read_attributions, write_attributions
from dimopt.dialects.scf.directives import declare, format_bindings, read_bindings
from dimopt.ir import (
    BOUNDS,
    CONVERT,
    EXECUTE,
    FACTS,
    I32,
    I64,
    INDEX,
    PURE,
    RECURSIVE_EFFECTS,
    SIGNLESS,
    SINCE_MLIR22,
    TERMINATOR,
    UNIT,
    Attr,
    Body,
    DenseArrayAttr,
    Era,
    FunctionLike,
    OpaqueType,
    Operand,
    Operands,
    Operation,
    OptionalAttr,
    OptionalOperand,
    OptionalResult,
    Type,
    UnknownOp,
    Value,
    lookup_symbol,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax import Directive, Draft, OpParser, Printer, Use
from dimopt.syntax.generic import SEGMENTS
from dimopt.syntax.kinds import PRESENT, SYMBOL, SYMBOL_PATH

_TOKEN = OpaqueType("gpu.async.token")
_STREAM = "(` ` `<` $async_object^ `:` type($async_object) `>`)?"
_SHARED_MEMORY = "(`dynamic_shared_memory_size` $dynamic_shared_memory_size^)?"
_COOPERATIVE = "(`cooperative` $cooperative^)?"

# For each level: the word for it, its size operands, and where its ids and sizes lie in the body.
_LEVELS = (("clusters", "cluster", 12, 15), ("blocks", "grid", 0, 6), ("threads", "block", 3, 9))


class AsyncDependencies(Directive):
    """`async [%a, %b]`, either part of which may be left out."""

    def is_next(self, parser: OpParser) -> bool:
        return parser.peek() in ("async", "[")

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.accept("async"):
            draft.types["async_token"] = [_TOKEN]
        if parser.peek() == "[":
            draft.parts["async_dependencies"] = parser.bracketed("[", parser.operand)

    def write(self, printer: Printer, op: Any) -> None:
        words = ["async"] if op.async_token else []
        if op.async_dependencies:
            words.append(f"[{printer.names(op.async_dependencies)}]")
        printer.write(" ".join(words))


class LaunchBody(Directive):
    """The ids and sizes of each level, the options, and the region that they are declared for."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        names: dict[int, Use] = {}
        for word, level, first_id, first_size in _LEVELS:
            if word == "clusters" and parser.peek() != word:
                continue
            parser.expect(word)
            at, ids = parser.position, parser.bracketed("(", parser.operand)
            parser.expect("in")
            sizes, uses = read_bindings(parser)
            if len(ids) != 3 or len(sizes) != 3:
                raise parser.error(f"{word} expects 3 ids and 3 sizes", at)
            names.update([*enumerate(ids, first_id), *enumerate(sizes, first_size)])
            for axis, use in zip("xyz", uses, strict=True):
                draft.parts[f"{level}_size_{axis}"] = [use]
        draft.types["grid_size_x"] = [INDEX]
        if parser.accept("dynamic_shared_memory_size"):
            draft.parts["dynamic_shared_memory_size"] = [parser.operand()]
        for field in ("module", "function"):
            if parser.accept(field):
                parser.expect("(")
                draft.set(field, parser.symbol_name())
                parser.expect(")")
        draft.set("cooperative", parser.accept("cooperative"))
        arguments = declare(parser, [names[at] for at in sorted(names)], [INDEX] * len(names))
        draft.parts["body"] = [parser.region(arguments + read_attributions(parser, draft))]

    def write(self, printer: Printer, op: Any) -> None:
        arguments, words = op.body.entry.arguments, []
        for word, level, first_id, first_size in _LEVELS:
            if sizes := op.sizes(level):
                ids = printer.names(arguments[first_id : first_id + 3])
                bindings = format_bindings(printer, arguments[first_size:], sizes)
                words.append(f"{word}({ids}) in {bindings}")
        if size := op.dynamic_shared_memory_size:
            words.append(f"dynamic_shared_memory_size {printer.name(size)}")
        for field in ("module", "function"):
            if field in op.attributes:
                words.append(f"{field}({printer.show(op.attributes[field])})")
        printer.write(" ".join(words + ["cooperative"] * op.cooperative))
        write_attributions(printer, op)
        printer.write(" ")
        printer.region(op.body, entry_arguments=False)


class LaunchSizeType(Directive):
    """`: i32`, or nothing for `index`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.types["grid_size_x"] = [parser.type() if parser.accept(":") else INDEX]

    def write(self, printer: Printer, op: Any) -> None:
        if op.grid_size_x.type is not INDEX:
            printer.write(f": {printer.show(op.grid_size_x.type)}")


class KernelArguments(Directive):
    """`args(%a : t, %b : u)`, or nothing."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        def argument() -> tuple[Use, Type]:
            use = parser.operand()
            parser.expect(":")
            return use, parser.type()

        pairs = parser.bracketed("(", argument) if parser.accept("args") else []
        draft.parts["kernel_operands"] = [use for use, _ in pairs]
        draft.types["kernel_operands"] = [type_ for _, type_ in pairs]

    def write(self, printer: Printer, op: Any) -> None:
        texts = [f"{printer.name(each)} : {printer.show(each.type)}" for each in op.kernel_operands]
        if texts:
            printer.write(f"args({', '.join(texts)})")


class Launch(Operation):
    """Runs a kernel on a grid of blocks of threads, which may be grouped into clusters."""

    async_dependencies = Operands(_TOKEN)
    grid_size_x = Operand(SIGNLESS)
    grid_size_y = Operand(like="grid_size_x")
    grid_size_z = Operand(like="grid_size_x")
    block_size_x = Operand(like="grid_size_x")
    block_size_y = Operand(like="grid_size_x")
    block_size_z = Operand(like="grid_size_x")
    cluster_size_x = OptionalOperand(like="grid_size_x")
    cluster_size_y = OptionalOperand(like="grid_size_x")
    cluster_size_z = OptionalOperand(like="grid_size_x")
    dynamic_shared_memory_size = OptionalOperand(I32)
    cooperative = Attr(PRESENT, default=False, known_in=Era.MLIR24)
    async_token = OptionalResult(_TOKEN)

    def sizes(self, level: str) -> Sequence[Value]:
        """The x, y and z sizes of "grid", "block" or "cluster"; none if there are no clusters."""
        return [size for axis in "xyz" if (size := getattr(self, f"{level}_size_{axis}"))]

    def verify(self) -> None:
        if len(self.sizes("cluster")) not in (0, 3):
            raise self.error("cluster size must be all present")


class TerminatorOp(Operation, name="gpu.terminator"):
    """Ends the body of a `gpu.launch`."""

    syntax = "attr-dict"
    traits = (PURE, TERMINATOR)
    parents = ("gpu.launch",)


class LaunchOp(HasAttributions, Launch, name="gpu.launch"):
    """Runs its body as a kernel.

    The body takes, in threes: block ids, thread ids, grid sizes, block sizes and, if there are
    clusters, their ids and sizes.
    """

    async_object = OptionalOperand()
    module = OptionalAttr(SYMBOL, known_in=SINCE_MLIR22)
    function = OptionalAttr(SYMBOL, known_in=SINCE_MLIR22)
    body = Body(may_branch=True)

    syntax = f"""
        (custom<AsyncDependencies>($async_token, $async_dependencies)^)? @mlir24 {_STREAM}
        custom<LaunchBody>($module, $function, $cooperative, $workgroup_attributions) attr-dict
    """
    traits = (RECURSIVE_EFFECTS,)
    promises = {CONVERT, FACTS, BOUNDS, EXECUTE}

    @property
    def leading_argument_count(self) -> int:
        return 18 if self.cluster_size_x else 12

    def adopt_generic(self) -> None:
        if len(self.segments) == len(self.schema.operands):
            self.eras = Era.MLIR24
        else:
            self.segments += (0,)

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        super().adapt_generic(era, form)
        if era is not Era.MLIR24:
            form.inherent[SEGMENTS] = DenseArrayAttr(self.segments[:-1], I32)

    def verify(self) -> None:
        super().verify()
        self.verify_attributions()
        given = (self.grid_size_x, *self.body.entry.arguments[: self.leading_argument_count])
        if any(value.type is not INDEX for value in given):
            raise self.error("expected ids and sizes of type index")

    def verify_regions(self) -> None:
        for last in (block.terminator for block in self.body.blocks):
            if not (last.successors or isinstance(last, TerminatorOp | UnknownOp)):
                raise last.error("expected 'gpu.terminator' or a terminator with successors")


class LaunchFuncOp(Launch, name="gpu.launch_func"):
    """Runs a kernel function of a `gpu.module`."""

    kernel_operands = Operands()
    async_object = OptionalOperand()
    kernel = Attr(SYMBOL_PATH)

    syntax = f"""
        custom<AsyncDependencies>($async_token, $async_dependencies)
        (`<` $async_object^ `:` type($async_object) `>`)? $kernel
        (`clusters` `in` ` ` `(` $cluster_size_x^ `,` $cluster_size_y `,` $cluster_size_z `)`)?
        `blocks` `in` ` ` `(` $grid_size_x `,` $grid_size_y `,` $grid_size_z `)`
        `threads` `in` ` ` `(` $block_size_x `,` $block_size_y `,` $block_size_z `)`
        custom<LaunchSizeType>() {_SHARED_MEMORY} {_COOPERATIVE} custom<KernelArguments>() attr-dict
    """
    promises = {EXECUTE}

    def verify(self) -> None:
        super().verify()
        if self.grid_size_x.type not in (INDEX, I32, I64):
            raise self.error("sizes must be index, or 32-bit or 64-bit signless integers")
        module = next((op for op in self.ancestors() if op.name == "builtin.module"), None)
        if not module or module.attributes.get("gpu.container_module") is not UNIT:
            raise self.error(
                "expected the closest surrounding module to have the "
                "'gpu.container_module' attribute"
            )

    def verify_symbols(self) -> None:
        home, *_ = path = self.kernel.path
        container = lookup_symbol(self, home)
        if container is None:
            raise self.error(f"kernel container '{home}' is undefined")
        if isinstance(container, UnknownOp):
            return
        if container.name != "gpu.module":
            raise self.error(f"kernel module '{home}' is undefined")
        kernel = lookup_symbol(self, *path)
        if kernel is None:
            raise self.error(f"kernel function '{self.kernel}' is undefined")
        if isinstance(kernel, UnknownOp):
            return
        if not isinstance(kernel, FunctionLike):
            raise self.error(f"referenced kernel '{self.kernel}' is not a function")
        if "gpu.kernel" not in kernel.attributes:
            raise self.error("kernel function is missing the 'gpu.kernel' attribute")
        if kernel.name == "gpu.func":
            self._verify_arguments(kernel.function_type.inputs)

    def _verify_arguments(self, wanted: Sequence[Type]) -> None:
        given = self.kernel_operands
        if len(given) != len(wanted):
            raise self.error(f"got {len(given)} kernel operands but expected {len(wanted)}")
        for number, value in enumerate(given):
            if value.type is not wanted[number]:
                raise self.error(f"type of function argument {number} does not match")
