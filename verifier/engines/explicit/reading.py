"""How an automaton follows a run, of which it may see only the visible states.

The automaton stands still in a state that it does not read, and there it puts off every `until`.

As a run leaves a visible state it may vanish, and then it has no steps from visible states. From there on it misses
no fairness. Unless the automaton reads invisible states, it must accept that last position repeated for ever.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from verifier.core.components import leading_to_cycles
from verifier.engines.explicit.automaton import Automaton, GivenAutomaton
from verifier.engines.explicit.labels import UNDEFINED

EVERYTHING = -1

Place = tuple[int, bool]  # a state of the automaton, and whether the run has vanished


class Reading:
    def __init__(self, automaton: Automaton | GivenAutomaton, sees_invisible: bool, has_fairness: bool) -> None:
        self._automaton, self._sees_invisible, self._has_fairness = automaton, sees_invisible, has_fairness
        self.initial: Place = (automaton.initial, False)
        self.width = automaton.width  # of a mask of `until`s
        self.steps = cache(lambda *arguments: list(self._steps(*arguments)))

    def is_done(self, place: Place, label: int, is_visible: bool) -> bool:
        """Whether the automaton accepts a run that ends in a state with this label, whatever would follow."""
        is_read = (is_visible or self._sees_invisible) and label != UNDEFINED
        return is_read and not place[1] and self._automaton.is_done(place[0], label)

    def _steps(self, place: Place, label: int, is_visible: bool, stays_visible: bool) -> Iterator[tuple[Place, int]]:
        """Yields where an edge with this label may lead, with the mask of what that puts off."""
        (owed, vanished), automaton = place, self._automaton
        if vanished and is_visible:
            return
        if not (is_visible or self._sees_invisible):
            yield place, 0 if vanished else EVERYTHING
        elif label != UNDEFINED:
            may_vanish = is_visible and not stays_visible
            for owed_next, put_off in automaton.choices(owed, label):
                yield (owed_next, vanished), put_off
                if may_vanish and self._sees_invisible and self._has_fairness:
                    yield (owed_next, True), EVERYTHING
            if may_vanish and not self._sees_invisible and self._accepts_forever(owed, label):
                yield (automaton.initial, True), EVERYTHING

    def _accepts_forever(self, owed: int, label: int) -> bool:
        return owed in leading_to_cycles([owed], lambda state: self._automaton.choices(state, label))
