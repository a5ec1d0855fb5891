"""The IC3 engine: one search for each target, taking turns, and sharing what they have proved.

Each has frames of its own, since a hard target's lemmas would keep an easy one's frames from converging. The
search for local invariants (`engines/local/`) takes turns with them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from time import monotonic

from verifier.core.model import Compiled
from verifier.core.properties import GoalKind
from verifier.core.regions import Region, inside
from verifier.core.results import Result, Verdict
from verifier.engines.ic3.encoding import Cube, Encoding
from verifier.engines.ic3.invariant import CHECKED_BY, Recheck, minimised
from verifier.engines.ic3.queries import InitialStates, Problem
from verifier.engines.ic3.search import Search
from verifier.engines.ic3.stating import stated_invariant
from verifier.engines.ic3.tuning import Ic3Tuning
from verifier.engines.ic3.turns import LocalTurns, Task
from verifier.engines.job import Job
from verifier.engines.prover import Proof, Prover, Proving, Reached, Target
from verifier.passes.slicing import Slice
from verifier.proof.agreement import invariant_of

ENGINE = "ic3"


def run(job: Job) -> None:
    _Proving(job, ENGINE, Ic3Prover).run()


class _Proving(Proving["Ic3Prover"]):
    def _report(self, result: Result) -> None:
        if result.verdict is Verdict.HOLDS and self.prover.is_unworded:
            result = replace(result, invariant="")
        is_alone = self._job.shared is None  # in a race, the verdict does not wait for its invariant
        if result.verdict is Verdict.HOLDS and is_alone and not result.invariant and self.compiled.reductions:
            result = replace(result, invariant=stated_invariant(self._job, result.name, ENGINE, _WordedProver))
        super()._report(result)


class Ic3Prover(Prover):
    def __init__(self, compiled: Compiled, job: Job) -> None:
        self._compiled, self._system, self._job = compiled, compiled.system, job
        self._tuning, self._statistics = job.budget.tuning(Ic3Tuning), job.budget.statistics
        self.is_unworded = False  # some proof has a predicate

    @property
    def _may_use_predicates(self) -> bool:
        """Whether lemmas may compare and count. Front ends have no words for that, so a proof to print must not."""
        return self._job.shared is not None or bool(self._compiled.reductions)

    @cached_property
    def _recheck(self) -> Recheck:
        return Recheck(self._system, self._job.budget)

    def answers(
        self, targets: Sequence[Target], is_wanted: Callable[[Target], bool]
    ) -> Iterator[tuple[Target, Reached | Proof]]:
        job, terms, tuning = self._job, self._system.terms, self._tuning
        waiting = {target: terms.any(target.cases) for target in targets}
        if not any(map(is_wanted, targets)):
            return
        started = monotonic()
        sliced = Slice(self._system, waiting.values())
        encoding = Encoding(sliced.system, tuning)
        initial = InitialStates(encoding, job.budget)
        delay = tuning.local_delay + tuning.local_start * (monotonic() - started)
        searches: dict[Target, tuple[Search, Task[Reached | list[Cube]]]] = {}
        spent: defaultdict[Target, float] = defaultdict(float)
        local = LocalTurns(sliced.system, self._may_use_predicates, job.budget)
        unreachable: list[Cube] = []
        while waiting := {target: bad for target, bad in waiting.items() if is_wanted(target)}:
            searches = {target: search for target, search in searches.items() if target in waiting}
            target = min(waiting, key=spent.__getitem__)
            if waiting[target] is terms.false:
                del waiting[target]
                yield target, Proof("", inductive=terms.true)
                continue
            is_due = local.seconds < (sum(spent.values()) - delay) * tuning.local_share
            if is_due and local.hopeful(waiting):
                with self._statistics.phase("local invariants"):
                    found = local.take_turn(waiting, tuning.turn_seconds)
                if found and waiting.pop(found[0], None):
                    yield found[0], self._proof(*found)
                continue
            if target not in searches:
                search = Search(Problem(encoding, waiting[target], job.budget), initial, job.shortest)
                searches[target] = search, Task(search.work(initial_only=target.kind is GoalKind.INITIAL))
            search, task = searches[target]
            frames = search.frames
            frames.assume_unreachable(unreachable)
            outcome = task.take_turn(tuning.turn_seconds)
            spent[target] = task.seconds
            self._statistics.record("frames", frames.top)
            self._statistics.record("lemmas", lemmas := sum(map(len, frames.levels)))
            job.progress(f"frame {frames.top}, {lemmas:,} lemmas")
            if isinstance(outcome, Reached):
                del waiting[target]
                yield target, Reached(sliced.restore(outcome.run), outcome.inputs)
            elif outcome is not None:
                del waiting[target]
                unreachable = outcome or unreachable
                with self._statistics.phase("rechecking"):
                    if cubes := outcome:
                        cubes = minimised(search.problem, cubes, max(tuning.minimising_seconds, task.seconds / 4))
                yield target, self._proof(target, list(map(encoding.region, cubes)))

    def _proof(self, target: Target, regions: Sequence[Region]) -> Proof:
        self._job.progress("rechecking")
        terms = self._system.terms
        with self._statistics.phase("rechecking"):
            if target.kind is GoalKind.INITIAL:
                self._recheck.initially_excluded(target.cases)
                return Proof(CHECKED_BY, inductive=terms.true)
            lemmas = [self._system.wellformed, *(terms.not_(inside(terms, region)) for region in regions)]
            self._recheck.invariant(lemmas, target.cases)
        self.is_unworded |= any(term.args for region in regions for term in region)
        inductive, words = terms.all(lemmas), [] if self.is_unworded else self._compiled.excluding(regions)
        return Proof(CHECKED_BY, words, inductive, contains=invariant_of(inductive))


class _WordedProver(Ic3Prover):
    _may_use_predicates = False
