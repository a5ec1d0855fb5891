"""The product of a system with the automaton of a negated formula (Vardi and Wolper, LICS 1986).

Formulas see only the visible states: `X` means the next visible one, and an atom about a step means the one step
that leaves a visible state. A fair action counts as enabled only in visible states, and as taken in any step.

Where the automaton accepts whatever follows, the product only stutters, and that meets every condition. So engines
look for lassos alone, and `restore` cuts such a one short.
"""

from __future__ import annotations

from dataclasses import replace

from verifier.core.properties import Connective, Formula, connect
from verifier.core.system import Assumptions, Command, FairSystem, Run, Step, Stuttering, System
from verifier.core.terms import Term
from verifier.core.walk import Evaluation
from verifier.passes.automaton import Automaton, GivenAutomaton


def _refuting(system: System, assumptions: Assumptions, formula: Formula[Term]) -> Automaton | GivenAutomaton:
    if formula.connective is Connective.NEVER:
        assert not assumptions.formulas
        return GivenAutomaton(system.terms, formula)
    return Automaton(system.terms, connect(Connective.AND, connect(Connective.NOT, formula), *assumptions.formulas))


class Product:
    """The fair runs of `fair` are the runs of `system` that satisfy the assumptions and break the formula.

    Its commands are the system's, in order, and then stuttering. None is taken where it would be undefined or
    overflow, so a proof must rule those out on the system itself. Raises Unsupported.
    """

    def __init__(self, system: System, assumptions: Assumptions, formula: Formula[Term]) -> None:
        self._system = system
        terms, visible = system.terms, system.visible
        self.automaton = automaton = _refuting(system, assumptions, formula)
        self._done = terms.and_(visible, automaton.done)
        self._guard = terms.implies(visible, automaton.guard)
        reads = terms.and_(visible, terms.not_(self._done))
        self._updates = {bit: terms.ite(reads, value, bit) for bit, value in automaton.updates.items()}
        self._events: dict[Term, Term] = {}  # by the condition that each reports

        justice = [terms.and_(visible, condition) for condition in automaton.justice] or [visible]
        compassion = []
        for fairness in assumptions.fairness:
            if fairness.strong:
                compassion.append((self._event(terms.and_(visible, fairness.enabled)), self._event(fairness.taken)))
            else:
                justice.append(terms.or_(terms.and_(visible, terms.not_(fairness.enabled)), fairness.taken))
        just = tuple(self._event(condition) for condition in dict.fromkeys(justice) if condition is not terms.true)

        self._originals = {self._extended(command): command for command in (*system.commands, None)}
        first = (bit if value else terms.not_(bit) for bit, value in automaton.initial.items())
        product = replace(
            system,
            variables=(*system.variables, *automaton.variables),
            primed={**system.primed, **{bit: terms.bool_var(f"{bit.name}'") for bit in automaton.variables}},
            initial=terms.and_(system.initial, *first),
            commands=tuple(self._originals),
            events=tuple(self._events.values()),
        )
        self.fair = FairSystem(product, just, tuple(compassion))

    def restore(self, run: Run) -> Run:
        states = [{variable: state[variable] for variable in self._system.variables} for state in run.states]
        steps, loop = [self._original(step) for step in run.steps], run.loop
        for index, state in enumerate(run.states):
            if Evaluation(state)(self._done):
                return Run(states[: index + 1], steps[:index])
        # The system may have entered its loop before the automaton did.
        while loop and (states[loop - 1], steps[loop - 1]) == (states[-1], steps[-1]):
            del states[-1], steps[-1]
            loop -= 1
        return Run(states, steps, loop)

    def _original(self, step: Step) -> Step:
        command = step.command and self._originals[step.command]
        if command is None:
            return Step(None)
        return Step(command, {name: step.inputs[name] for name in command.inputs if name in step.inputs})

    def _event(self, condition: Term) -> Term:
        if condition not in self._events:
            self._events[condition] = self._system.terms.bool_var("fair")
        return self._events[condition]

    def _extended(self, original: Command | None) -> Command:
        terms, during = self._system.terms, self._system.during(original)
        command = original or self._stuttering()
        updates = {bit: during(value) for bit, value in self._updates.items()}
        goes_on = terms.and_(terms.not_(self._done), command.guard, during(self._guard))
        rests = terms.false if original else self._done
        events = {event: terms.or_(rests, during(condition)) for condition, event in self._events.items()}
        return replace(
            command,
            inputs=(*command.inputs, *self.automaton.inputs),
            guard=terms.or_(rests, terms.and_(goes_on, terms.not_(command.error), terms.not_(command.overflow))),
            updates={**command.updates, **{bit: value for bit, value in updates.items() if value is not bit}},
            error=terms.false,
            overflow=terms.false,
            events={event: value for event, value in events.items() if value is not terms.false},
        )

    def _stuttering(self) -> Command:
        system, terms = self._system, self._system.terms
        guard = terms.true if system.stuttering is Stuttering.ALWAYS else system.stuck()
        return Command("stuttering", None, (), guard, {}, error=terms.false, overflow=terms.false)
