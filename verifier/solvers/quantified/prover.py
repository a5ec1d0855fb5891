"""Proves many claims together, so that none takes the others' time.

A claim is cut into clauses, and those that are hypotheses already are dropped. The rest is a *task*. If a first short
attempt does not settle a task it is divided, or else gets several *strands* of attempts, from `strands.py`. Whichever
strand has had the least time goes next. This thread does all the work on terms, and the others only run solvers.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import field
from functools import cache
from math import inf
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

from verifier.core.limits import Budget
from verifier.core.records import dataclass
from verifier.logic.quantifiers import clauses
from verifier.logic.structure import Structure
from verifier.logic.system import Claim
from verifier.logic.terms import FALSE, Op, Term, and_, operands
from verifier.solvers.quantified.calls import Answer, Call, Z3Model
from verifier.solvers.quantified.strands import Doubt, Proved, Strand, Strands

C = TypeVar("C")  # a counterexample that has been confirmed
MOST_PARTS = 4  # Tuning: into which a task is divided at a time


class Question(NamedTuple, Generic[C]):
    claim: Claim
    confirm: Callable[[Structure], C | None] | None = None  # with this, small counterexamples are looked for
    group: Hashable = None  # once one claim of a group seems false, the others are of no interest


@dataclass(eq=False)
class Outcome(Generic[C]):
    parts: list[Proved] = field(default_factory=list)  # the tasks that are proved, with what each needed
    open: int = 1  # tasks
    counterexample: C | None = None
    model: Z3Model | None = None  # in which the claim seems to be false
    seconds: float = 0.0
    reason: str = ""
    is_over: bool = False

    @property
    def is_proved(self) -> bool:
        return not self.open


@dataclass(eq=False)
class _Task:
    question: Question[object]
    outcome: Outcome[object]
    goals: list[Term]
    is_over: bool = False


@dataclass(eq=False)
class _Running:
    strand: Strand
    task: _Task
    weight: float = 1.0  # how much its time counts against it
    is_first: bool = False
    is_refuting: bool = False
    spent: float = 0.0
    answer: Answer | None = None


class Prover:
    def __init__(self, budget: Budget, jobs: int = 1, may_use_cvc5: bool = True) -> None:
        self.budget, self.jobs = budget, jobs
        self.strands = Strands(budget, may_use_cvc5)
        self._proofs: dict[tuple[Term, ...], list[Proved]] = {}
        self.clauses = cache(lambda formula: list(clauses(formula)))

    def prove(
        self,
        questions: Sequence[Question[C]],
        seconds: float,
        hopeless_seconds: float = inf,
        on_end: Callable[[], None] = lambda: None,
    ) -> list[Outcome[C]]:
        """Each claim gets `seconds`, or `hopeless_seconds` once some claim seems false. Those count all cores."""
        return _Session(self, questions, seconds, hopeless_seconds, on_end).run()  # type: ignore[arg-type, return-value]

    def prepared(self, claim: Claim) -> tuple[Claim, list[Term], list[Proved]]:
        """The claim in clauses, the clauses that are left to prove, and the proofs of the others."""
        hypotheses = [
            each._replace(formulas=[x for formula in each.formulas for x in self.clauses(formula)])
            for each in claim.hypotheses
        ]
        claim = claim._replace(hypotheses=[each for each in hypotheses if each.formulas])
        given = [x for each in claim.known for formula in each.formulas for x in self.clauses(formula)]
        given += [x for each in hypotheses for x in each.formulas]
        by_first: dict[Term, list[Term]] = {}
        for clause in given:
            by_first.setdefault(next(iter(operands(Op.OR, clause)), FALSE), []).append(clause)
        available, left, plain, proofs = set(given), [], {}, {}
        for goal in dict.fromkeys(self.clauses(claim.goal)):
            parts = set(operands(Op.OR, goal))
            stronger = (
                x
                for part in operands(Op.OR, goal)
                for x in by_first.get(part, ())
                if parts.issuperset(operands(Op.OR, x))
            )
            earlier = (x for x in self._proofs.get(_key(claim, goal), ()) if available.issuperset(x.used))
            if hypothesis := next(stronger, None):
                plain[goal] = hypothesis
            elif proof := next(earlier, None):
                proofs[id(proof)] = proof
            else:
                left.append(goal)
        evident = [Proved(list(plain), list(plain.values()), [], "")] if plain or not (left or proofs) else []
        return claim, left, [*evident, *proofs.values()]

    def remember(self, claim: Claim, proved: Proved) -> None:
        for goal in proved.goals:
            self._proofs.setdefault(_key(claim, goal), []).append(proved)


def _key(claim: Claim, goal: Term) -> tuple[Term, ...]:
    return goal, *(formula for section in claim.known for formula in section.formulas)


class _Session:
    def __init__(
        self,
        prover: Prover,
        questions: Sequence[Question[object]],
        seconds: float,
        hopeless_seconds: float,
        on_end: Callable[[], None],
    ) -> None:
        self._prover, self._strands, self._budget = prover, prover.strands, prover.budget
        self._seconds, self._hopeless_seconds, self._on_end = seconds, hopeless_seconds, on_end
        self._waiting: list[_Running] = []
        self._running: dict[Future[Answer], tuple[_Running, Call, float]] = {}
        self._lost_groups: set[Hashable] = set()
        self._refuting: set[Outcome[object]] = set()
        self._is_lost, self._pool = False, ThreadPoolExecutor(prover.jobs)
        self._outcomes = [self._start(each) for each in questions]

    def _start(self, question: Question[object]) -> Outcome[object]:
        claim, goals, proofs = self._prover.prepared(question.claim)
        outcome = Outcome[object](proofs, open=bool(goals))
        if goals:
            self._begin(_Task(question._replace(claim=claim), outcome, goals))
        else:
            self._end(outcome)
        return outcome

    def _begin(self, task: _Task) -> None:
        self._waiting.append(_Running(self._strands.first(task.question.claim, task.goals), task, is_first=True))

    def run(self) -> list[Outcome[object]]:
        with self._pool:
            try:
                while self._waiting or self._running:
                    if self._waiting and len(self._running) < self._prover.jobs:
                        self._advance()
                    else:
                        for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                            self._collect(future)
            finally:
                for _, call, _ in self._running.values():
                    call.cancel()
        for outcome in self._outcomes:
            self._end(outcome)
        return self._outcomes

    def _left(self, running: _Running) -> float:
        outcome = running.task.outcome
        is_hopeless = self._is_lost and not (running.is_refuting and not any(x.counterexample for x in self._outcomes))
        seconds = min(self._seconds, self._hopeless_seconds if is_hopeless else inf) - outcome.seconds
        is_wanted = not outcome.is_over and (running.is_refuting or not (running.task.is_over or outcome.model))
        group = running.task.question.group
        is_wanted &= group is None or group not in self._lost_groups
        return min(seconds, self._budget.deadline - monotonic()) if is_wanted else 0

    def _advance(self) -> None:
        running = min(self._waiting, key=lambda each: each.spent * each.weight + each.task.outcome.seconds / 8)
        self._waiting.remove(running)
        if self._left(running) > 0:
            self._step(running)

    def _step(self, running: _Running) -> None:
        started = monotonic()
        try:
            call = running.strand.send(running.answer)  # type: ignore[arg-type]
        except StopIteration as stop:
            self._charge(running, started)
            self._conclude(running, stop.value)
            return
        self._charge(running, started)
        if (left := self._left(running)) <= 0:
            return
        call.seconds = min(call.seconds, left)
        self._budget.statistics.count("SMT calls")
        self._running[self._pool.submit(call.run)] = running, call, monotonic()

    def _charge(self, running: _Running, started: float) -> None:
        running.spent += monotonic() - started
        running.task.outcome.seconds += monotonic() - started

    def _collect(self, future: Future[Answer]) -> None:
        running, _, started = self._running.pop(future)
        self._charge(running, started)
        running.answer = answer = future.result()
        running.task.outcome.reason = answer.reason or running.task.outcome.reason
        if answer.is_satisfiable is None or answer.values is not None:  # a conversation waits for its next turn
            self._waiting.append(running)
        elif not running.task.outcome.is_over:  # an answer counts, however late it is
            self._step(running)

    def _conclude(self, running: _Running, found: object) -> None:
        task, outcome = running.task, running.task.outcome
        if running.is_refuting:
            if found:
                outcome.counterexample, self._is_lost = found, True
                self._end(outcome)
        elif task.is_over:
            return
        elif isinstance(found, Proved):
            task.is_over, outcome.open = True, outcome.open - 1
            outcome.parts.append(found)
            self._prover.remember(task.question.claim, found)
            if outcome.is_proved:
                self._end(outcome)
        elif isinstance(found, Doubt):
            outcome.model, self._is_lost = found.model, True
            self._lost_groups.add(task.question.group)
            self._refute(task)
        elif running.is_first:
            self._go_on(task)
        for other, call, _ in self._running.values():
            if self._left(other) <= 0:
                call.cancel()

    def _go_on(self, task: _Task) -> None:
        goals = task.goals if len(task.goals) > 1 else list(clauses(task.goals[0], is_thorough=True))
        self._refute(task)
        if len(task.goals) > 1 or (len(goals) > 1 and all(each.size < task.goals[0].size for each in goals)):
            count = min(len(goals), MOST_PARTS)
            task.is_over, task.outcome.open = True, task.outcome.open + count - 1
            for part in range(count):
                own = goals[part * len(goals) // count : (part + 1) * len(goals) // count]
                self._begin(_Task(task.question, task.outcome, own))
        else:
            strands = self._strands.further(task.question.claim, task.goals)
            self._waiting += [_Running(each, task, weight, spent=0.01) for each, weight in strands]

    def _refute(self, task: _Task) -> None:
        if (confirm := task.question.confirm) and task.outcome not in self._refuting:
            self._refuting.add(task.outcome)
            strand = self._strands.refuting(task.question.claim._replace(goal=and_(*task.goals)), confirm)
            wait = 0 if task.outcome.model else self._strands.before_refuting(task.question.claim)
            self._waiting.append(_Running(strand, task, weight=3, is_refuting=True, spent=wait))

    def _end(self, outcome: Outcome[object]) -> None:
        if not outcome.is_over:
            outcome.is_over = True
            self._on_end()
