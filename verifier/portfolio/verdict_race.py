"""The race for verdicts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from verifier.core.errors import InternalFault
from verifier.core.limits import Exhausted
from verifier.core.results import REFUTED, Name, Progress, Report, Result, Verdict, described, whole_of
from verifier.engines.job import NOT_SHORTEST, Job
from verifier.portfolio.lineup import EXPLICIT, Entry
from verifier.portfolio.link import Undefined, Vacuity
from verifier.portfolio.race import RACE, OnEvent, Race
from verifier.portfolio.runners import Runner

# Tuning: after the last verdict, the search for what is vacuous gets this long, and this share of the time so far.
VACUITY_SECONDS = 0.3
VACUITY_SHARE = 0.2
# Tuning: with no timeout, an `error` waits for a violation this long, or this many times as long as it took to find.
UNDEFINED_SECONDS = 30.0
UNDEFINED_FACTOR = 3
MAY_BE_VIOLATED = "the search that goes past what is undefined did not finish, so a run may violate {} as well"
OVERRULED = "a reduction that was taken on trust is unsound: it hid the counterexample to {}"
EVERY_STATE = "the interpreter, in every reachable state"
VACUITY_UNCHECKED = "vacuity was not checked: no engine finished looking for actions that never fire and the like"


def overrules(found: Result, claimed: Result) -> bool:
    """Whether `found` is a counterexample to a success that rests on an unproved reduction."""
    return claimed.is_on_trust and found.verdict in REFUTED


def require_agreement(first: Result, second: Result) -> None:
    if first.is_on_trust or second.is_on_trust:
        return
    if {first.verdict, second.verdict} in ({Verdict.HOLDS, refuted} for refuted in REFUTED):
        verdicts = f"{first.engine} says {first.verdict}, and {second.engine} says {second.verdict}"
        raise InternalFault(f"the engines disagree about {first.name}: {verdicts}")


class VerdictRace(Race):
    def __init__(self, job: Job, entries: Sequence[Entry], on_event: OnEvent | None = None) -> None:
        super().__init__(job, entries, on_event)
        self._shortest, names = job.shortest, job.names
        self._decided: dict[Name, Result] = {}
        self._given_up: dict[Name, dict[str, str]] = {name: {} for name in names}  # by which engines, and why
        self._undefined: dict[Name, Result] = {}  # errors that stand unless a violation is found
        self._waiting_until: dict[Name, float] = {}
        self._cut_short: list[Name] = []  # errors that stand because the search for a violation did not finish
        # For each property, how deep each engine has searched without finding a counterexample.
        self._depths: dict[Name, dict[str, int]] = {name: {} for name in names}
        self._warnings: list[str] | None = None
        self._vacuity_until = inf

    def report(self, jobs: int | None, phase: str = RACE) -> Report:
        interrupted = self._race(jobs, phase)
        for name in self._open():
            if name in self._undefined:
                self._settle_for_error(name)
        self._tidy_checkpoints(is_finished=not (self._cut_short or self._open()))
        if not self._decided:
            self._raise_if_none_could_try()
        results = [self._decided.get(name) or self._unknown(name) for name in self._job.names]
        notes = [*self._all_notes(is_undecided=bool(self._open())), *self._explicit_notes()]
        if self._cut_short:
            notes.append(MAY_BE_VIOLATED.format(", ".join(map(described, self._cut_short))))
        if self._awaits_vacuity():
            notes.append(VACUITY_UNCHECKED)
        parameters, warnings = dict(self._model.parameters), self._warnings or []
        return Report(self._model.name, parameters, results, notes, warnings, interrupted, coverage=self._coverage)

    def _take(self, runner: Runner, message: object) -> None:
        if isinstance(message, Vacuity) and self._warnings is None:
            self._warnings = message.warnings
        elif isinstance(message, Undefined):
            self._take_undefined(runner, message.result)
        elif isinstance(message, Result):
            self._take_result(runner, message)
        self._dismiss()

    def _take_result(self, runner: Runner, result: Result) -> None:
        name, holds = result.name, result.verdict is Verdict.HOLDS
        if not (holds or result.verdict in REFUTED):
            if result.depth is not None:
                self._depths[name][runner.name] = max(result.depth, self._depths[name].get(runner.name, 0))
            if result.verdict is not Verdict.BOUNDED:
                self._given_up[name][runner.name] = result.reason
        elif result.is_on_trust and name in self._undefined:
            self._given_up[name][runner.name] = OVERRULED.format(described(name))
        elif self._is_news(runner, result):
            if self._shortest and not holds and not runner.entry.finds_shortest:
                self._given_up[name][runner.name] = NOT_SHORTEST
            else:
                runner.decided_at = self._seconds
                self._decide(result)

    def _take_undefined(self, runner: Runner, result: Result) -> None:
        if self._is_news(runner, result) and (runner.entry.finds_shortest or not self._shortest):
            self._undefined.setdefault(result.name, result)
            if self._budget.deadline == inf:
                patience = max(UNDEFINED_SECONDS, UNDEFINED_FACTOR * self._seconds)
                self._waiting_until.setdefault(result.name, self._seconds + patience)

    def _is_news(self, runner: Runner, result: Result) -> bool:
        """Whether the property is still open. Raises InternalFault if another engine has said the opposite."""
        if first := self._decided.get(result.name) or self._undefined.get(result.name):
            require_agreement(first, replace(result, engine=runner.name))
            if overrules(result, first):
                self._notes[OVERRULED.format(described(result.name))] = False
                del self._decided[result.name]
        return result.name not in self._decided

    def _decide(self, result: Result) -> None:
        self._decided[result.name] = self._stamped(result)
        self._agenda.close(result.name)
        self._on_event(self._decided[result.name])

    def _settle_for_error(self, name: Name) -> None:
        self._cut_short.append(name)
        self._decide(self._undefined[name])

    def _after_turn(self) -> None:
        for name in self._open():
            if self._seconds >= self._waiting_until.get(name, inf):
                self._settle_for_error(name)
        self._dismiss()
        waiting: dict[str, dict[str, str]] = {}
        at_work: dict[tuple[str, ...], dict[str, str]] = {}  # by who has given up, which many properties share
        for name in self._open():
            if (gone := tuple(self._given_up[name])) not in at_work:
                at_work[gone] = self._statuses(runner for runner in self._runners if runner.name not in gone)
            depths = {by: f"depth {depth}" for by, depth in self._depths[name].items() if by in at_work[gone]}
            waiting.setdefault(whole_of(name), {}).update(at_work[gone], **depths)
        self._on_event(Progress(self._seconds, waiting))

    def _can_finish(self, runner: Runner) -> bool:
        return all(runner.name not in self._given_up[name] for name in self._open())

    def _open(self) -> list[Name]:
        return [name for name in self._job.names if name not in self._decided]

    def _awaits_vacuity(self) -> bool:
        return self._warnings is None and any(result.verdict is Verdict.HOLDS for result in self._decided.values())

    def _dismiss(self) -> None:
        """Ends the workers that have nothing more to give."""
        live, names = [runner for runner in self._runners if not runner.is_over], self._open()
        idle = [runner for runner in live if all(runner.name in self._given_up[name] for name in names)]
        # Attempts go on alone only where a limit has stopped an engine, so that a refusal comes at once.
        is_limited = any(isinstance(runner.problem, Exhausted) for runner in self._engines)
        if not is_limited and all(runner in idle or runner.is_over for runner in self._engines):
            idle = live
        if len(idle) == len(live):
            self._vacuity_until = min(self._vacuity_until, VACUITY_SECONDS + self._seconds * (1 + VACUITY_SHARE))
        lingers = self._awaits_vacuity() and self._seconds < self._vacuity_until
        for runner in idle:
            if not (lingers and (runner.pid or runner.origin) and runner.entry.finds_vacuity):
                runner.kill()

    def _stamped(self, result: Result) -> Result:
        if result.verdict is Verdict.HOLDS and result.engine == EXPLICIT:
            result = replace(result, checked_by=EVERY_STATE)
        return replace(result, seconds=self._seconds, restricted_by=tuple(self._model.restricted_by))

    def _unknown(self, name: Name) -> Result:
        reason = self._why_unanswered(self._given_up[name])
        engine = self._runners[0].name if len(self._runners) == 1 else "portfolio"
        depth = max(self._depths[name].values(), default=None)
        return self._stamped(Result(name, Verdict.UNKNOWN, engine, depth=depth, reason=reason))

    def _explicit_notes(self) -> list[str]:
        decided = self._decided
        names = [name for name in self._job.names if name in decided and decided[name].engine == EXPLICIT]
        if not names:
            return []
        long_shots = {runner.name for runner in self._runners if runner.entry.is_long_shot}
        reasons = (why for name in names for by, why in self._given_up[name].items() if by not in long_shots)
        what = "every property" if len(names) == len(self._job.names) > 1 else ", ".join(map(described, names))
        why = self._why_explicit(reason for reason in reasons if reason != NOT_SHORTEST)
        return [f"explicit search decided {what}, since {why}"] if why else []
