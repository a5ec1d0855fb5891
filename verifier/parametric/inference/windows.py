"""The sizes of the structures in which counterexamples to induction are looked for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from verifier.parametric.inference.formulas import NATURALS, Sort
from verifier.parametric.inference.samples import Sampled
from verifier.parametric.inference.sorts import Sorts

MOST_NAMED, LOWEST = 12, -2  # numbers beyond the window; its lower end


class Size(NamedTuple):
    members: int  # of each sort
    numbers: tuple[int, ...]  # a window, and the numbers that the model names


def sizes_for(in_use: Sequence[Sort], sorts: Sorts, samples: Sequence[Sampled]) -> list[Size]:
    """The smallest first. Each leaves room for the least sizes that the ASSUMEs seem to allow."""
    constants, seen = sorts.constants, {number for each in samples for number in each.facts.numbers}
    lines = [sorts.numbers(each) for each in in_use if each in sorts.intervals]
    named = seen & constants.literals
    named.update(number for line in lines if all(each == line[0] for each in line) for number in line[0])
    named.update(each - less for each in seen & constants.fixed_numbers for less in (0, 1))
    lowest = max(min([-1, *seen]), LOWEST)
    extra = max([0, *(min(constants.numbers[each]) - 2 for each in constants.sizes)])
    steps = [(2, 2), *[(3, 2)] * (NATURALS in in_use and not lines), (3, 3), (4, 4)]
    beyond = sorted(named, key=abs)[:MOST_NAMED]
    return [Size(members, tuple(sorted({*range(lowest, most + extra + 1), *beyond}))) for members, most in steps]
