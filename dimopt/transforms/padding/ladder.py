"""Chooses the static sizes that a function gets versions for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import lcm, prod
from typing import NamedTuple

from dimopt.analysis.shapes import Dim, Shapes, SizeRequest, find_dims, find_followers
from dimopt.analysis.shapes.solver import MAX_ELEMENTS
from dimopt.analysis.shapes.wording import format_values
from dimopt.transforms.padding.rounding import Bucket

Version = dict[str, Bucket]
"""The bucket of each dim that a version fixes."""


class _Group(NamedTuple):
    """Dims that are always in the same bucket, and the sizes that are wanted for them."""

    dims: list[Dim]
    sizes: Sequence[range]


class Ladder(NamedTuple):
    shapes: Shapes
    most: int
    """The largest number of versions."""
    align: int
    largest: int
    """Where it ends if no sizes are asked for."""

    def choose(self, request: SizeRequest) -> list[Version]:
        """The finest ladder that fits: 4, 2 or 1 buckets each time that a range doubles."""
        groups = self._requested(request) if request else self._default()
        if not groups or not self.most:
            return []
        for steps in (4, 2, 1):
            ladders = [self._buckets(group, steps) for group in groups]
            if prod(map(len, ladders)) <= self.most:
                break
        while prod(map(len, ladders)) > self.most:
            self._drop_smallest(ladders, groups)
        versions = [
            {
                dim.name: each
                for group, each in zip(groups, choice, strict=True)
                for dim in group.dims
            }
            for choice in product(*ladders)
        ]
        return [version for version in versions if self._can_run(version)]

    def _can_run(self, version: Version) -> bool:
        if any(bucket.high > MAX_ELEMENTS for bucket in version.values()):
            return False
        exact = {name: low for name, (low, high) in version.items() if low == high}
        for size, values, _ in self.shapes.constraints:
            number = size.substitute(exact).constant
            if number is not None and not values.contains(number):
                return False
        return all(d.values.clip(*version[d.name]) for d in self.shapes.dims if d.name in version)

    def _requested(self, request: SizeRequest) -> list[_Group]:
        shapes, groups = self.shapes, []
        followers = {name: to for name, to in find_followers(shapes).items() if name not in request}
        for dim in find_dims(shapes, request):
            for sizes in request[dim.name]:
                if dim.values.clip(sizes[0], sizes[-1]) is None:
                    raise shapes.function.error(
                        f"has no size {Bucket(sizes[0], sizes[-1])} for {dim.name}, "
                        f"which is {format_values(dim.values)}"
                    )
            if not dim.is_fixed:
                following = [each for each in shapes.dims if followers.get(each.name) is dim]
                groups.append(_Group([dim, *following], request[dim.name]))
        return groups

    def _default(self) -> list[_Group]:
        """A batch of one, and all other dims about equal, as they are in self-attention."""
        free = [dim for dim in self.shapes.dims if not dim.is_fixed]
        groups: list[_Group] = []
        leads = bool(free) and free[0].axis == 0 and free[0].values.contains(1)
        if leads and any(dim.argument == free[0].argument for dim in free[1:]):
            groups.append(_Group([free.pop(0)], [range(1, 2)]))
        if free:
            high = min(self.largest, *(dim.max or self.largest for dim in free))
            groups.append(_Group(free, [range(1, high + 1)]))
        return groups

    def _buckets(self, group: _Group, steps: int) -> list[Bucket]:
        values, buckets = group.dims[0].values, set()
        for sizes in group.sizes:
            if sizes[0] == sizes[-1]:
                buckets.add(Bucket(sizes[0], sizes[0]))
            # A size of 0 is never padded: a tail would then have no real element beside it.
            elif allowed := values.clip(max(sizes[0], 1), sizes[-1]):
                low = allowed.low
                for high in self._rungs(low, allowed.high, steps, group.dims[0].divisor):
                    # What would grow by more than half is quicker in the general version.
                    if inside := values.clip(max(low, -(-2 * high // 3)), high):
                        buckets.add(Bucket(inside.low, high))
                    low = high + 1
        return sorted(buckets, key=lambda bucket: (bucket.high, -bucket.low))

    def _rungs(self, low: int, high: int, steps: int, divisor: int) -> Iterator[int]:
        """Round sizes, up to one that holds `high`. A short dim, like a batch, is not aligned."""
        unit = lcm(self.align, divisor) if high >= 4 * self.align else divisor
        size, last = 0, -(-high // unit) * unit
        while size < last:
            power_of_two = 1 << (size // unit).bit_length() >> 1
            size += max(1, power_of_two // steps) * unit
            if size >= low:
                yield min(size, last)

    def _drop_smallest(self, ladders: list[list[Bucket]], groups: Sequence[_Group]) -> None:
        """Thins the longest ladder from below, where calls are short. Listed sizes stay."""
        spare = [
            (ladder, bucket)
            for ladder, group in zip(ladders, groups, strict=True)
            for bucket in ladder[:-1]
            if range(bucket.high, bucket.high + 1) not in group.sizes
        ]
        if not spare:
            count = prod(map(len, ladders))
            raise self.shapes.function.error(
                f"would need {count} versions for these sizes, but max-versions is {self.most}"
            )
        ladder, bucket = max(spare, key=lambda each: len(each[0]))
        ladder.remove(bucket)
