"""Commands as relations between a state and the next."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial, reduce
from operator import and_, attrgetter

from verifier.core.errors import InternalFault
from verifier.core.system import Command, Step, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment, support
from verifier.engines.bdd.gates import TooLarge
from verifier.engines.bdd.space import Space
from verifier.solvers.bdd import AND, Bdd, Renaming


def _stores(space: Space, command: Command, stored: Callable[[Term, Term], Sequence[Bdd]]) -> Iterator[Bdd]:
    """Yields, for each written bit from the bottom up, the constraint that its next value is the computed one."""
    bits = (zip(space.levels(each), stored(value, each), strict=True) for each, value in command.updates.items())
    for level, value in sorted((pair for pairs in bits for pair in pairs), key=lambda pair: -pair[0]):
        yield space.manager.var(level + 1).equiv(value)


def _steps_from(space: Space, states: Bdd, command: Command, taken: Term) -> Bdd:
    """The command's steps from these states where `taken` is true, with their inputs."""
    sources = space.where(states & space.in_range(command.inputs), taken)
    if not sources.satisfiable():
        return sources
    return reduce(and_, _stores(space, command, partial(space.stored_on, sources)), sources)


class Relation:
    """Steps that change only the variables in `written`. `pairs` gives next values for those and for no others."""

    def __init__(self, space: Space, written: frozenset[Term], pairs: Bdd, commands: Sequence[Command]) -> None:
        self.space, self.written, self.pairs, self.commands = space, written, pairs, commands

    @cached_property
    def written_levels(self) -> list[int]:
        return self.space.levels_of(self.written)

    @property
    def top(self) -> int:
        """The first level that it reads or writes."""
        read = self.pairs.node_var()
        return min([*self.written_levels, self.space.manager.variables if read is None else read])

    @cached_property
    def _forward(self) -> tuple[Bdd, Renaming]:
        manager, levels = self.space.manager, self.written_levels
        return manager.set_of(levels), manager.renaming((level + 1, manager.var(level)) for level in levels)

    @cached_property
    def _reversed(self) -> Bdd:
        manager, levels = self.space.manager, self.written_levels
        swap = [(level + side, manager.var(level + 1 - side)) for level in levels for side in (0, 1)]
        return self.pairs.substitute(manager.renaming(swap))

    def cover(self, states: Bdd) -> None:
        """Makes sure that the relation has every step from these states."""

    def after(self, states: Bdd) -> Bdd:
        current, rename = self._forward
        return states.apply_exists(AND, self.pairs, current).substitute(rename)

    def before(self, states: Bdd) -> Bdd:
        current, rename = self._forward
        return states.apply_exists(AND, self._reversed, current).substitute(rename)

    def restricted(self, changes: Mapping[Term, Bdd]) -> Relation:
        pairs = self.pairs & self.space.manager.all(changes[each] for each in self.written if each in changes)
        return (
            self
            if pairs == self.pairs and type(self) is Relation
            else Relation(self.space, self.written, pairs, self.commands)
        )

    def joined(self, other: Relation) -> Relation:
        written = self.written | other.written
        mine, theirs = (each.pairs & self.space.unchanged(written - each.written) for each in (self, other))
        return Relation(self.space, written, mine | theirs, [*self.commands, *other.commands])


class LearnedRelation(Relation):
    """A command whose whole relation would be huge, such as one that shifts a queue of bytes.

    As in LTSmin (Blom, van de Pol and Weber, CAV 2010), `pairs` has only the steps from the states that it has
    been asked to cover. `after` covers its argument; everything else is right only from covered states.
    """

    def __init__(self, space: Space, command: Command, taken: Term) -> None:
        super().__init__(space, frozenset(command.updates), space.manager.false, [command])
        self._taken, self._covered = taken, space.manager.false
        self._read = support([taken, *command.updates.values()])
        self._inputs = space.manager.set_of(space.levels_of(command.inputs))

    def cover(self, states: Bdd) -> None:
        new = self.space.projected(states, self._read) & ~self._covered
        if new.satisfiable():
            self._covered |= new
            self.pairs |= _steps_from(self.space, new, self.commands[0], self._taken).exists(self._inputs)
            self.__dict__.pop("_reversed", None)

    def after(self, states: Bdd) -> Bdd:
        self.cover(states)
        return super().after(states)


