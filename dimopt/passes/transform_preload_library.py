"""The `transform-preload-library` pass."""

from __future__ import annotations

from pathlib import Path

from dimopt.dialects.transform.ops import NamedSequenceOp
from dimopt.ir import DimoptError, Operation, Source, verify
from dimopt.ir.symbols import is_private
from dimopt.passes.base import Context, ModulePass, Option, words
from dimopt.syntax import read_module

Library = dict[str, NamedSequenceOp]


def library_of(context: Context) -> Library:
    """The named sequences that were preloaded."""
    library: Library = context.shared.setdefault("transform library", {})
    return library


class TransformPreloadLibrary(ModulePass):
    """Reads named sequences from other files, for a later `transform-interpreter`.

    A preloaded sequence can be the entry point, or can define a sequence that the input only
    declares. The input itself is not changed.
    """

    transform_library_paths = Option[tuple[str, ...]](
        words, (), "The files to read, or folders of .mlir files."
    )

    def run_on(self, op: Operation, context: Context) -> None:
        library = library_of(context)
        for path in map(Path, self.transform_library_paths):
            for file in sorted(path.glob("*.mlir")) if path.is_dir() else [path]:
                sequences = _definitions_in(file, op)
                for sequence in sequences:
                    _add(library, sequence)
                names = [sequence.sym_name for sequence in sequences]
                message = f"preloaded {', '.join(names) or 'nothing'} from {file}"
                context.explain(op.location, message, sequences=names)


def _definitions_in(file: Path, blamed: Operation) -> list[NamedSequenceOp]:
    try:
        text = file.read_text("utf-8", "surrogateescape")
    except OSError as problem:
        message = f"cannot read the transform library '{file}': {problem.strerror}"
        raise DimoptError(blamed.location, message) from None
    module = read_module(Source(str(file), text))
    verify(module)
    return [sequence for sequence in module.find(NamedSequenceOp) if not sequence.is_declaration]


def _add(library: Library, sequence: NamedSequenceOp) -> None:
    """A private sequence gives way to another of its name; its own file still finds it."""
    earlier = library.setdefault(sequence.sym_name, sequence)
    if is_private(earlier):
        library[sequence.sym_name] = sequence
    elif not is_private(sequence) and str(earlier.location) != str(sequence.location):
        error = DimoptError(sequence.location, f"doubly defined symbol @{sequence.sym_name}")
        raise error.with_note(earlier.location, "previously defined here")
