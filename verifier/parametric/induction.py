"""Induction for every value of the open constants, with the obligations of `engines/induction/k_induction.py` at k = 1.

Soundness: the encoding assumes its built-in conjuncts of each state that a step leaves, so they are made part of the
invariant, and proved with it. Nothing here refutes: a model of a quantified script is only a hint of where to look.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from time import monotonic

from verifier.core.errors import InputError, InternalFault, Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.properties import GoalKind
from verifier.core.results import Name, Obligation, ObligationKind, Result, Status, Verdict
from verifier.core.source import Location
from verifier.parametric.decider import Decider
from verifier.parametric.goals import goals_of
from verifier.parametric.model import OpenModel
from verifier.parametric.overlaps import overlapping
from verifier.parametric.ranks import by_rank
from verifier.parametric.sizes import Sizes
from verifier.parametric.tuning import EverySizeTuning
from verifier.proof import obligations as titles
from verifier.proof.obligations import Title
from verifier.solvers.choosing import SolverName
from verifier.tla.excerpts import Conjunct, all_of, conjuncts
from verifier.tla.quantified.declarations import Use
from verifier.tla.quantified.queries import Action, primed
from verifier.tla.syntax import Expr, Level

ENGINE, RANKING = "quantified induction", "ranking"
INIT, STEP, IMPLIES, FAIRNESS = ObligationKind
NOT_TEMPORAL = "fairness and other temporal formulas are not proved by induction"
UNSATISFIED = "the ASSUMEs could not be shown to be satisfiable"
_KINDS = {Use.NUMBER: int, Use.SET: frozenset}


def prove(
    model: OpenModel,
    candidate: str,
    properties: Sequence[Name],
    budget: Budget,
    certify: bool = False,
    rank: str | None = None,
) -> Iterator[Result]:
    """The candidate's result, and then each property's: `holds` or `unknown`."""
    for name in properties:  # bad input is reported before any time is spent
        goals_of(model.specification, name)
    try:
        proof = Proof(model, candidate, budget, certify)
    except Unsupported as problem:
        yield from (Result(name, Verdict.UNKNOWN, ENGINE, reason=str(problem)) for name in [candidate, *properties])
        return
    yield proof.result
    yield from (proof.consequence(name, rank) for name in properties)


class Proof:
    """An attempt to prove one invariant, whose outcome is `result`. The constructor may raise Unsupported."""

    def __init__(self, model: OpenModel, candidate: str, budget: Budget, certify: bool) -> None:
        started, stated = monotonic(), model.specification.expression(candidate)
        if stated.level > Level.STATE:
            raise InputError(f"an invariant must be a state predicate, and {candidate} is not", stated.location)
        self._model, self._certify, self._tuning = model, certify, budget.tuning(EverySizeTuning)
        self.encoding = encoding = model.encoding(candidate)
        self._decider = Decider(encoding.readings, budget)
        own = conjuncts(stated, candidate)
        added = [each for each in encoding.built_in if not any(each.expr is other.expr for other in own)]
        self.invariant = all_of([*(each.expr for each in added), stated])
        self._explored = [self.invariant, *model.specification.constraints]
        self._is_lost = False
        self._suspects: dict[str, Sizes] = {}  # by the name of the obligation that fails there
        doubt = self._doubt_about_assumptions()
        self.result = self._result(candidate, list(self._induction([*added, *own])), started, doubt)

    def consequence(self, name: Name, rank: str | None = None) -> Result:
        """Tries to prove a property from the invariant. `rank` is used only if the property is purely temporal."""
        started, self._is_lost = monotonic(), self.result.verdict is not Verdict.HOLDS
        try:
            goals = goals_of(self._model.specification, name)
            if rank is not None and set(goals) == {GoalKind.TEMPORAL} and not self._is_lost:
                ranked = by_rank(self, self._model.specification, goals[GoalKind.TEMPORAL], name, rank)
                return replace(self._conclusion(name, ranked, started), engine=RANKING)
            obligations = [each for kind, goal in goals.items() for each in self._follows(name, kind, goal)]
        except Unsupported as problem:
            return Result(name, Verdict.UNKNOWN, ENGINE, monotonic() - started, reason=str(problem))
        return self._conclusion(name, obligations, started)

    def _conclusion(self, name: Name, obligations: Sequence[Obligation], started: float) -> Result:
        """The result for a property that holds if the invariant does and these obligations are proved."""
        is_proved = self.result.verdict is Verdict.HOLDS
        doubt = "" if is_proved else f"it rests on {self.result.name}, which is not proved"
        return self._result(name, obligations, started, doubt, self.result.certificate)

    def discharge(
        self, title: Title, script: str, action_at: Location | None = None, conjunct_at: Location | None = None
    ) -> Obligation:
        """Decides an obligation, which is proved if the script is unsatisfiable."""
        started, obligation = monotonic(), title.outcome(Status.PROVED, action_at, conjunct_at)
        try:
            seconds = self._tuning.hopeless_seconds if self._is_lost else self._tuning.obligation_seconds
            sizes = self._decider.solve(script, seconds)
            if sizes is not None:
                obligation = replace(obligation, status=Status.FAILED)
                self._suspects[title.name] = self._decider.shrunk(script, sizes)
        except Undecided as problem:
            obligation = replace(obligation, status=Status.UNKNOWN, reason=str(problem))
        self._is_lost |= obligation.status is not Status.PROVED
        saved = script if self._certify else ""
        return replace(obligation, seconds=monotonic() - started, solver=SolverName.Z3.value, script=saved)

    def _doubt_about_assumptions(self) -> str:
        """A reason to doubt the assumptions. Empty if they are satisfiable and allow the configuration's values."""
        model = self._model
        for name, use in self.encoding.by_use.items():
            if (value := model.configured(name)) is not None and not isinstance(value, _KINDS[use]):
                return f"the proof takes it that {name} {use.value}, which in the configuration it is not"
        with suppress(Undecided):
            if self._decider.solve(self.encoding.assumptions_script(), self._tuning.hopeless_seconds) is None:
                names, stated = ", ".join(model.open_constants), model.specification.assumptions
                texts = "; ".join(each.text for each in stated)
                if any(model.instances()):
                    raise InternalFault(f"the interpreter disagrees: some value of {names} satisfies {texts}")
                raise InputError(f"no value of {names} satisfies the ASSUMEs: {texts}", stated[0].location)
            if not self.encoding.set_aside:
                return ""
        return "" if any(chain(model.instances(), _allowed_overlaps(model))) else UNSATISFIED

    def _induction(self, parts: Sequence[Conjunct]) -> Iterator[Obligation]:
        encoding, constraints = self.encoding, self._model.specification.constraints
        on_steps = self._model.specification.action_constraints
        script, undefined = encoding.query([encoding.initial], self.invariant)
        if undefined:
            yield self.discharge(titles.initial_defined(), undefined)
        yield self.discharge(titles.base_case(1), script)
        if constraints and (undefined := encoding.query([self.invariant], all_of(constraints)).defined):
            yield self.discharge(_defined("The constraint", IMPLIES), undefined)
        for action in encoding.actions:
            given: list[Expr | Action] = [*self._explored, action]
            for name, location, expr in parts:
                script = encoding.denial(given, primed(expr))
                yield self.discharge(titles.preserves(action.name, name), script, action.location, location)
            if undefined := encoding.query(given, self.invariant, True).defined:
                yield self.discharge(titles.defined(action.name), undefined, action.location)
            if on_steps and (undefined := encoding.query(given, all_of(on_steps)).defined):
                yield self.discharge(_defined("The action constraint", STEP, action.name), undefined, action.location)

    def _follows(self, name: Name, kind: GoalKind, goal: Expr) -> Iterator[Obligation]:
        if kind is GoalKind.TEMPORAL:
            yield Obligation(f"Fairness implies {name}", FAIRNESS, Status.UNKNOWN, "", str(name), reason=NOT_TEMPORAL)
            return
        cases: dict[Action | None, Sequence[Expr | Action]]
        if kind is GoalKind.STEP:
            cases = {action: [*self._explored, action] for action in self.encoding.actions}
        elif kind is GoalKind.INITIAL:
            cases = {None: [self.encoding.initial]}
        else:
            cases = {None: self._explored if kind is GoalKind.DEADLOCK else [self.invariant]}
        for action, given in cases.items():
            title, at = titles.follows(kind, name, action.name if action else ""), action.location if action else None
            script, undefined = self.encoding.query(given, goal)
            yield self.discharge(title, script, at, goal.location)
            if undefined:
                yield self.discharge(_defined(name, title.kind, title.action), undefined, at, goal.location)

    def _result(
        self,
        name: Name,
        obligations: Sequence[Obligation],
        started: float,
        doubt: str,
        lemma: Sequence[Obligation] = (),
    ) -> Result:
        failed = [f"'{each.name}' is not proved" for each in obligations if each.status is Status.FAILED]
        undecided = [each.reason for each in obligations if each.status is Status.UNKNOWN]
        reason = next(filter(None, [*failed, doubt, *undecided]), "")
        holds = not doubt and all(each.status is Status.PROVED for each in obligations)
        return Result(
            name,
            Verdict.HOLDS if holds else Verdict.UNKNOWN,
            ENGINE,
            monotonic() - started,
            k=1 if holds else None,
            reason=reason,
            obligations=tuple(obligations),
            built_in=tuple(each.expr.text for each in self.encoding.built_in),
            suspects=tuple(self._suspects[each.name] for each in obligations if each.name in self._suspects),
            certificate=(*lemma, *obligations) if holds and self._certify else (),
            assumptions=tuple(self.encoding.assumptions),
        )


def _allowed_overlaps(model: OpenModel) -> Iterator[object]:
    for values in overlapping(model, []):
        with suppress(InputError):
            yield model.instance(values)


def _defined(name: Name, kind: ObligationKind, action: str = "") -> Title:
    where = f"on steps of {action}" if action else "initially" if kind is INIT else "under the invariant"
    formula = f"{name} evaluates nothing undefined {where}"
    return Title(f"{name} is defined {where}", kind, formula, action, f"{name} defined")
