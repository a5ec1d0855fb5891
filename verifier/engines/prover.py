"""Turns the answers of a prover, which only decides reachability in one system, into verdicts.

A property holds once each of its goals is proved, and so are the two conditions that every verdict rests on:
that no reachable step is undefined, and that none leaves the guessed ranges. Once something turns out undefined, the
search starts again on the defined steps alone: `violated` if they refute the property, and `error` only if not.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING, Generic, TypeVar

from verifier.core.errors import Unsupported
from verifier.core.limits import Undecided
from verifier.core.model import MAX_WIDENINGS, Compiled
from verifier.core.properties import Formula, Goal, GoalKind, Property
from verifier.core.records import dataclass
from verifier.core.results import Name, Result, Verdict
from verifier.core.system import Assumptions, Command, Run, Step, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment, Evaluation
from verifier.engines.job import Job, widened
from verifier.proof.agreement import Agreement, Invariant, also_checked_by
from verifier.proof.replay import Confirmed, Replay, replay_initial_error, unless_in_doubt
from verifier.proof.shortening import shorten
from verifier.solvers.z3_solver import Z3Solver

if TYPE_CHECKING:
    from verifier.proof.argument import Argument
    from verifier.proof.ranking import Ranking

SAFETY_ONLY = "this engine decides safety properties only"


@dataclass(frozen=True, eq=False)
class Target:
    """States that must be unreachable: where, for some inputs, one of `cases` is true."""

    cases: Sequence[Term]
    name: Name | None = None  # the target's property, or None if every property rests on the target
    kind: GoalKind | None = None
    commands: Sequence[Command] = ()  # for a bad step, the command of each case


@dataclass(frozen=True)
class Reached:
    run: Run
    inputs: Assignment  # values that make one of the target's cases true in the last state


@dataclass(frozen=True)
class Proof:
    checked_by: str
    invariant: Sequence[str] = ()  # its conjuncts in the model's own language, if the prover can say them
    inductive: Term | None = None  # true initially, kept by every step, and false in the target
    ranking: Ranking | None = None  # in its place, for a proof that there is no fair run
    uncertified: str = ""  # why there is neither, if the prover usually has one
    contains: Invariant | None = None  # tests a state against the set that was proved to hold every reachable one


class Prover(ABC):
    @abstractmethod
    def __init__(self, compiled: Compiled, job: Job) -> None: ...

    @abstractmethod
    def answers(
        self, targets: Sequence[Target], is_wanted: Callable[[Target], bool]
    ) -> Iterator[tuple[Target, Reached | Proof]]:
        """Decides the targets, in any order. A target of kind INITIAL is about initial states only."""


class LivenessProver(Prover):
    @abstractmethod
    def fair_run(
        self, assumptions: Assumptions, formula: Formula[Term], definedness: Sequence[Goal[Term]] = ()
    ) -> Run | Proof:
        """A fair lasso that breaks the formula, or a proof that there is none. Asked after `answers` has ended.

        Only a lasso that satisfies the `definedness` goals all along counts.
        """


_Prover = TypeVar("_Prover", bound=Prover)


class _Overflow(Exception):
    def __init__(self, run: Run) -> None:
        self.run = run


class _MetUndefined(Exception):
    """Something is undefined, so the search has to start again and go past it."""


def targets_of(system: System, claim: Property[Term]) -> Iterator[Target]:
    terms = system.terms
    for kind in (GoalKind.INITIAL, GoalKind.INVARIANT, GoalKind.STEP, GoalKind.DEADLOCK):
        broken = [terms.not_(goal.test) for goal in claim.of_kind(kind)]
        if broken and kind is GoalKind.STEP:
            during = system.during_each([breaks := terms.any(broken)])
            cases = [terms.and_(system.fires(each), during[each][breaks]) for each in system.commands]
            yield Target(cases, claim.name, kind, system.commands)
        elif broken and kind is GoalKind.DEADLOCK:
            yield Target([terms.and_(system.constraint, system.stuck(), terms.any(broken))], claim.name, kind)
        elif broken:
            yield Target(broken, claim.name, kind)


class Proving(Generic[_Prover]):
    """One engine's work on a job. `compiled` and `prover` are those of the last attempt."""

    compiled: Compiled
    prover: _Prover

    def __init__(self, job: Job, engine: str, kind: type[_Prover]) -> None:
        self._job, self._engine, self._kind, self._phase = job, engine, kind, job.budget.statistics.phase
        self._machine = job.model.machine()
        self._started = monotonic()
        self._open = dict.fromkeys(job.names)
        self._claims: dict[Name, Property[Term]] = {}
        self._arguments: dict[Term, Argument] = {}  # properties that rest on one invariant share its obligations
        self._refuted: set[Name] = set()
        self._errors: dict[Name, Confirmed] = {}  # the verdict of each of these properties, unless it is violated
        self._has_undefined_step = False
        self._agreement = Agreement(self._machine, job.budget)
        self.found_lasso = False  # a lasso shows that a fair run exists

    def run(self) -> bool:
        """Reports the verdicts. Returns True if every reachable step was also proved defined and in range."""
        job = self._job
        self.compiled = job.compiled()
        widenings = 0
        while widenings < MAX_WIDENINGS:
            try:
                with unless_in_doubt(self.compiled):
                    return self._attempt()
            except _MetUndefined:
                if self._has_undefined_step:
                    self.compiled = self.compiled.past_errors()
            except _Overflow as overflow:
                widenings += 1
                job.progress("widening the ranges")
                self.compiled = widened(self.compiled, overflow.run, job.budget)
        raise Undecided(f"the variables' ranges were still too narrow after {MAX_WIDENINGS} widenings")

    def unrefuted_claims(self) -> list[Property[Term]]:
        """The job's properties, whoever decided them, less those that this engine refuted or cannot state."""
        claims = []
        for name in self._job.names:
            if name not in self._refuted:
                with suppress(Unsupported):
                    claims.append(self.compiled.claim(name))
        return claims

    def _is_open(self, name: Name) -> bool:
        return name in self._open and self._job.is_open(name)

    def _is_wanted(self, target: Target) -> bool:
        return self._is_open(target.name) if target.name else not self._job.names or any(map(self._is_open, self._open))

    def _attempt(self) -> bool:
        system = self.compiled.system
        terms, inside = system.terms, system.constraint
        undefined = Target([terms.and_(inside, command.error) for command in system.commands])
        overflow = Target(list(map(system.overflows, system.commands)))
        targets = [overflow] if self._has_undefined_step else [undefined, overflow]
        for name in filter(self._is_open, list(self._open)):
            try:
                claim = self._claims[name] = self.compiled.claim(name)
                if claim.of_kind(GoalKind.TEMPORAL) and not issubclass(self._kind, LivenessProver):
                    raise Unsupported(SAFETY_ONLY)
                targets += list(targets_of(system, claim.without_definedness() if name in self._errors else claim))
            except Unsupported as problem:
                self._report(Result(name, Verdict.UNKNOWN, self._engine, reason=str(problem)))
        if system.initial_error is not terms.false and Z3Solver(self._job.budget).check(system.initial_error):
            self._note_undefined_step(replay_initial_error(self._machine, self._job.budget.seconds_left))
            for name in filter(self._is_open, list(self._open)):
                self._refute(name, self._errors[name])
            return False
        self.prover = self._kind(self.compiled, self._job)
        proofs: dict[Target, Proof] = {}
        common = [target for target in targets if target.name is None]
        needs = {name: list(common) for name in self._open}
        for target in targets:
            if target.name is not None:
                needs[target.name].append(target)
        for target, answer in self.prover.answers(targets, self._is_wanted):
            if isinstance(answer, Proof):
                proofs[target] = answer
                self._conclude(
                    needs if target.name is None else {target.name: needs[target.name]}, proofs, temporal=False
                )
            elif target is overflow:
                raise _Overflow(answer.run)
            elif target is undefined:
                self._note_undefined_step(self._replay(target, answer).cannot_evaluate_step())
                if not any(map(self._is_open, self._open)):
                    return False
                raise _MetUndefined
            elif target.name and target.kind and self._is_open(target.name):  # one state may break several goals
                self._take(target.name, self._replay(target, answer).breaks(target.name, target.kind))
        self._conclude(needs, proofs, temporal=True)
        return undefined in proofs and overflow in proofs

    def _conclude(self, needs: dict[Name, list[Target]], proofs: dict[Target, Proof], temporal: bool) -> None:
        """Settles each of these properties for which all the targets that it needs are proved."""
        for name in filter(self._is_open, needs):
            needed, goals = needs[name], self._claims[name].of_kind(GoalKind.TEMPORAL)
            if bool(goals) == temporal and all(target in proofs for target in needed):
                try:
                    self._settle(name, [proofs[target] for target in needed], goals)
                except Unsupported as problem:
                    self._report(Result(name, Verdict.UNKNOWN, self._engine, reason=str(problem)))

    def _settle(self, name: Name, proofs: list[Proof], temporal: Sequence[Goal[Term]]) -> None:
        definedness = self._claims[name].atoms_defined if name in self._errors else ()
        for goal in temporal:
            if not self._is_open(name):
                return
            assert isinstance(self.prover, LivenessProver)
            with self._phase("fair cycles"):
                answer = self.prover.fair_run(self.compiled.assumptions(), goal.formula, definedness)
            if isinstance(answer, Run):
                self.found_lasso = True
                self._take(name, Replay(self._machine, self.compiled.follow(answer)).breaks(name, GoalKind.TEMPORAL))
                return
            proofs.append(answer)
        if name in self._errors:
            self._refute(name, self._errors[name])
            return
        checked_by = "; ".join(dict.fromkeys(proof.checked_by for proof in proofs if proof.checked_by))
        self._job.announce_proof()
        if self._agreement.confront_proof(self.compiled, list({proof.contains for proof in proofs if proof.contains})):
            checked_by = also_checked_by(checked_by)
        invariants = list(dict.fromkeys(conjunct for proof in proofs for conjunct in proof.invariant))
        invariant = self._job.model.conjunction(invariants) if invariants else ""
        result = Result(name, Verdict.HOLDS, self._engine, checked_by=checked_by, invariant=invariant)
        self._report(self._certified(result, proofs) if self._job.certify else result)

    def _certified(self, result: Result, proofs: Sequence[Proof]) -> Result:
        from verifier.proof.argument import Argument, Conjunct
        from verifier.proof.steps import by_action_or_process

        system, parts = self.compiled.system, [proof.inductive for proof in proofs if proof.inductive]
        rankings = [proof.ranking for proof in proofs if proof.ranking]
        if len(parts) + len(rankings) < len(proofs):
            return replace(result, uncertified=next((proof.uncertified for proof in proofs if proof.uncertified), ""))
        self._job.progress("writing a certificate")
        if (invariant := system.terms.all(parts)) not in self._arguments:
            conjuncts = [Conjunct("Invariant", invariant)]
            self._arguments[invariant] = Argument(self.compiled, conjuncts, by_action_or_process(system), self._engine)
        with self._phase("certificates"):
            return self._arguments[invariant].certified(result, self._claims[result.name], rankings)

    def _replay(self, target: Target, reached: Reached) -> Replay:
        system, run = self.compiled.system, reached.run
        value = Evaluation(run.states[-1] | reached.inputs)
        index = next(index for index, case in enumerate(target.cases) if value(case))
        if not self._job.shortest:
            run = shorten(system, run, system.with_inputs(target.cases[index], reached.inputs))
        if target.commands:
            command = target.commands[index]
            step = Step(command, {name: value(name) for name in command.inputs})
            run = Run([*run.states, system.successor(run.states[-1], step)], [*run.steps, step])
        return Replay(self._machine, self.compiled.follow(run))

    def _note_undefined_step(self, undefined: Confirmed) -> None:
        if not self._job.names:
            raise Undecided(f"a reachable step is undefined: {undefined.trace.broken}")
        self._has_undefined_step = True
        for name in filter(self._is_open, list(self._open)):
            if self._claims[name].errors_violate:
                self._refute(name, undefined.as_violation())
            elif name not in self._errors:
                self._note_error(name, undefined)

    def _note_error(self, name: Name, found: Confirmed) -> None:
        self._errors[name] = found
        self._job.report_undefined(found.result(name, self._engine, monotonic() - self._started))

    def _take(self, name: Name, found: Confirmed) -> None:
        if found.verdict is Verdict.ERROR and name not in self._errors:
            self._note_error(name, found)
            raise _MetUndefined
        self._refute(name, found)

    def _refute(self, name: Name, found: Confirmed) -> None:
        self._refuted.add(name)
        result, kinds = found.result(name, self._engine), {goal.kind for goal in self._claims[name].goals}
        # A prover's lasso need not be a shortest one, and a goal of another kind may fail sooner.
        if self._job.shortest and result.verdict is Verdict.VIOLATED and (len(kinds) > 1 or GoalKind.TEMPORAL in kinds):
            from verifier.engines.bmc.search import shortest  # slow to import, and seldom needed

            result = shortest(self.compiled, self._machine, result, self._job.budget)
        self._report(result)

    def _report(self, result: Result) -> None:
        del self._open[result.name]
        self._job.report(replace(result, seconds=monotonic() - self._started))
