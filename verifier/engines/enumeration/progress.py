"""What a search tells the user and the portfolio while it runs."""

from __future__ import annotations

from collections import deque
from itertools import pairwise
from math import inf
from time import monotonic
from typing import Any

from verifier.engines.enumeration.program import Program
from verifier.engines.enumeration.states import States

_RATE_SECONDS, _RATE_SHARE = 1.0, 0.2  # rates are of the last second, or of this last part of a shorter search
_LOOKS = 4  # a variable seems endless if it has grown from each of this many samples to the next
_NEWEST = 24  # states, in which the variables are measured


def _largest(value: Any) -> int:
    """The greatest integer in a value, or the size of its largest collection. The value has ITF's form."""
    if isinstance(value, dict):
        return abs(int(value["#bigint"])) if "#bigint" in value else max(map(_largest, value.values()), default=0)
    if isinstance(value, list):
        return max([len(value), *map(_largest, value)])
    return abs(value) if type(value) is int else 0


class Reporter:
    def __init__(self, program: Program, states: States) -> None:
        self._program, self._states, self._started = program, states, monotonic()
        expanded = states.total("expanded")  # by an earlier run, if this one has resumed
        # When, and how many states were stored and expanded.
        self._recent = deque([(self._started, expanded and states.total("stored"), expanded)])
        self._samples: deque[list[bytes]] = deque(maxlen=_LOOKS)  # of the queue, each time that the states doubled
        self._is_sample_new = False
        self.growing_seconds = 0.0  # for which the queue has grown, after the first second
        self._next_look, self._sampled_depth, self._has_hinted = 64, -1, False

    def report(self) -> None:
        job, states, now = self._program.job, self._states, monotonic()
        stored, expanded = states.total("stored"), states.total("expanded")
        elapsed = now - self._recent[-1][0]
        self._recent.append((now, stored, expanded))
        window = min(_RATE_SECONDS, _RATE_SHARE * (now - self._started))
        while len(self._recent) > 2 and now - self._recent[1][0] > window:
            self._recent.popleft()
        then, stored_then, expanded_then = self._recent[0]
        job.budget.statistics.record("states", stored)
        orbit = self._program.reduction.orbit if self._program.reduction else 0
        job.budget.statistics.record("permutations", self._program.rules.permutations or orbit)
        job.budget.statistics.record("depth", states.store.depth)
        job.progress(
            f"{stored:,} states, {(stored - stored_then) / (now - then):,.0f} a second, depth {states.store.depth:,}, "
            f"{stored - expanded:,} queued, {self._program.runtime.bytes_used / 1e6:,.0f} MB"
        )
        if expanded > expanded_then:
            # The queue drains as a geometric series, if each state adds less than one to it.
            drain = 1 - (stored - stored_then) / (expanded - expanded_then)
            job.promise((stored - expanded) / drain * (now - then) / (expanded - expanded_then) if drain > 0 else inf)
        if stored >= self._next_look and states.store.depth > self._sampled_depth and not self._has_hinted:
            self._next_look, self._sampled_depth = 2 * stored, states.store.depth
            self._samples.append(self._queued())
            self._is_sample_new = len(self._samples) == _LOOKS
        is_draining = stored - expanded < stored_then - expanded_then
        if not is_draining and now - self._started > _RATE_SECONDS:
            self.growing_seconds += elapsed
        if self._is_sample_new and not is_draining and now - self._started >= self._program.tuning.hint_after:
            self._is_sample_new = False
            self._hint([self._sizes(rows) for rows in self._samples])

    def _queued(self) -> list[bytes]:
        states, first, count = self._states, self._states.store.cursor, self._states.store.count
        numbers = range(count - 1, first - 1, -max(1, (count - first) // _NEWEST))
        return [states.row(number) for number in numbers if states.mark(number)]

    def _sizes(self, rows: list[bytes]) -> dict[str, int]:
        program, sizes = self._program, dict[str, int]()
        for row in rows:
            for name, shown in program.machine.show(program.native.decoded(row)).items():
                sizes[name] = max(sizes.get(name, 0), _largest(shown.json))
        return sizes

    def _hint(self, latest: list[dict[str, int]]) -> None:
        growing = [
            name for name in latest[0] if all(a[name] < b.get(name, 0) for a, b in pairwise(latest) if name in a)
        ]
        if growing:
            self._has_hinted, name = True, max(growing, key=lambda each: latest[-1].get(each, 0))
            self._program.job.note(
                f"the states may be endless: `{name}` keeps growing, and has reached a value or size of "
                f"{latest[-1].get(name, 0):,}; a bound on it would let the search finish",
                is_urgent=True,
            )
