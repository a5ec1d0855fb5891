"""Induction for every value of the open constants, with the obligations of `engines/induction/k_induction.py` at k = 1.

Soundness: the encoding assumes its built-in conjuncts of each state that a step leaves, so they are made part of the
invariant, and proved with it. A solver's model refutes nothing until the interpreter has replayed it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from time import monotonic

from verifier.checks.reports import distinct
from verifier.core.errors import InputError, InternalFault, Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.properties import GoalKind
from verifier.core.results import Ground, Name, ObligationKind, Result, Status, Verdict
from verifier.logic.structure import Structure
from verifier.logic.terms import TRUE
from verifier.parametric import ENGINE
from verifier.parametric.confirming import Confirming, Fact, Found
from verifier.parametric.discharging import PLAIN, Discharged, Discharger, Effort, Task, asks_something
from verifier.parametric.goals import goals_of
from verifier.parametric.model import OpenModel
from verifier.parametric.overlaps import overlapping
from verifier.parametric.ranks import Ranking, by_rank
from verifier.parametric.reading import Reader
from verifier.proof import obligations as titles
from verifier.proof.grounds import Rules, name_json
from verifier.proof.obligations import Title
from verifier.proof.replay import Confirmed, Replay
from verifier.tla.excerpts import Conjunct, all_of, conjuncts
from verifier.tla.quantified.declarations import Use
from verifier.tla.quantified.encoding import Action, Encoding, primed
from verifier.tla.quantified.spelt import labelled
from verifier.tla.specification import Specification
from verifier.tla.syntax import Expr, Level
from verifier.tla.traversal import defined_at

RANKING = "ranking"
INIT, STEP, IMPLIES, FAIRNESS = ObligationKind
NOT_TEMPORAL = "fairness and other temporal formulas are not proved by induction"
UNSATISFIED = "the ASSUMEs could not be shown to be satisfiable"
_KINDS = {Use.NUMBER: int, Use.SET: frozenset}
Rank = str | Sequence[Ranking] | None  # the user's for all of a property's promises, or one for each
Lemma = tuple[Expr, Result]  # a statement and its proof


def prove(
    model: OpenModel,
    candidate: str,
    properties: Sequence[Name],
    budget: Budget,
    effort: Effort = PLAIN,
    rank: Rank = None,
    stops_early: bool = False,
) -> Iterator[Result]:
    """The candidate's result, and then each property's, unless the candidate is not proved and it `stops_early`."""
    for name in properties:  # bad input is reported before any time is spent
        goals_of(model.specification, name)
    try:
        proof = Proof(model, candidate, budget, effort)
    except Unsupported as problem:
        yield from (Result(name, Verdict.UNKNOWN, ENGINE, reason=str(problem)) for name in [candidate, *properties])
        return
    yield proof.result
    if proof.result.verdict is Verdict.HOLDS or not stops_early:
        yield from (proof.consequence(name, rank) for name in properties)


class Proof:
    """An attempt to prove one invariant, whose outcome is `result`. The constructor may raise Unsupported."""

    def __init__(
        self,
        model: OpenModel,
        candidate: str,
        budget: Budget,
        effort: Effort,
        discharger: Discharger | None = None,
        gives_types: bool = True,
    ) -> None:
        """Unless the candidate `gives_types`, the encoding is the model's own.

        A `discharger` that is given belongs to the encoding, and remembers what it has proved.
        """
        started, stated = monotonic(), model.specification.expression(candidate)
        if stated.level > Level.STATE:
            raise InputError(f"an invariant must be a state predicate, and {candidate} is not", stated.location)
        self._model, self._candidate, self._gives_types = model, candidate, gives_types
        self.encoding = encoding = model.encoding(candidate if gives_types else None)
        self._discharger = discharger or Discharger(model, encoding.constants, budget, effort)
        own = conjuncts(stated, candidate)
        added = [each for each in encoding.built_in if not any(each.expr is other.expr for other in own)]
        self.invariant = all_of([*map(_labelled, added), *map(_labelled, own)])
        self._explored = [self.invariant, *model.specification.constraints]
        self._lemmas: list[Lemma] = []  # the invariants that have followed from it
        doubt = doubt_about_assumptions(model, encoding, self._discharger)
        effort.focus.require_among([each.name for each in encoding.actions], [each.name for each in (*added, *own)])
        lemmas = tuple(each.name for each in own if not any(each.expr is other.expr for other in encoding.built_in))
        self._discharger.lemmas = lemmas
        found = self._discharger.discharge([x for x in self._induction([*added, *own]) if effort.focus.admits(x.title)])
        result = effort.focus.limited(replace(self._result(candidate, found, started, doubt), conjuncts=lemmas))
        self.given = encoding.constants.assumptions  # what the invariant rests on; a consequence may add more
        self.result = self._grounded(with_refutation(result, found, Verdict.NOT_INDUCTIVE), None, (), ())

    def consequence(self, name: Name, rank: Rank = None) -> Result:
        """Tries to prove a property from the invariant. `rank` is for its temporal part.

        The model's theorems distract a solver more often than they help, so they wait for a second attempt.
        """
        lemmas, rankings = list(self._lemmas), [Ranking(rank)] if isinstance(rank, str) else rank
        result = self._consequence(name, rankings, ())
        is_open = any(each.status is Status.UNKNOWN and each.kind is not FAIRNESS for each in result.obligations)
        if is_open and self.result.verdict is Verdict.HOLDS and (theorems := list(self._theorems())):
            again = self._consequence(name, rankings, theorems)
            result = replace(again, seconds=result.seconds + again.seconds)
        return self._grounded(result, name, lemmas, rankings or ())

    def _grounded(
        self, result: Result, claim: Name | None, lemmas: Sequence[Lemma], ranks: Sequence[Ranking]
    ) -> Result:
        facts = {
            "open": list(self._model.open_constants),
            "invariant": self._candidate,
            "gives types": self._gives_types,
            "lemmas": [name_json(lemma.name) for _, lemma in lemmas],
            "ranks": [list(each) for each in ranks],
            "theorems": [each.name for each in self._model.theorems],
        }
        return replace(result, grounds=(Ground(Rules.EVERY_SIZE, claim, facts),)) if result.certificate else result

    def _theorems(self) -> Iterator[Lemma]:
        for theorem in self._model.theorems:
            statement = self._model.specification.expression(str(theorem.name))
            if statement.level <= Level.STATE and self.encoding.can_assume(statement):
                yield labelled(str(theorem.name), statement), theorem

    def _consequence(self, name: Name, rankings: Sequence[Ranking] | None, theorems: Sequence[Lemma]) -> Result:
        lemmas = [*self._lemmas, *theorems]
        started, is_proved = monotonic(), self.result.verdict is Verdict.HOLDS
        try:
            goals = goals_of(self._model.specification, name)
            earlier = (part for lemma, _ in lemmas for part, _ in self.encoding.conjuncts(lemma))
            self._discharger.lemmas = distinct([*self.result.conjuncts, *earlier])
            tasks = [each for kind, goal in goals.items() for each in self._follows(name, kind, goal, lemmas)]
            found = self._discharger.discharge(
                tasks, None if is_proved else self._discharger.decider.tuning.hopeless_seconds
            )
            if rankings is not None and GoalKind.TEMPORAL in goals and is_proved:
                found += by_rank(self, self._model.specification, goals[GoalKind.TEMPORAL], name, rankings)
                result = with_refutation(self._conclusion(name, found, started, lemmas), found, None)
                return replace(
                    result, engine=RANKING, rank="; ".join(map(str, rankings)) * (result.verdict is Verdict.HOLDS)
                )
        except Unsupported as problem:
            return Result(name, Verdict.UNKNOWN, ENGINE, monotonic() - started, reason=str(problem))
        if GoalKind.TEMPORAL in goals:
            title = Title(f"Fairness implies {name}", FAIRNESS, "", "", str(name), name)
            found.append(Discharged(replace(title.outcome(Status.UNKNOWN), reason=NOT_TEMPORAL)))
        result = with_refutation(self._conclusion(name, found, started, lemmas), found, None)
        if result.verdict is Verdict.HOLDS and GoalKind.INVARIANT in goals:
            self._lemmas.append((goals[GoalKind.INVARIANT], result))
        return result

    def discharge(self, tasks: Sequence[Task]) -> list[Discharged]:
        return self._discharger.discharge(tasks)

    def _conclusion(self, name: Name, found: Sequence[Discharged], started: float, lemmas: Sequence[Lemma]) -> Result:
        """The result for a property that holds if the invariant does and these obligations are proved."""
        is_proved = self.result.verdict is Verdict.HOLDS
        basis = "the variables' types, which are" if self._candidate == "TRUE" else f"{self._candidate}, which is"
        doubt = "" if is_proved else f"it rests on {basis} not proved"
        return self._result(name, found, started, doubt, [self.result, *(result for _, result in lemmas)])

    def _induction(self, parts: Sequence[Conjunct]) -> Iterator[Task]:
        encoding, specification = self.encoding, self._model.specification
        constraints, on_steps = specification.constraints, specification.action_constraints
        whole, initial = self.invariant, encoding.initial
        plain = [Task(titles.assumptions_defined(specification.assumptions_name), encoding.assumptions_defined)]
        base = encoding.query([initial], whole)
        breaks = self._confirm(initial, partial(Replay.breaks, name=self._candidate, kind=GoalKind.INVARIANT))
        plain.append(Task(titles.initial_defined(), base.defined, confirm=breaks))
        if constraints:
            plain.append(
                Task(_defined("The constraint", IMPLIES), encoding.query([whole], all_of(constraints)).defined)
            )
        yield from filter(asks_something, plain)
        yield Task(titles.base_case(1, self._candidate), base.truth, confirm=breaks)
        for action in encoding.actions:
            given: list[Expr | Action] = [*self._explored, action]
            for part in parts:
                breaks = self._confirm(action, partial(Replay.breaks_conjunct, conjunct=part.name), part.name)
                claim = encoding.query(given, primed(_labelled(part))).truth
                yield Task(titles.preserves(action.name, part.name), claim, action.location, part.location, breaks)
            defined = encoding.query(given, primed(whole)).defined
            plain = [Task(titles.defined(action.name), defined, action.location, confirm=self._confirm_undefined())]
            if on_steps:
                title = _defined("The action constraint", STEP, action.name)
                plain.append(Task(title, encoding.query(given, all_of(on_steps)).defined, action.location))
            yield from filter(asks_something, plain)

    def _follows(self, name: Name, kind: GoalKind, goal: Expr, lemmas: Sequence[Lemma]) -> Iterator[Task]:
        known = [self.invariant, *(lemma for lemma, _ in lemmas)]
        cases: dict[Action | None, Sequence[Expr | Action]] = {}
        if kind is GoalKind.STEP:  # an invariant is true after the step too
            facts = [*known, *self._explored[1:], *(primed(each) for each in known if each.level is Level.STATE)]
            cases = {action: [*facts, action] for action in self.encoding.actions}
        elif kind is GoalKind.INITIAL:
            cases = {self.encoding.initial: [self.encoding.initial]}
        elif kind is not GoalKind.TEMPORAL:
            cases = {None: [*known, *self._explored[1:]] if kind is GoalKind.DEADLOCK else known}
        for action, given in cases.items():
            step = action if kind is GoalKind.STEP else None
            title, at = titles.follows(kind, name, step.name if step else ""), step.location if step else None
            query = self.encoding.query(given, goal)
            breaks = self._confirm(action, partial(Replay.breaks, name=name, kind=kind), name, kind)
            yield Task(title, query.truth, at, defined_at(goal), breaks)
            if query.defined.goal is not TRUE:
                title = _defined(name, title.kind, title.action)._replace(subject=name)
                yield Task(title, query.defined, at, defined_at(goal), breaks)

    def _confirm(
        self,
        action: Action | None,
        how: Callable[[Replay], Confirmed | None],
        name: Name | None = None,
        kind: GoalKind | None = None,
    ) -> Callable[[Structure, Reader, Confirming], Found | None]:
        """What breaks is this kind of goal of the property `name`, or else the candidate or that conjunct of it."""

        def broken(specification: Specification) -> Expr:
            if name is not None and kind:
                return goals_of(specification, name)[kind]
            whole = specification.expression(self._candidate)
            return next((each.expr for each in conjuncts(whole, self._candidate) if each.name == name), whole)

        def confirm(structure: Structure, reader: Reader, confirming: Confirming) -> Found | None:
            states = list(map(confirming.state, states_in(self.encoding, action, structure, reader)))
            last = Fact(
                broken(confirming.instance.specification), states if kind is GoalKind.STEP else states[-1:], False
            )
            return confirming.replayed(states, None if action and action.is_initial else self._candidate, how, last)

        return confirm

    def _confirm_undefined(self) -> Callable[[Structure, Reader, Confirming], Found | None]:
        return self._confirm(None, Replay.step_out_of_candidate)

    def _result(
        self, name: Name, found: Sequence[Discharged], started: float, doubt: str, lemmas: Sequence[Result] = ()
    ) -> Result:
        result = concluded(name, found, doubt, self.encoding, lemmas)
        built_in = tuple(each.expr.text for each in self.encoding.built_in)
        return replace(
            result, seconds=monotonic() - started, k=1 if result.verdict is Verdict.HOLDS else None, built_in=built_in
        )


def concluded(
    name: Name, found: Sequence[Discharged], doubt: str, encoding: Encoding, lemmas: Sequence[Result]
) -> Result:
    """`holds` if there is no doubt and all is proved, and otherwise `unknown`. The proof may rest on the lemmas."""
    obligations = [each.obligation for each in found]
    failed = [f"'{each.name}' is not proved" for each in obligations if each.status is Status.FAILED]
    undecided = [
        each.reason if each.kind is FAIRNESS else f"'{each.name}': {each.reason}"
        for each in obligations
        if each.status is Status.UNKNOWN
    ]
    holds = not doubt and all(each.status is Status.PROVED for each in obligations)
    own = [each for discharged in found for each in discharged.certificate]
    certificate = [*(each for lemma in lemmas for each in lemma.certificate), *own]
    assumed = [*encoding.constants.assumptions, *(each for lemma in lemmas for each in lemma.assumptions)]
    return Result(
        name,
        Verdict.HOLDS if holds else Verdict.UNKNOWN,
        ENGINE,
        reason=next(filter(None, [*failed, doubt, *undecided]), ""),
        obligations=tuple(obligations),
        suspects=tuple(each.suspect for each in found if each.suspect is not None),
        certificate=tuple(distinct(certificate)) if holds else (),
        assumptions=tuple(distinct([*assumed, *(each for discharged in found for each in discharged.axioms)])),
    )


def with_refutation(result: Result, found: Sequence[Discharged], after_step: Verdict | None) -> Result:
    """A counterexample in an initial state is a run. Any other gives the verdict `after_step`, if there is one."""
    for obligation, _, _, counterexample, _ in found:
        if counterexample and (obligation.kind is INIT or after_step):
            confirmed, checked_by = counterexample.found
            verdict = confirmed.verdict if obligation.kind is INIT or not after_step else after_step
            cause = (
                f"'{obligation.name}' fails with k = 1" if verdict is after_step else confirmed.result("", "").reason
            )
            reason = ", ".join(filter(None, [cause, counterexample.where]))
            refuted = replace(result, verdict=verdict, reason=reason, trace=obligation.counterexample)
            return replace(refuted, instance=counterexample.instance, checked_by=checked_by)
    return result


def states_in(encoding: Encoding, action: Action | None, structure: Structure, reader: Reader) -> list[list[str]]:
    """The state of a structure, and the one after the action if there is any, as the texts of their values."""
    valuations = [encoding.state[0]] if not (action and action.is_initial) else []
    if action:
        world = next((each for flag, each in encoding.taken(action).worlds if structure.value(flag) is TRUE), None)
        if world is None:
            raise Undecided("the structure takes no step")
        valuations.append(world.current if action.is_initial else world.next)
    return [[reader.text(valuation[variable]) for variable in encoding.variables] for valuation in valuations]


def doubt_about_assumptions(model: OpenModel, encoding: Encoding, discharger: Discharger) -> str:
    """A reason to doubt the assumptions. Empty if they are satisfiable and allow the configuration's values."""
    if not model.open_constants:
        return ""
    decider = discharger.decider
    for name, use in encoding.constants.by_use.items():
        if (value := model.configured(name)) is not None and not isinstance(value, _KINDS[use]):
            return f"the proof takes it that {name} {use.value}, which in the configuration it is not"
    if model.has_instance is not None:
        return "" if model.has_instance else UNSATISFIED
    with suppress(InputError):
        if model.own_instance():
            return ""
    with suppress(Undecided):
        if decider.solve(encoding.satisfiability(), decider.tuning.hopeless_seconds) is None:
            names, stated = ", ".join(model.open_constants), model.specification.assumptions
            texts = "; ".join(each.text for each in stated)
            if any(model.instances()):
                raise InternalFault(f"the interpreter disagrees: some value of {names} satisfies {texts}")
            raise InputError(f"no value of {names} satisfies the ASSUMEs: {texts}", stated[0].location)
        if not encoding.constants.set_aside:
            return ""
    until = monotonic() + decider.tuning.search_seconds
    overlaps = _allowed_overlaps(model) if model.specification.next else ()  # only a behaviour says what to overlap
    model.has_instance = any(chain(model.instances(until), overlaps))
    return "" if model.has_instance else UNSATISFIED


def _labelled(conjunct: Conjunct) -> Expr:
    return labelled(conjunct.name, conjunct.expr)


def _allowed_overlaps(model: OpenModel) -> Iterator[object]:
    for values in overlapping(model, []):
        with suppress(InputError):
            yield model.instance(values)


def _defined(name: Name, kind: ObligationKind, action: str = "") -> Title:
    where = f"on steps of {action}" if action else "initially" if kind is INIT else "under the invariant"
    formula = f"{name} evaluates nothing undefined {where}"
    return Title(f"{name} is defined {where}", kind, formula, action, f"{name} defined")
