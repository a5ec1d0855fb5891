"""A system's states and steps in an obligation. A step is a relation, so nothing is substituted into a witness."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.core.system import Command, System
from verifier.core.terms import Term
from verifier.solvers.standalone import Library, Refutation

MANY_ACTIONS = 20

State = dict[Term, str]  # the constant that stands for each variable


def by_action(system: System, or_process: bool = False) -> dict[str, list[Command]]:
    groups: dict[str, list[Command]] = {}
    for command in system.commands:
        groups.setdefault((or_process and command.group) or command.action, []).append(command)
    return groups


def by_action_or_process(system: System) -> dict[str, list[Command]]:
    """A solver reads the invariant for each obligation, so where actions are many, those of a process share theirs."""
    return by_action(system, len({command.action for command in system.commands}) > MANY_ACTIONS)


class Steps:
    def __init__(self, system: System) -> None:
        self._system = system
        # Unlike the system's primed variables these have no range, so no simplification assumes one.
        new = {True: system.terms.bool_var, False: system.terms.int_var}
        self._next = {each: new[each.is_bool](f"{each.name.partition('#')[0]}'") for each in system.variables}
        inputs = (each for command in system.commands for each in command.inputs)
        self.library = Library([*system.variables, *self._next.values(), *inputs], system.variables)
        self._relations: dict[tuple[object, ...], tuple[Term, list[Term]]] = {}

    def any_state(self) -> tuple[Refutation, State]:
        script = Refutation(self.library)
        return script, {variable: script.constant(variable, 0) for variable in self._system.variables}

    def initial_state(self) -> tuple[Refutation, State]:
        script, state = self.any_state()
        script.assume(script.call("Init", self._system.initial, state, "init"))
        return script, state

    def is_wellformed(self, script: Refutation, state: State) -> list[str]:
        wellformed = self._system.wellformed
        return [] if wellformed is self._system.terms.true else [script.call("well formed", wellformed, state)]

    def take(
        self,
        script: Refutation,
        action: str,
        commands: Sequence[Command],
        states: list[State],
        events: tuple[Term, ...] = (),
    ) -> State:
        taken, after = self.step(script, action, commands, states, events)
        script.assume(taken)
        return after

    def step(
        self,
        script: Refutation,
        action: str,
        commands: Sequence[Command],
        states: list[State],
        events: tuple[Term, ...] = (),
        in_range: bool = True,
    ) -> tuple[str, State]:
        """The formula that one of the commands is taken from the last state, and the state that it leads to."""
        relation, changed = self._relation(tuple(commands), events)
        new = {variable: script.constant(variable, len(states), in_range) for variable in changed}
        values = states[-1] | {self._next[variable]: symbol for variable, symbol in new.items()}
        return script.call(action, relation, values, f"step{len(states)}"), states[-1] | new

    def _relation(self, commands: tuple[Command, ...], events: tuple[Term, ...]) -> tuple[Term, list[Term]]:
        """The commands as a relation, and the variables that they may change."""
        if (key := (commands, events)) not in self._relations:
            system, terms = self._system, self._system.terms
            written = {v for command in commands for v, value in command.updates.items() if value is not v}
            changed = [variable for variable in system.variables if variable in written]
            cases = [
                terms.and_(
                    system.fires(command),
                    *(terms.eq(self._next[each], command.updates.get(each, each)) for each in changed),
                    *(terms.eq(event, command.events.get(event, terms.false)) for event in events),
                )
                for command in commands
            ]
            self._relations[key] = terms.any(cases), changed
        return self._relations[key]
