"""The product of a system with the automaton of a negated formula (Vardi and Wolper, LICS 1986).

Formulas see only the visible states: `X` means the next visible one, and an atom about a step means the one step
that leaves a visible state. A fair action counts as enabled only in visible states, and as taken in any step. A run
that stays invisible for ever is fair, and is read as if its last visible position repeated.

Where the automaton accepts whatever follows, the product may stutter, and that meets every condition. So engines
look for lassos alone, and `restore` cuts such a one short.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from verifier.core.properties import Connective, Formula, Goal, GoalKind, connect
from verifier.core.system import Assumptions, Command, FairSystem, Run, Step, Stuttering, System
from verifier.core.terms import Term
from verifier.core.walk import Evaluation, Substitution
from verifier.passes.ltl.never_claims import GivenAutomaton, TightGivenAutomaton
from verifier.passes.ltl.tableau import Acceptor, Automaton, Reader


def _refuting(system: System, assumptions: Assumptions, formula: Formula[Term], tight: bool) -> Acceptor:
    terms = system.terms
    if formula.connective is Connective.NEVER:
        assert not assumptions.formulas
        return TightGivenAutomaton(terms, formula) if tight else GivenAutomaton(terms, formula)
    automaton = Automaton(
        terms, connect(Connective.AND, connect(Connective.NOT, formula), *assumptions.formulas), tight
    )
    if not system.stuttering.lets_prefixes_refute(assumptions.formulas):
        automaton.done = terms.false
    return automaton


class _AtEveryState(Reader):
    """Wraps an automaton to take a step in every state. It stands still in invisible states, unless it sees them.

    As a run leaves a visible state, it may guess that no other will come, which sets `vanished`. An automaton that
    has nothing more to read then accepts, if it would accept that last position repeated.
    """

    def __init__(
        self, system: System, inner: Acceptor, definedness: Sequence[Goal[Term]], sees_invisible: bool
    ) -> None:
        super().__init__(terms := system.terms)
        visible = system.visible
        seen = terms.true if sees_invisible else visible
        state_defined, step_defined = (
            terms.all(goal.test for goal in definedness if goal.kind is kind)
            for kind in (GoalKind.INVARIANT, GoalKind.STEP)
        )
        self.initial, self.inputs = dict(inner.initial), list(inner.inputs)
        self.vanished = terms.false if visible is terms.true else self._bit("ltl.vanished")
        may_read = terms.and_(terms.not_(terms.and_(visible, self.vanished)), state_defined)
        self.done = terms.and_(seen, may_read, inner.done)
        self.guard = terms.implies(seen, terms.and_(may_read, step_defined, inner.guard))
        self.updates = {bit: terms.ite(seen, value, bit) for bit, value in inner.updates.items()}
        if visible is not terms.true:
            self.inputs.append(terms.bool_var("ltl.vanishes"))
            hides = terms.not_(Substitution(terms, system.primed)(visible))
            vanishes = terms.and_(self.inputs[-1], hides, terms.true if sees_invisible else inner.accepts_repetition())
            self.updates[self.vanished] = terms.ite(visible, vanishes, self.vanished)
        has_accepted = terms.false if sees_invisible else self.vanished
        self.justice = [terms.or_(terms.and_(seen, each), has_accepted) for each in inner.justice or [terms.true]]
        self.seam = inner.seam._replace(closed=terms.or_(inner.seam.closed, self.done, has_accepted))


class Product:
    """The fair runs of `fair` are the runs of `system` that satisfy the assumptions and break the formula.

    Its commands are the system's, in order, and then those that stutter. None is taken where it would be undefined or
    overflow, or where one of the goals in `definedness` is false, so a proof must rule those out on the system itself.

    If it is `tight`, it is only for `Looping`, which with the automaton's seam needs no more steps for a lasso than
    the system does. Raises Unsupported.
    """

    def __init__(
        self,
        system: System,
        assumptions: Assumptions,
        formula: Formula[Term],
        definedness: Sequence[Goal[Term]] = (),
        tight: bool = False,
    ) -> None:
        self._system = system
        terms, visible = system.terms, system.visible
        refuting = _refuting(system, assumptions, formula, tight)
        self.automaton = automaton = _AtEveryState(system, refuting, definedness, formula.sees_invisible)
        self._events: dict[Term, Term] = {}  # the event that reports each condition

        justice = list(automaton.justice)
        compassion = []
        for fairness in assumptions.fairness:
            if fairness.strong:
                compassion.append((self._event(terms.and_(visible, fairness.enabled)), self._event(fairness.taken)))
            else:
                is_excused = terms.or_(terms.and_(visible, terms.not_(fairness.enabled)), automaton.vanished)
                justice.append(terms.or_(is_excused, fairness.taken))
        just = tuple(self._event(condition) for condition in dict.fromkeys(justice) if condition is not terms.true)

        during = system.during_each([*automaton.updates.values(), *self._events, automaton.guard])
        self._originals = {self._extended(each, during[each]): each for each in (*system.commands, None)}
        if automaton.done is not terms.false:
            # Tuning: this is a command of its own, since it would make another command's relation far larger.
            events = dict.fromkeys(self._events.values(), terms.true)
            self._originals[Command("stuttering", None, (), automaton.done, {}, terms.false, terms.false, events)] = (
                None
            )
        self.stutterings = len(self._originals) - len(system.commands)  # how many of the last commands stutter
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
        steps = [self._original(step) for step in run.steps]
        for index, state in enumerate(run.states):
            if Evaluation(state)(self.automaton.done):
                return Run(states[: index + 1], steps[:index])
        return Run(states, steps, run.loop)

    def _original(self, step: Step) -> Step:
        command = step.command and self._originals[step.command]
        if command is None:
            return Step(None)
        return Step(command, {name: step.inputs[name] for name in command.inputs if name in step.inputs})

    def _event(self, condition: Term) -> Term:
        if condition not in self._events:
            self._events[condition] = self._system.terms.bool_var("fair")
        return self._events[condition]

    def _extended(self, original: Command | None, during: Mapping[Term, Term]) -> Command:
        system, automaton, terms = self._system, self.automaton, self._system.terms
        command = original or self._stuttering()
        fires = system.fires(original) if original else command.guard
        updates = {bit: during[value] for bit, value in automaton.updates.items()}
        events = {event: during[condition] for condition, event in self._events.items()}
        return replace(
            command,
            inputs=(*command.inputs, *automaton.inputs),
            guard=terms.and_(fires, during[automaton.guard]),
            updates={**command.updates, **{bit: value for bit, value in updates.items() if value is not bit}},
            error=terms.false,
            overflow=terms.false,
            events={event: value for event, value in events.items() if value is not terms.false},
        )

    def _stuttering(self) -> Command:
        system, terms = self._system, self._system.terms
        guard = terms.true if system.stuttering is Stuttering.ALWAYS else system.stuck()
        return Command("stuttering", None, (), guard, {}, error=terms.false, overflow=terms.false)
