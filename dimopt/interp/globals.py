"""The storage of globals, and snapshots of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from dimopt.interp.buffers import Buffer
from dimopt.interp.tensors import Tensor

_UNSET = object()


class GlobalStorage:
    """What a global holds, and the pointer to it. Its first value is made when first read."""

    def __init__(self, initial: Callable[[], Any]) -> None:
        self._initial = initial
        self._value: Any = _UNSET

    @property
    def value(self) -> Any:
        if self._value is _UNSET:
            self._value = self._initial()
        return self._value

    @value.setter
    def value(self, value: Any) -> None:
        self._value = value

    @property
    def is_set(self) -> bool:
        return self._value is not _UNSET

    def reset(self) -> None:
        self._value = _UNSET


class Snapshot:
    """The values of globals at one moment. Tensors never change, so only buffers are copied."""

    def __init__(self, storages: Iterable[GlobalStorage]) -> None:
        self._saved: dict[GlobalStorage, tuple[Any, Tensor | None]] = {
            storage: (storage.value, storage.value.read() if _is_writable(storage.value) else None)
            for storage in storages
            if storage.is_set
        }

    def restore(self, storages: Iterable[GlobalStorage]) -> None:
        for storage in storages:
            if storage not in self._saved:
                storage.reset()
                continue
            storage.value, contents = self._saved[storage]
            if contents is not None:
                storage.value.allocation.is_freed = False
                storage.value.write((), contents)


def _is_writable(value: object) -> bool:
    return isinstance(value, Buffer) and not (
        value.allocation.is_constant or value.allocation.is_freed
    )
