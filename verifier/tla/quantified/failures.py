"""The record of where evaluation is undefined."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple

from verifier.logic.terms import FALSE, Term, and_, or_


class Checks(Enum):
    """Which failures are recorded."""

    ALL = "all"
    NO_KINDS = "no kinds"  # values of different kinds are just unequal
    CERTAIN = "certain"  # for a hypothesis, which is proved defined elsewhere
    NONE = "none"


class Failure(NamedTuple):
    possible: Term = FALSE  # true wherever evaluation is undefined, and perhaps elsewhere
    # Part of that, which does not depend on how the state is represented: an infinite set is counted, or nothing fits a
    # CHOOSE. So it is false in every state for which `possible` has been proved false.
    certain: Term = FALSE

    def changed(self, change: Callable[[Term], Term]) -> Failure:
        return Failure(*(FALSE if each is FALSE else change(each) for each in self))

    def when(self, guard: Term) -> Failure:
        return self.changed(lambda each: and_(guard, each))


NO_FAILURE = Failure()


def any_of(failures: Iterable[Failure]) -> Failure:
    listed = list(failures)
    return Failure(or_(*(each.possible for each in listed)), or_(*(each.certain for each in listed)))
