"""Choosing among candidate lemmas, whatever they are and whichever solver judges them. No verdict rests on this."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from time import monotonic
from typing import TypeVar

_Lemma = TypeVar("_Lemma")


def houdini(candidates: Iterable[_Lemma], failing: Callable[[Sequence[_Lemma]], Collection[_Lemma]]) -> list[_Lemma]:
    """The candidates that are inductive together (Flanagan and Leino, FME 2001).

    `failing` gives some of the lemmas that do not follow from the given ones, if there are any.
    """
    kept = list(candidates)
    while dropped := failing(kept):
        kept = [lemma for lemma in kept if lemma not in dropped]
    return kept


def needed_lemmas(count: int, core: Callable[[int, set[int]], set[int] | None], seconds: float) -> list[int] | None:
    """The lemmas that a proof needs (Ivrii, Gurfinkel and Belov, Small Inductive Safe Invariants, FMCAD 2014).

    Lemmas are numbered from 1, and the goal is 0. `core(n, allowed)` gives the allowed lemmas that prove n, or None.
    The search follows the cores from the goal, and then tries for `seconds` to do without each lemma, from the last.
    """
    reasons: dict[int, set[int]] = {}

    def needed_among(allowed: set[int]) -> set[int] | None:
        needed, waiting = set[int](), [0]
        while waiting:
            goal = waiting.pop()
            if goal not in reasons or not reasons[goal] <= allowed:
                if (reason := core(goal, allowed)) is None:
                    return None
                reasons[goal] = reason
            waiting += reasons[goal] - needed
            needed |= reasons[goal]
        return needed

    kept = needed_among(set(range(1, count + 1)))
    if kept is None:
        return None
    until = monotonic() + seconds
    for lemma in sorted(kept, reverse=True):
        if lemma in kept and monotonic() < until and (fewer := needed_among(kept - {lemma})) is not None:
            kept = fewer
    return sorted(kept)
