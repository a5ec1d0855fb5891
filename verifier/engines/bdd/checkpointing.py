"""Saves the reached states with their order and the widenings that led to their system, and restores them.

An operation on BDDs cannot be stopped, so a checkpoint is written as the set grows, and not when the search is ended.

Soundness: every target is tested on the whole of the restored set, and the final set is rechecked as an invariant.
A count also needs the set to have no unreachable state, which holds since the same widenings give the same system.
"""

from __future__ import annotations

from array import array
from contextlib import closing, suppress
from decimal import Decimal

from verifier.core.model import Compiled
from verifier.core.system import System
from verifier.engines.bdd.search import ENGINE, Search
from verifier.engines.bdd.space import Space
from verifier.engines.checkpoints.file import OTHER_CODE, Json, Reader, Refused, Section
from verifier.engines.checkpoints.identity import digest_of
from verifier.engines.checkpoints.keeper import Keeper
from verifier.engines.job import Job, widened
from verifier.proof.grounds import run_from
from verifier.solvers.bdd import Bdd


def widen_as_saved(job: Job) -> None:
    """Gives the job the system of its checkpoint, if it has one."""
    if saved := Keeper(job, ENGINE).saved():
        with closing(saved), suppress(LookupError):  # a system that differs is refused later
            job.shared = compiled = job.compiled()
            for text in saved.facts["widenings"]:
                job.shared = compiled = widened(compiled, run_from(text, compiled.system), job.budget)


def _outline(system: System) -> str:
    return digest_of([[(each.name, each.lo, each.hi) for each in system.variables], len(system.commands)])


def _levels(system: System, space: Space) -> list[int]:
    """A saved node names its level by a place in this list."""
    return [level for variable in system.variables for level in space.levels(variable)]


class Checkpointing:
    def __init__(self, compiled: Compiled, job: Job, search: Search) -> None:
        """Lets the search go on from the saved states, if they are of this system."""
        assert compiled.history
        self._system, self._widenings, self._search = compiled.system, list(compiled.history.widenings), search
        self._keeper, self._written = Keeper(job, ENGINE), search.reached
        if saved := self._keeper.saved():
            try:
                with closing(saved), job.budget.statistics.phase("resuming"):
                    if saved.facts["widenings"] == self._widenings:  # or else the ranges have been widened since
                        self._resume(saved)
            except Refused as problem:
                self._keeper.refuse(problem)

    def keep_up(self) -> None:
        keeper, reached = self._keeper, self._search.reached
        if keeper.is_due(keeper.tuning.least_seconds) and reached is not self._written:
            keeper.write(self._contents)
            self._written = reached

    def _contents(self) -> tuple[Json, list[Section]]:
        attempt, places = self._search.attempt, {each: place for place, each in enumerate(self._system.variables)}
        levels = {level: place for place, level in enumerate(_levels(self._system, attempt.space))}
        (root,), nodes = attempt.space.manager.nodes_of([self._search.reached], levels)
        facts = {
            "widenings": self._widenings,
            "outline": _outline(self._system),
            "order": [places[each] for each in attempt.order],
            "cache": attempt.cache_bits,
            "root": root,
        }
        return facts, [memoryview(nodes).cast("B")]

    def _resume(self, saved: Reader) -> None:
        facts, nodes, system = saved.facts, array("q", bytes(saved.sizes[0])), self._system
        if facts["outline"] != _outline(system):
            raise Refused(OTHER_CODE)
        saved.read_into(memoryview(nodes).cast("B"))

        def reached_in(space: Space) -> Bdd:
            bits = list(map(space.manager.var, _levels(system, space)))
            built = [space.manager.false, space.manager.true]

            def named(number: int) -> Bdd:
                return built[number] if number > 0 else ~built[-number]

            for place, high, low in zip(nodes[5::4], nodes[6::4], nodes[7::4], strict=True):
                built.append(bits[place].ite(named(high), named(low)))
            return named(facts["root"])

        self._search.resume([system.variables[place] for place in facts["order"]], facts["cache"], reached_in)
        self._written = self._search.reached
        self._keeper.note_resumed(f"{Decimal(self._search.attempt.count(self._written)):.3g}")
