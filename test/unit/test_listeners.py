"""Listeners and snapshots of the interpreter."""

import numpy as np
import pytest

from dimopt.interp import Instance, Listener, Trap, ValueListener
from dimopt.ir import Source
from dimopt.syntax import read_module

COUNTER = """
memref.global @total : memref<i32> = dense<5>
func.func @main(%skip: i1, %x: i32) -> i32 {
  %total = memref.get_global @total : memref<i32>
  cf.cond_br %skip, ^end, ^add
^add:
  %old = memref.load %total[] : memref<i32>
  %new = arith.addi %old, %x : i32
  memref.store %new, %total[] : memref<i32>
  cf.br ^end
^end:
  %now = memref.load %total[] : memref<i32>
  return %now : i32
}
"""


class Log(Listener):
    def __init__(self):
        self.events = []

    def after_op(self, op, frame):
        self.events.append(op.name)

    def on_block(self, block, frame):
        self.events.append(block.parent.blocks.index(block))

    def on_branch(self, terminator, successor, frame):
        self.events.append(terminator.name)


def counter(**options):
    return Instance(read_module(Source("test", COUNTER)), **options)


def test_a_listener_sees_blocks_ops_and_branches_in_order():
    counter(listeners=[log := Log()]).call("main", [True, 1])
    assert log.events == [0, "memref.get_global", "cf.cond_br", 2, "memref.load"]


def test_listeners_stack_and_leave_with_their_block():
    instance, seen = counter(listeners=[log := Log()]), {}
    with instance.listening(ValueListener(seen.__setitem__)):
        instance.call("main", [False, 2])
    instance.call("main", [False, 10])
    assert [int(each.data) for value, each in seen.items() if str(value.type) == "i32"] == [
        2,
        5,
        7,
        7,
    ]
    assert log.events.count("arith.addi") == 2


def test_an_error_from_a_listener_is_located_at_the_op():
    class NoStores(Listener):
        def before_op(self, op, frame):
            if op.name == "memref.store":
                raise Trap("must not store")

    with pytest.raises(Trap, match=r"test:9:3.*must not store"):
        counter(listeners=[NoStores()]).call("main", [False, 2])


def test_a_snapshot_can_be_restored_again_and_again():
    instance = counter()
    fresh = instance.snapshot()
    instance.call("main", [False, 2])
    seven = instance.snapshot()
    for snapshot, total in [(seven, 8), (seven, 8), (fresh, 6)]:
        instance.restore(snapshot)
        assert instance.call("main", [False, 1])[0].data == total
    declaration = instance.module.regions[0].entry.ops[0]
    assert np.array_equal(instance.read_global(declaration).data, 6)
