"""A program's properties as goals over terms."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from verifier.core.properties import A, Connective, Edge, Formula, Goal, GoalKind, Property, atom
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.promela import program as p
from verifier.promela.compiler.encoding import Encoding
from verifier.promela.properties import (
    AtLabel,
    BuiltIn,
    Evaluates,
    Held,
    Reading,
    bad_states,
    built_ins,
    conjuncts,
    trace_named,
)
from verifier.promela.reads import about_the_trace, looks_inside_atomics
from verifier.promela.searches import has_claim, only_where

Runs = Mapping[str, Sequence[Formula[Reading]]]  # the built-in temporal properties, by name


def formula_of(program: p.Program, name: str) -> Formula[p.Expr]:
    return program.ltl[name] if name in program.ltl else program.formula(name)


def counts_steps(formula: Formula[A]) -> bool:
    if formula.connective is Connective.NEVER:
        return not bad_states(formula)
    return formula.connective is Connective.NEXT or any(map(counts_steps, formula.operands))


def readings_of(runs: Runs) -> list[Reading]:
    return [reading for formulas in runs.values() for formula in formulas for reading in formula.atoms()]


def expressions_of(formulas: Mapping[str, Formula[p.Expr]], runs: Runs) -> list[p.Expr]:
    read = [each.expr for each in readings_of(runs) if isinstance(each, Evaluates)]
    return list(dict.fromkeys([*read, *(expr for formula in formulas.values() for expr in formula.atoms())]))


def _goals_about_runs(name: str, formula: Formula[Term], system: System) -> list[Goal[Term]]:
    terms, tests = system.terms, list(formula.atoms())

    def avoids(edge: Edge) -> Term:
        needed = (tests[index] if truth else terms.not_(tests[index]) for index, truth in edge.condition)
        return terms.not_(terms.and_(system.visible, *needed))

    if edges := bad_states(formula):
        return [Goal(GoalKind.INVARIANT, edge.text, atom(avoids(edge)), edge.location) for edge in edges]
    return [Goal(GoalKind.TEMPORAL, formula.text or name, formula)]


class Claims:
    """Create this before compiling the steps, since an atom can make a step end at a node. Call `claim` afterwards."""

    def __init__(self, encoding: Encoding, formulas: Mapping[str, Formula[p.Expr]], runs: Runs) -> None:
        self._encoding, self._formulas, self._runs = encoding, formulas, runs
        read = (*expressions_of(formulas, runs), *about_the_trace(encoding.program))
        self._atoms = {expr: encoding.evaluate(expr) for expr in read}

    def claim(self, name: str, system: System, finish: Callable[[Term], Term]) -> Property[Term]:
        claim, terms = self._in_every_search(name, system, finish), system.terms
        wanted = has_claim(self._encoding.program, name)
        if wanted is None or len(self._encoding.detail.searches) == 1:
            return claim
        applies = terms.eq(self._encoding.layout.claim.value, terms.integer(int(wanted)))

        def restricted(goal: Goal[Term]) -> Formula[Term]:
            if goal.kind is GoalKind.TEMPORAL:
                return only_where(applies, goal.formula)
            return goal.formula.translated(lambda test: terms.implies(applies, test))

        return replace(claim, goals=tuple(replace(goal, formula=restricted(goal)) for goal in claim.goals))

    def _in_every_search(self, name: str, system: System, finish: Callable[[Term], Term]) -> Property[Term]:
        terms, visible = system.terms, system.visible
        built_in = built_ins(self._encoding.program).get(name)
        if built_in is BuiltIn.ASSERTIONS:
            goal = Goal(GoalKind.STEP, name, atom(terms.not_(self._encoding.assert_fails)))
            return Property(name, (goal,), errors_violate=True)
        if built_in is BuiltIn.RESERVATIONS:
            at_rest = atom(terms.not_(finish(self._encoding.breaks_reservation(visible))))
            in_passing = atom(terms.not_(self._encoding.trespasses))
            return Property(name, (Goal(GoalKind.INVARIANT, name, at_rest), Goal(GoalKind.STEP, name, in_passing)))
        if built_in is BuiltIn.DEADLOCK:
            return Property(name, (Goal(GoalKind.DEADLOCK, name, atom(self._all_may_end())),))
        if built_in in (BuiltIn.TRACE, BuiltIn.NOTRACE):
            holds, _ = self._atoms[trace_named(self._encoding.program, name).holds]
            return Property(name, (Goal(GoalKind.INVARIANT, name, atom(holds)),))
        if built_in:
            runs = (
                each.translated(lambda reading: finish(self._reading(reading, system))) for each in self._runs[name]
            )
            return Property(name, tuple(goal for each in runs for goal in _goals_about_runs(name, each, system)))
        undefined: dict[GoalKind, list[Term]] = {}  # by the kind of goal that has the atom
        earlier: dict[GoalKind, list[Term]] = {}  # goals of one kind are evaluated in order, until one is undefined

        def test(kind: GoalKind, expr: p.Expr) -> Term:
            holds, failure = map(finish, self._atoms[expr])
            is_judged = terms.true if kind is GoalKind.INVARIANT and looks_inside_atomics([expr]) else visible
            undefined.setdefault(kind, []).append(terms.and_(is_judged, failure))
            return terms.or_(holds, failure)

        goals: list[Goal[Term]] = []
        is_whole_text = name not in self._encoding.program.ltl and self._formulas[name].atom is not None
        for part in conjuncts(self._formulas[name]):
            title = part.text or name  # as the interpreter has it, which replays a goal by its name
            if part.connective is Connective.ALWAYS and part.operands[0].atom is not None:
                kind, part = GoalKind.INVARIANT, part.operands[0]
            elif part.atom is not None:
                kind = GoalKind.INVARIANT if is_whole_text else GoalKind.INITIAL
            else:
                kind = GoalKind.TEMPORAL
            formula = part.translated(partial(test, kind))
            if kind is not GoalKind.TEMPORAL and formula.atom:
                earlier.setdefault(kind, []).append(undefined[kind][-1])
                formula = replace(formula, atom=terms.or_(formula.atom, *earlier[kind]))
            if kind is GoalKind.INVARIANT and formula.atom and not looks_inside_atomics(part.atoms()):
                formula = replace(formula, atom=terms.implies(visible, formula.atom))
            goals.append(Goal(kind, title, formula, next(part.atoms()).location))

        def defined(kind: GoalKind, *of_kinds: GoalKind) -> tuple[Goal[Term], ...]:
            test = terms.not_(terms.any(f for each in of_kinds for f in undefined.get(each, ())))
            return () if test is terms.true else (Goal(kind, f"{name} is defined", atom(test), is_definedness=True),)

        goals += defined(GoalKind.INITIAL, GoalKind.INITIAL)
        goals += defined(GoalKind.INVARIANT, GoalKind.INVARIANT, GoalKind.TEMPORAL)
        return Property(name, tuple(goals), atoms_defined=defined(GoalKind.INVARIANT, GoalKind.TEMPORAL))

    def _reading(self, reading: Reading, system: System) -> Term:
        terms, layout = system.terms, self._encoding.layout
        if isinstance(reading, Evaluates):
            holds, failure = self._atoms[reading.expr]
            return failure if reading.to_error else terms.and_(holds, terms.not_(failure))
        if isinstance(reading, AtLabel):
            places = ((process, node) for process in layout.processes.values() for node in process.codes)
            return terms.any(layout.is_at({}, each, node) for each, node in places if node.has_label(reading.prefix))
        return terms.not_(system.visible) if isinstance(reading, Held) else system.stuck()

    def _all_may_end(self) -> Term:
        terms, layout = self._encoding.terms, self._encoding.layout
        waiting = (
            layout.is_at({}, process, node)
            for process in layout.processes.values()
            for node in process.codes
            if node is not process.seat.proctype.end and not node.has_label("end")
        )
        unfinished = terms.false
        if trace := self._encoding.program.trace:
            some_are_left = terms.any(layout.exists({}, process) for process in layout.processes.values())
            unfinished = terms.and_(some_are_left, terms.not_(self._atoms[trace.may_end][0]))
        return terms.not_(terms.any([*waiting, unfinished]))
