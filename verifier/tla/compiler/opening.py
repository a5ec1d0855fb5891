"""Chooses the integers that a bounded search leaves unbounded. It is tuning: any choice gives the same verdicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import field, replace
from math import inf

from verifier.core.records import dataclass
from verifier.core.results import Name
from verifier.tla.compiler.encoding import Shapes
from verifier.tla.compiler.inference import UNBOUNDED_BEYOND, grown_ranges
from verifier.tla.compiler.shapes import Shape
from verifier.tla.syntax import Variable

MOST_OUTGROWN = 3


@dataclass(frozen=True)
class Opening:
    properties: Sequence[Name]  # which must still compile
    outgrown: Counter[Variable] = field(default_factory=Counter)
    previous: Shapes | None = None

    def after(self, shapes: Shapes, old: Shapes) -> Opening:
        """Counts a widening, unless sets grew too: those have to be widened whatever the integers are."""
        if _set_members(shapes) > _set_members(old):
            return replace(self, previous=None)
        grown = Counter(variable for variable in shapes if any(grown_ranges(shapes[variable], old[variable])))
        return Opening(self.properties, self.outgrown + grown, old)

    def opened(self, shapes: Shapes) -> Shapes:
        """The shapes without the bounds that keep being passed, or are so large that bits are slower than integers."""
        opened = {variable: shape.copy() for variable, shape in shapes.items()}
        for variable, shape in opened.items():
            ends = [(part, *_far_ends(part)) for part in shape.parts()]
            if self.previous and self.outgrown[variable] >= MOST_OUTGROWN:
                ends += grown_ranges(shape, self.previous[variable])
            for part, down, up in ends:
                if part.integers and (down or up):
                    part.add_integers(-inf if down else part.integers[0], inf if up else part.integers[1])
        return opened


def _far_ends(shape: Shape) -> tuple[bool, bool]:
    lo, hi = shape.integers or (0, 0)
    far = UNBOUNDED_BEYOND**2 if shape.scattered else UNBOUNDED_BEYOND  # a few constants take few bits to store
    return lo < -far, hi > far


def _set_members(shapes: Shapes) -> int:
    return sum(len(part.members or ()) for shape in shapes.values() for part in shape.parts())
