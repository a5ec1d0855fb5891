"""Proofs of statements about constants, states and steps, each for all values of all that it mentions.

Soundness: only the statement's own hypotheses give types to variables, and only to those of the first state. Whatever
is taken as given is proved to be defined. A lemma is a statement that has been proved.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic

from verifier.checks.reports import distinct
from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.limits import Budget
from verifier.core.results import Ground, ObligationKind, Result, StepDescription, Trace, TraceState, Verdict
from verifier.logic.structure import Structure
from verifier.parametric import ENGINE
from verifier.parametric.confirming import FARTHEST, Confirming, Fact, Found, beyond_horizon, numbers_in
from verifier.parametric.discharging import Discharger, Effort, Task, asks_something, settled
from verifier.parametric.induction import UNSATISFIED, Lemma, concluded, doubt_about_assumptions, states_in
from verifier.parametric.model import OpenModel
from verifier.parametric.reading import Reader
from verifier.parametric.theorems.sequents import Sequent, is_primed, sequent_of
from verifier.parametric.tuning import EverySizeTuning
from verifier.proof import obligations as titles
from verifier.proof.grounds import Rules
from verifier.proof.obligations import Title
from verifier.proof.replay import CHECKED_BY, Confirmed
from verifier.tla import syntax as s
from verifier.tla.excerpts import all_of
from verifier.tla.quantified import spelt
from verifier.tla.quantified.constants import Constants
from verifier.tla.quantified.encoding import Action, Encoding, actions_of
from verifier.tla.quantified.variable_types import stated_types, variables_in
from verifier.tla.syntax import Level, Op
from verifier.tla.traversal import defined_at
from verifier.tla.values import TRUE

INIT, STEP, IMPLIES, _ = ObligationKind


def prove_statements(model: OpenModel, names: Sequence[str], budget: Budget, effort: Effort) -> Iterator[Result]:
    """Each gets a short look. Those that it leaves open get more time, and the proved ones as lemmas."""
    tuning, results = budget.tuning(EverySizeTuning), dict[str, Result]()
    statements = {name: model.specification.expression(name) for name in model.specification.properties}

    def attempt(name: str, seconds: float, lemmas: Sequence[Lemma] = ()) -> Result:
        started = monotonic()
        try:
            if model.has_instance is False:
                raise Unsupported(UNSATISFIED)
            result = Statement(model, name, lemmas).decided(budget, effort, seconds)
        except Unsupported as problem:
            result = Result(name, Verdict.UNKNOWN, ENGINE, reason=str(problem))
        if result.verdict is Verdict.UNKNOWN:
            result = results.get(name, result)
        results[name] = replace(result, seconds=monotonic() - started)
        return results[name]

    yield from (attempt(name, tuning.hopeless_seconds) for name in names)
    for name in names:
        if results[name].verdict is Verdict.UNKNOWN and results[name].obligations:
            lemmas = []
            for other, statement in statements.items():
                if other != name and statement.level <= min(statements[name].level, Level.STATE):
                    result = results.get(other) or attempt(other, tuning.hopeless_seconds)
                    lemmas += [(statement, result)] * (result.verdict is Verdict.HOLDS)
            if not results[name].suspects:
                yield attempt(name, tuning.theorem_seconds, lemmas)
            elif lemmas:  # a solver's model may be none of the lemmas
                yield attempt(name, tuning.hopeless_seconds, lemmas)


class Statement:
    """The constructor raises Unsupported for what cannot be encoded."""

    def __init__(self, model: OpenModel, name: str, lemmas: Sequence[Lemma]) -> None:
        self._model, self._name, self._lemmas = model, name, lemmas
        self._whole = model.specification.expression(name)
        *preferred, last = self._readings(sequent_of(self._whole))
        for sequent, actions in preferred:
            with suppress(Unsupported):
                self._tasks = self._encoded(sequent, actions)
                return
        self._tasks = self._encoded(*last)

    def _readings(self, sequent: Sequent) -> Iterator[tuple[Sequent, Sequence[Action | None]]]:
        """A hypothesis that gives the variables their values is best read as an action, and else as a predicate."""
        of_state, of_step, goal = sequent
        if self._whole.level > Level.STATE:
            steps = [each for each in of_step if not is_primed(each)]
            for count in dict.fromkeys([len(steps), 1]) if steps else ():
                yield sequent._replace(of_step=of_step[count:]), _actions(all_of(steps[:count]))
            yield sequent, [Action("Any step", goal.location, spelt.literal(TRUE))]
            return
        if of_state and not variables_in(first := all_of(of_state)) <= stated_types(of_state).keys():
            yield Sequent([], [], goal), [Action(first.text, defined_at(first), first, is_initial=True)]
        yield sequent, [None]

    def _encoded(self, sequent: Sequent, actions: Sequence[Action | None]) -> list[Task]:
        model, specification = self._model, self._model.specification
        constants = Constants(specification, [self._whole], model.open_constants, model.computed)
        self._encoding = Encoding(constants, specification.variables, stated_types(sequent.of_state))
        return list(self._obligations(sequent, actions))

    def _obligations(self, sequent: Sequent, actions: Sequence[Action | None]) -> Iterator[Task]:
        (of_state, of_step, goal), encoding, name = sequent, self._encoding, self._name
        lemmas = [spelt.labelled(str(result.name), expr) for expr, result in self._lemmas]
        hypotheses = (*of_state, *of_step, *lemmas)
        self._hypotheses = distinct(part for each in hypotheses for part, _ in encoding.conjuncts(each))
        checks = [
            Task(titles.assumptions_defined(self._model.specification.assumptions_name), encoding.assumptions_defined)
        ]
        if of_state:
            checks.append(Task(_defined(f"The types in {name}"), encoding.types_defined))
            checks.append(Task(_defined(f"The hypotheses of {name}"), encoding.query([], all_of(of_state)).defined))
        for action in actions:
            given: list[s.Expr | Action] = [*of_state, *filter(None, [action])]
            kind = IMPLIES if action is None else INIT if action.is_initial else STEP
            step = action.name if action and kind is STEP else ""
            where, confirm = f" on steps of {step}" * bool(step), partial(self._confirmed, action)
            if of_step:
                claim = encoding.query(given, all_of(of_step)).defined
                checks.append(Task(_defined(f"The other hypotheses of {name}{where}"), claim))
            given += [*of_step, *lemmas]
            checks.append(Task(_defined(f"The parts of {name}{where}"), encoding.query(given, goal).defined))
            for part, conjunct in encoding.conjuncts(goal):
                title = Title(f"{name}: {part}{where}", kind, f"(the hypotheses) => {part}{where}", step, part, name)
                claim = encoding.query(given, conjunct).truth._replace(nearest=[part])
                yield Task(title, claim, action.location if action else None, conjunct.location, confirm)
        yield from filter(asks_something, checks)

    def decided(self, budget: Budget, effort: Effort, seconds: float) -> Result:
        discharger = Discharger(self._model, self._encoding.constants, budget, effort)
        discharger.lemmas = self._hypotheses
        doubt = doubt_about_assumptions(self._model, self._encoding, discharger)
        found = discharger.discharge(self._tasks, seconds)
        result = concluded(self._name, found, doubt, self._encoding, [result for _, result in self._lemmas])
        grounds = (Ground(Rules.STATEMENT, self._name, {}),)
        result = replace(result, obligations=tuple(map(settled, result.obligations)), grounds=grounds)
        for each in found:
            if refuted := each.counterexample:
                result = replace(result, verdict=Verdict.VIOLATED, reason=refuted.where, instance=refuted.instance)
                return replace(result, trace=each.obligation.counterexample, checked_by=refuted.found.checked_by)
        return result

    def _confirmed(
        self, action: Action | None, structure: Structure, reader: Reader, confirming: Confirming
    ) -> Found | None:
        read, variables = variables_in(self._whole), self._encoding.variables
        states = [
            confirming.state([text if each in read else "0" for each, text in zip(variables, texts, strict=True)])
            for texts in states_in(self._encoding, action, structure, reader)
        ]
        instance, checked_by = confirming.instance, CHECKED_BY
        machine, statement = instance.machine(), instance.specification.expression(self._name)
        try:
            is_true = machine.is_true(statement, states[0], states[-1])
        except EvaluationError:
            return None
        except Unsupported:
            horizon = min(max([1, *map(abs, numbers_in(tuple(states)))]) + 2, FARTHEST)
            cut, checked_by = confirming.cut(horizon), beyond_horizon(horizon)
            is_true = cut.machine().is_true(cut.specification.expression(self._name), states[0], states[-1])
            is_true = is_true or not confirming.are_proved([Fact(statement, states, False)])
        if is_true:
            return None
        shown = [TraceState(None, machine.show(states[0]))] * (statement.level > Level.CONSTANT)
        if action and states[1:]:
            step = StepDescription(action.name)
            shown.append(TraceState(step, machine.show(states[1]), tuple(machine.changes(*states))))
        trace = Trace(tuple(shown), broken=self._name, broken_at=statement.location)
        return Found(Confirmed(Verdict.VIOLATED, trace), checked_by)


def _actions(relation: s.Expr) -> list[Action]:
    if isinstance(relation, s.Subscripted) and not relation.must_change:
        unchanged = s.Builtin(relation.subscript.location, Level.ACTION, Op.UNCHANGED, (relation.subscript,))
        return [*actions_of(relation.action), Action("stuttering", relation.location, unchanged)]
    return actions_of(relation) or [Action(relation.text, relation.location, relation)]


def _defined(subject: str) -> Title:
    return Title(f"{subject} are defined", IMPLIES, f"{subject} evaluate nothing undefined")
