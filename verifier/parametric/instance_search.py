"""The search of an open model's finite instances, for counterexamples to what was not proved. It never proves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from time import monotonic
from typing import TypeVar

from verifier.checks.check import check
from verifier.checks.decomposition import FAIRNESS
from verifier.checks.induct import induct
from verifier.checks.reports import report_of
from verifier.checks.request import Request
from verifier.core.errors import InputError, InternalFault, LocatedError, Unsupported
from verifier.core.limits import Clock, Limits, Undecided
from verifier.core.results import REFUTED, Name, Obligation, Report, Result, Status, Verdict
from verifier.parametric.discharging import in_instance, placed, settled, where
from verifier.parametric.goals import goals_of
from verifier.parametric.horizons import violations_within_horizon
from verifier.parametric.model import OpenModel
from verifier.parametric.overlaps import overlapping
from verifier.parametric.sizes import CONFIGURED, LARGEST, Sizes, Values, larger, smallest_first
from verifier.parametric.tuning import EverySizeTuning
from verifier.tla.horizon import needs_horizon
from verifier.tla.model import TlaModel
from verifier.tla.quantified.kinds import COMPARABLE, UNTYPED
from verifier.tla.syntax import Expr
from verifier.workers.solo import run_solo

_Values = TypeVar("_Values", bound=Values)


class InstanceSearch:
    def __init__(
        self,
        model: OpenModel,
        results: Iterable[Result],
        interrupted: bool,
        clock: Clock,
        request: Request,
    ) -> None:
        """`results` are those of the proof, and `request` is for the checks of instances."""
        self.results, self.interrupted = {result.name: result for result in results}, interrupted
        # A solver's counterexample to induction is the answer only if no instance has a run, or a smaller step.
        self._stepped = {name: each for name, each in self.results.items() if each.verdict is Verdict.NOT_INDUCTIVE}
        self.results |= {name: _reopened(each) for name, each in self._stepped.items()}
        self.failing: dict[Name, TlaModel] = {}  # the instance of each counterexample
        self._model, self._clock, self._request = model, clock, request
        self._tuning = clock.tuning(EverySizeTuning)
        self._tried: dict[Name, list[Values]] = {name: [] for name in self.results}
        self._passed: dict[Name, list[Values]] = {name: [] for name in self.results}

    @property
    def may_go_on(self) -> bool:
        return not (self.interrupted or self._clock.is_over)

    @property
    def open_names(self) -> list[Name]:
        return [name for name, result in self.results.items() if result.verdict is Verdict.UNKNOWN]

    @property
    def open_safety(self) -> list[Name]:
        """The undecided properties that lack more than a proof of their temporal part."""
        return [name for name in self.open_names if not _lacks_only_fairness(self.results[name])]

    @property
    def open_liveness(self) -> list[Name]:
        return [name for name in self.open_names if _lacks_only_fairness(self.results[name])]

    def find_runs(self, seconds: float | None = None) -> None:
        """Checks the smallest sizes and the solver's, then the configuration, then instances whose sets overlap.

        `seconds` shortens the time for each of these kinds. A later call goes on with what that has left undone.
        """
        for instances in self._first_looks:
            self._check(instances, lambda: self.open_names, seconds)

    def accept(self, violations: Sequence[Result]) -> None:
        """Takes those of properties that are still open. Their instances are checked first, for a shorter run."""
        for found in (each for each in violations if each.name in self.open_names):
            self._check(partial(list, [found.instance]), lambda: self.open_safety, self._tuning.early_search_seconds)
            self._take(report_of(instance := self._model.instance(found.instance), [found]), instance)

    def find_runs_further(self) -> None:
        self._check(self._further, lambda: self.open_safety)

    def find_clashes(self) -> None:
        """Withdraws a proof that takes some values to be comparable, if the configured instance has an error."""
        trusting = [
            name
            for name, each in self.results.items()
            if each.verdict is Verdict.HOLDS and COMPARABLE in each.assumptions
        ]
        for _, instance, limits in self._within_time(lambda: self._configured, lambda: trusting):
            with suppress(Unsupported):
                if self._model.may_clash(instance) or any(UNTYPED in self.results[x].assumptions for x in trusting):
                    self._take(self._errors(check(instance, trusting, limits, self._request)), instance)

    def _errors(self, report: Report) -> Report:
        """Withdraws the proofs of the properties that the report finds undefined."""
        for found in report.results:
            if found.verdict is Verdict.VIOLATED:
                raise InternalFault(
                    f"the configuration's instance violates {found.name}, which was proved for every size"
                )
            if found.verdict is Verdict.ERROR:
                self.results[found.name] = Result(found.name, Verdict.UNKNOWN, found.engine)
        return report

    def find_steps(self, invariant: str) -> None:
        """Counterexamples to the obligations of an induction, which need not be reachable."""

        def lacking() -> list[Name]:
            return [name for name, result in self.results.items() if _wants_steps(result)]

        for _, instance, limits in (each for look in self._first_looks for each in self._within_time(look, lacking)):
            with suppress(Unsupported):
                names = [name for name in lacking() if name != invariant]
                self._take(induct(instance, invariant, names, limits, self._request), instance)
        self.keep_steps()

    def keep_steps(self) -> None:
        """Settles for the solver's counterexamples to induction, where nothing better has been found."""
        self.results |= {
            name: each for name, each in self._stepped.items() if self.results[name].verdict is Verdict.UNKNOWN
        }

    def finished(self, name: Name) -> Result:
        """The property's final result."""
        result, passed = self.results[name], self._passed[name]
        checked = f"; it holds for {self._described(passed)}, which proves nothing of other sizes" if passed else ""

        def explained(obligation: Obligation) -> Obligation:
            if obligation.status is Status.UNKNOWN and obligation.kind is FAIRNESS:
                if result.verdict in REFUTED and result.trace and result.trace.loop is not None:
                    return replace(obligation, status=Status.FAILED, reason=result.reason, counterexample=result.trace)
                return replace(obligation, reason=obligation.reason + checked)
            return settled(obligation)

        reason = (
            result.reason + checked if result.verdict in (Verdict.UNKNOWN, Verdict.NOT_INDUCTIVE) else result.reason
        )
        return replace(result, reason=reason, obligations=tuple(map(explained, result.obligations)))

    def _check(
        self, instances: Callable[[], Iterable[Values]], wanted: Callable[[], list[Name]], seconds: float | None = None
    ) -> None:
        for sizes, instance, limits in self._within_time(instances, wanted, seconds):
            names, started = [name for name in wanted() if sizes not in self._tried[name]], monotonic()
            with suppress(Unsupported):
                if names and needs_horizon(_formulas(instance, names)):
                    self._take(violations_within_horizon(instance, names, limits), instance)
                elif names:
                    report = check(instance, names, limits, self._request)
                    self._take(report, instance)
                    for result in (result for result in report.results if result.verdict is Verdict.HOLDS):
                        self._passed[result.name].append(sizes)
            if not (seconds and limits.timeout and monotonic() - started >= limits.timeout):
                for name in names:
                    self._tried[name].append(sizes)

    def _within_time(
        self, instances: Callable[[], Iterable[Values]], wanted: Callable[[], list[Name]], seconds: float | None = None
    ) -> Iterator[tuple[Values, TlaModel, Limits]]:
        tuning = self._tuning
        usual = tuning.short_search_seconds if self._stepped else tuning.search_seconds
        clock = Clock(self._clock.left(seconds or usual))
        for sizes in instances() if wanted() and self.may_go_on else ():
            if self.interrupted or not wanted() or clock.is_over:
                return
            yield sizes, self._model.instance(sizes), clock.left(tuning.instance_seconds)

    def _take(self, report: Report, instance: TlaModel) -> None:
        self.interrupted |= report.interrupted
        values = {name: instance.parameters[name] for name in self._model.open_constants}
        place = where(values)

        for found in report.results:
            result = self.results[found.name]
            failed = {
                each.name: replace(each, reason=place, counterexample=placed(each.counterexample, values))
                for each in found.obligations
                if each.counterexample
            }
            obligations = [
                failed.get(each.name, each) if _wants_counterexample(each) else each for each in result.obligations
            ]
            if result.verdict is Verdict.UNKNOWN and found.verdict in (*REFUTED, Verdict.NOT_INDUCTIVE):
                self.failing[found.name] = instance
                result = replace(result, verdict=found.verdict, engine=found.engine, checked_by=found.checked_by)
                result = replace(result, reason=found.reason, trace=found.trace, seconds=self._clock.seconds)
                result = in_instance(result, values)
            self.results[found.name] = replace(result, obligations=tuple(obligations))

    def _suspects(self) -> list[Sizes]:
        unproved = [result for result in self.results.values() if result.verdict is not Verdict.HOLDS]
        found = {tuple(sizes.items()) for result in unproved for sizes in result.suspects}
        ordered = sorted(map(dict, sorted(found)), key=lambda sizes: sum(map(abs, sizes.values())))
        smallest = self._tuning.most_suspects - 1
        return ordered[:smallest] + ordered[smallest:][-1:]

    @property
    def _first_looks(self) -> list[Callable[[], Iterable[Values]]]:
        """The kinds of instance to search first. Each has its own time limit, so a slow kind cannot starve the rest."""
        return [self._likeliest, lambda: self._configured, self._overlapping]

    @cached_property
    def _configured(self) -> list[Values]:
        return self._allowed([CONFIGURED])

    def _overlapping(self) -> Sequence[Values]:
        unproved = [name for name, result in self.results.items() if result.verdict is not Verdict.HOLDS]
        has_sets = any(self._model.is_set.values())
        return self._allowed(overlapping(self._model, unproved), self._tuning.most_overlaps) if has_sets else []

    def _likeliest(self) -> list[Sizes]:
        smallest = self._smallest[: self._tuning.first_sizes]
        others = self._allowed(sizes for sizes in self._suspects() if sizes not in smallest)
        # The solver's sizes wait only for the two smallest, in case instances are slow.
        return sorted([*smallest[:2], *others], key=lambda sizes: sum(sizes.values())) + smallest[2:]

    def _further(self) -> list[Sizes]:
        specification, suspects = self._model.specification, self._suspects()
        start = next(chain(suspects, self._smallest[1:]), dict.fromkeys(self._model.is_set, 1))
        nearby = [{name: size + more for name, size in each.items()} for more in (1, 2) for each in suspects]
        built_in = (specification.deadlock_name, specification.assumptions_name)
        names = [name for name in self.open_safety if name not in built_in]
        return self._allowed([*nearby, *self._smallest, *larger(specification, names, start)])

    @cached_property
    def _smallest(self) -> list[Sizes]:
        return self._allowed(smallest_first(self._model.specification, self._model.is_set), self._tuning.small_sizes)

    def _allowed(self, wanted: Iterable[_Values], most: int | None = None) -> list[_Values]:
        """The wanted values that satisfy the ASSUMEs. A worker evaluates the ASSUMEs, since that may take any time."""

        def is_allowed(values: Values) -> bool:
            with suppress(InputError):
                is_small = all(isinstance(each, str) or abs(each) <= LARGEST for each in values.values())
                return is_small and bool(self._model.instance(values))
            return False

        solo = run_solo(
            "choosing instances",
            [lambda _: ((each, self._model.witnesses) for each in islice(filter(is_allowed, wanted), most))],
            self._clock.left(self._tuning.loading_seconds).budget(),
            grace=0,
            tolerated=(Undecided, LocatedError),
        )
        self.interrupted |= solo.interrupted
        for _, witnesses in solo.found:  # to search for them again here could overrun the timeout
            self._model.witnesses |= witnesses
        allowed = [values for values, _ in solo.found]
        return [values for place, values in enumerate(allowed) if values not in allowed[:place]]

    def _described(self, passed: Sequence[Values]) -> str:
        labels = [f"|{name}|" if is_set else name for name, is_set in self._model.is_set.items()]
        sized = [each for each in passed if each and all(isinstance(value, int) for value in each.values())]
        rows = [
            ", ".join(map(str, row)) for row in sorted([each[name] for name in self._model.is_set] for each in sized)
        ]
        sizes = (
            f"{labels[0]} = {', '.join(rows)}" if len(labels) == 1 else f"({', '.join(labels)}) = ({'), ('.join(rows)})"
        )
        kinds = {
            sizes: bool(sized),
            "the configuration's values": CONFIGURED in passed,
            "some sets that overlap or hold other values": any(each and each not in sized for each in passed),
        }
        return " and for ".join(text for text, is_passed in kinds.items() if is_passed)


def _formulas(instance: TlaModel, names: Sequence[Name]) -> list[Expr]:
    specification = instance.specification
    goals = [each for name in names for each in goals_of(specification, name).values()]
    return list(filter(None, [specification.initial, specification.next, *goals]))


def _reopened(result: Result) -> Result:
    obligations = tuple(replace(each, counterexample=None) for each in result.obligations)
    return replace(result, verdict=Verdict.UNKNOWN, trace=None, obligations=obligations)


def _wants_counterexample(obligation: Obligation) -> bool:
    return obligation.status is not Status.PROVED and obligation.kind is not FAIRNESS and not obligation.counterexample


def _wants_steps(result: Result) -> bool:
    if not result.obligations:  # the encoding refused the property
        return result.verdict is Verdict.UNKNOWN
    return any(map(_wants_counterexample, result.obligations))


def _lacks_only_fairness(result: Result) -> bool:
    unproved = {obligation.kind for obligation in result.obligations if obligation.status is not Status.PROVED}
    return unproved == {FAIRNESS}