def _process(relation: Relation) -> str:
    return relation.commands[0].group


class Transitions:
    """A system's commands as relations, one for each process where that stays small."""

    def __init__(self, space: Space, system: System) -> None:
        self.space, self.system = space, system
        self._effects: dict[Command, Bdd | None] = {}
        self._events: dict[Term, list[Relation]] = {}

    @cached_property
    def _each(self) -> list[Relation]:
        return list(self._singly(lambda _: self.system.terms.true))

    @cached_property
    def all(self) -> list[Relation]:
        return self._clustered(self._each, _process)

    @cached_property
    def by_top(self) -> list[Relation]:
        """The same steps, joined where they start at one level, as suits saturation."""
        return self._clustered(self._each, attrgetter("top"))

    def those(self, condition: Callable[[Command], Term]) -> list[Relation]:
        """The relations for the steps of each command where `condition`, on the state and the inputs, is true."""
        return self._clustered(self._singly(condition), _process)

    def of_event(self, event: Term) -> list[Relation]:
        if event is self.system.terms.true:
            return self.all
        if event not in self._events:
            self._events[event] = self.those(partial(self.system.happens, event))
        return self._events[event]

    def _clustered(self, relations: Iterable[Relation], key: Callable[[Relation], object]) -> list[Relation]:
        groups: dict[object, list[Relation]] = {}
        for relation in relations:
            cluster = groups.setdefault(key(relation), [])
            joined = (
                cluster[-1].joined(relation) if cluster and type(cluster[-1]) is type(relation) is Relation else None
            )
            if joined and joined.pairs.node_count() <= self.space.tuning.cluster_nodes:
                cluster[-1] = joined
            else:
                cluster.append(relation)
        return [relation for cluster in groups.values() for relation in cluster]

    def _singly(self, condition: Callable[[Command], Term]) -> Iterator[Relation]:
        space, terms = self.space, self.system.terms
        for command in self.system.commands:
            if (wanted := condition(command)) is terms.false:
                continue
            space.pause()
            with suppress(TooLarge):
                if (effect := self._effect(command)) is not None:
                    inputs = space.manager.set_of(space.levels_of(command.inputs))
                    if (pairs := effect.apply_exists(AND, space.of(wanted), inputs)).satisfiable():
                        yield Relation(space, frozenset(command.updates), pairs, [command])
                    continue
            yield LearnedRelation(space, command, terms.and_(self.system.fires(command), wanted))

    def _effect(self, command: Command) -> Bdd | None:
        """All the command's steps, with their inputs, or None if their diagram is too large."""
        if command not in self._effects:
            self._effects[command], space = None, self.space
            effect = space.in_range(command.inputs) & space.of(self.system.fires(command))
            for store in _stores(space, command, space.stored):
                if (effect := effect & store).node_count() > space.tuning.effect_nodes:
                    return None
            self._effects[command] = effect
        return self._effects[command]

    def step(
        self,
        commands: Iterable[Command],
        state: Assignment,
        successor: Assignment,
        condition: Callable[[Command], Term] | None = None,
    ) -> Step:
        """A step of one of the commands between two states."""
        space, terms = self.space, self.system.terms
        changed = {variable for variable, value in state.items() if successor[variable] != value}
        here = space.point(state)
        for command in commands:
            if changed <= command.updates.keys():
                target = space.point({each: successor[each] for each in command.updates}, is_next=True)
                wanted = condition(command) if condition else terms.true
                found = _steps_from(space, here, command, terms.and_(self.system.fires(command), wanted)) & target
                if found.satisfiable():
                    return Step(command, space.pick(found, command.inputs))
        raise InternalFault("a relation has a step that none of its commands takes")
