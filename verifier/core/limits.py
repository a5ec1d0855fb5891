"""The resources that work may use, and what is raised when they run out."""

from __future__ import annotations

import errno
import os
from collections.abc import Sequence
from dataclasses import field, replace
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from verifier.core.container import container
from verifier.core.errors import LocatedError
from verifier.core.quantities import gigabytes_in, seconds_in
from verifier.core.records import dataclass
from verifier.core.statistics import Statistics
from verifier.kernel.address_space import space_limit

OUT_OF_TIME = "the time limit was reached"
OUT_OF_MEMORY = "the memory limit was reached"
DEFAULT_MEMORY_SHARE = 0.75  # of the machine's physical memory, or of a container's
USABLE_SPACE_SHARE = 2 / 3  # of a limited address space; stacks and libraries reserve the rest
# What the loader, Python's threads, Z3 and C++ say when they are refused address space.
_REFUSALS = ("failed to map segment", "cannot map zero-fill", "can't start new thread", "out of memory", "bad_alloc")

_Tuning = TypeVar("_Tuning")


class Undecided(Exception):
    """No answer was found. The message says why."""


class Exhausted(Undecided):
    """The budget is spent, so no other question will be answered either."""


def default_memory_gb() -> float:
    return imposed_memory_gb() or _physical_bytes() * DEFAULT_MEMORY_SHARE / 2**30


def imposed_memory_gb() -> float | None:
    """The memory to use, if a container or `ulimit` allows less than the machine has."""
    most = min(container().memory_bytes, (space_limit() or inf) * USABLE_SPACE_SHARE)
    return most * DEFAULT_MEMORY_SHARE / 2**30 if most < _physical_bytes() else None


def _physical_bytes() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def is_lack_of_memory(problem: BaseException) -> bool:
    if isinstance(problem, MemoryError) or (isinstance(problem, OSError) and problem.errno == errno.ENOMEM):
        return True
    if space_limit() is None or isinstance(problem, LocatedError | Undecided):
        return False
    cause = problem.__cause__ or problem.__context__  # libraries wrap the loader's error in their own
    return any(words in str(problem) for words in _REFUSALS) or bool(cause and is_lack_of_memory(cause))


def tuning_in(tunings: Sequence[object], kind: type[_Tuning]) -> _Tuning:
    """The tuning of type `kind`, or else the default one. A tuning changes how soon a verdict comes, never which."""
    return next((each for each in tunings if isinstance(each, kind)), None) or kind()


@dataclass(frozen=True)
class Limits:
    """What a caller allows for a whole check."""

    timeout: float | None = None  # seconds; by default there is no limit
    memory_gb: float | None = None  # of all its processes together; by default, most of what it may have
    jobs: int | None = None  # the most processes to run at a time; by default, one for each core
    statistics: Statistics | None = None  # receives the time and the counts of each phase and engine
    tunings: Sequence[object] = ()  # each replaces the defaults of one engine, as a `BddTuning` does

    if TYPE_CHECKING:  # the arguments take more than the fields hold

        def __init__(
            self,
            timeout: float | str | None = None,
            memory_gb: float | str | None = None,
            jobs: int | None = None,
            statistics: Statistics | None = None,
            tunings: Sequence[object] = (),
        ) -> None: ...

    def __post_init__(self) -> None:
        """Reads a limit that is given as on the command line, such as "10m" or "4G"."""
        for name, read in (("timeout", seconds_in), ("memory_gb", gigabytes_in)):
            if isinstance(text := getattr(self, name), str):
                object.__setattr__(self, name, read(text, name))

    def budget(self) -> Budget:
        deadline = monotonic() + (inf if self.timeout is None else self.timeout)
        return Budget(deadline, self.memory_gb, self.statistics or Statistics(), self.tunings)


NO_LIMITS = Limits()


@dataclass(frozen=True)
class Budget:
    """What one piece of work may spend, how it is tuned to spend that, and the record of what it has spent."""

    deadline: float = inf  # on the monotonic clock
    memory_gb: float | None = None
    statistics: Statistics = field(default_factory=Statistics)
    tunings: Sequence[object] = ()

    def at_most(self, seconds: float) -> Budget:
        return replace(self, deadline=min(self.deadline, monotonic() + seconds))

    def of_worker(self, name: str) -> Budget:
        return replace(self, statistics=self.statistics.of_worker(name))

    def tuned(self, tuning: object) -> Budget:
        return replace(self, tunings=[tuning, *self.tunings])

    def tuning(self, kind: type[_Tuning]) -> _Tuning:
        return tuning_in(self.tunings, kind)

    @property
    def is_late(self) -> bool:
        return monotonic() >= self.deadline

    def seconds_left(self) -> float:
        """The seconds until the deadline. Raises Exhausted once the deadline has passed."""
        left = self.deadline - monotonic()
        if left <= 0:
            raise Exhausted(OUT_OF_TIME)
        return left


class Clock:
    """Shares one timeout between several runs of the engines."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._started = limits, monotonic()

    def tuning(self, kind: type[_Tuning]) -> _Tuning:
        return tuning_in(self._limits.tunings, kind)

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    @property
    def is_over(self) -> bool:
        return self._limits.timeout is not None and self.seconds >= self._limits.timeout

    def left(self, at_most: float | None = None) -> Limits:
        timeout = self._limits.timeout
        left = None if timeout is None else max(timeout - self.seconds, 1e-3)
        return replace(self._limits, timeout=min(filter(None, [left, at_most]), default=None))
