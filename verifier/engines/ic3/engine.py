"""The IC3 engine: one search for each target, taking turns, and sharing what they have proved.

Each has frames of its own, since a hard target's lemmas would keep an easy one's frames from converging.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from time import monotonic

from verifier.core.model import Compiled
from verifier.core.properties import GoalKind
from verifier.core.records import dataclass
from verifier.core.regions import inside
from verifier.core.results import Result, Verdict
from verifier.engines.ic3.encoding import Cube, Encoding
from verifier.engines.ic3.invariant import CHECKED_BY, Recheck, minimised
from verifier.engines.ic3.queries import InitialStates, Problem
from verifier.engines.ic3.search import Search
from verifier.engines.ic3.stating import stated_invariant
from verifier.engines.ic3.tuning import Ic3Tuning
from verifier.engines.job import Job
from verifier.engines.prover import Proof, Prover, Proving, Reached, Target
from verifier.passes.slicing import Slice
from verifier.proof.agreement import invariant_of

ENGINE = "ic3"


def run(job: Job) -> None:
    _Proving(job, ENGINE, Ic3Prover).run()


class _Proving(Proving["Ic3Prover"]):
    def _report(self, result: Result) -> None:
        is_alone = self._job.shared is None  # in a race, the verdict does not wait for its invariant
        if result.verdict is Verdict.HOLDS and is_alone and not result.invariant and self.compiled.reductions:
            result = replace(result, invariant=stated_invariant(self._job, result.name, ENGINE, Ic3Prover))
        super()._report(result)


@dataclass
class _Task:
    search: Search
    work: Generator[None, None, Reached | list[Cube]]
    seconds: float = 0.0

    def take_turn(self, seconds: float) -> Reached | list[Cube] | None:
        started = monotonic()
        try:
            while monotonic() < started + seconds:
                next(self.work)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
        finally:
            self.seconds += monotonic() - started
        return None


class Ic3Prover(Prover):
    def __init__(self, compiled: Compiled, job: Job) -> None:
        self._compiled, self._system, self._job = compiled, compiled.system, job
        self._tuning, self._statistics = job.budget.tuning(Ic3Tuning), job.budget.statistics

    @cached_property
    def _recheck(self) -> Recheck:
        return Recheck(self._system, self._job.budget)

    def answers(
        self, targets: Sequence[Target], is_wanted: Callable[[Target], bool]
    ) -> Iterator[tuple[Target, Reached | Proof]]:
        job, terms = self._job, self._system.terms
        waiting = {target: terms.any(target.cases) for target in targets}
        if not any(map(is_wanted, targets)):
            return
        sliced = Slice(self._system, waiting.values())
        encoding = Encoding(sliced.system, self._tuning)
        initial = InitialStates(encoding, job.budget)
        tasks: dict[Target, _Task] = {}
        unreachable: list[Cube] = []
        while waiting := {target: bad for target, bad in waiting.items() if is_wanted(target)}:
            tasks = {target: task for target, task in tasks.items() if target in waiting}
            target = min(waiting, key=lambda each: tasks[each].seconds if each in tasks else 0)
            if waiting[target] is terms.false:
                del waiting[target]
                yield target, Proof("", inductive=terms.true)
                continue
            if target not in tasks:
                search = Search(Problem(encoding, waiting[target], job.budget), initial, job.shortest)
                tasks[target] = _Task(search, search.work(initial_only=target.kind is GoalKind.INITIAL))
            task, frames = tasks[target], tasks[target].search.frames
            frames.assume_unreachable(unreachable)
            outcome = task.take_turn(self._tuning.turn_seconds)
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
                    proof = self._proof(target, task, outcome)
                yield target, proof

    def _proof(self, target: Target, task: _Task, cubes: list[Cube]) -> Proof:
        self._job.progress("rechecking")
        if target.kind is GoalKind.INITIAL:
            self._recheck.initially_excluded(target.cases)
            return Proof(CHECKED_BY, inductive=self._system.terms.true)
        terms, problem = self._system.terms, task.search.problem
        cubes = minimised(problem, cubes, max(self._tuning.minimising_seconds, task.seconds / 4))
        regions = [problem.encoding.region(cube) for cube in cubes]
        lemmas = [self._system.wellformed, *(terms.not_(inside(terms, region)) for region in regions)]
        self._recheck.invariant(lemmas, target.cases)
        inductive = terms.all(lemmas)
        return Proof(CHECKED_BY, self._compiled.excluding(regions), inductive, contains=invariant_of(inductive))
