"""States and commands as BDDs. Each bit of a state variable has its next value on the level below."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from verifier.core.errors import InternalFault
from verifier.core.system import Command, Step, System
from verifier.core.terms import AND as CONJUNCTION
from verifier.core.terms import OR, VAR, Term
from verifier.core.walk import Assignment
from verifier.passes.bitblast import Blaster, decode, width
from verifier.solvers.bdd import AND, Bdd, Manager, Renaming
from verifier.solvers.solver import Budget

# Tuning: the automata of temporal formulas are best on top, so this many levels are kept free there.
SPARE_LEVELS = 128
# Tuning: commands share a relation while it stays below this many nodes.
CLUSTER_NODES = 3000
SMALL_BITS = 24


def _is_small(term: Term) -> bool:
    """Whether it has so few bits that its diagram cannot be large."""
    seen, stack, bits = {term}, [term], 0
    while stack and bits <= SMALL_BITS and len(seen) < 500:
        part = stack.pop()
        bits += width(part) if part.op is VAR else 0
        stack += [arg for arg in part.args if arg not in seen]
        seen.update(part.args)
    return not stack and bits <= SMALL_BITS


class Space:
    def __init__(self, system: System, order: Sequence[Term], cache_bits: int, budget: Budget) -> None:
        """`order` has the state variables and the inputs, the top one first."""
        self.budget = budget
        self._levels: dict[Term, Sequence[int]] = {}  # the lowest bit first
        level = SPARE_LEVELS
        for variable in order:
            level = self._place(variable, level, variable in system.primed)
        self.manager = Manager(level, cache_bits, budget.memory_gb)
        self._blaster = Blaster(self.manager, lambda variable: [self.manager.var(n) for n in self.levels(variable)])
        self._unions: dict[tuple[Term, ...], tuple[Bdd, list[Term]]] = {}
        self.of = self._blaster.bit
        self.stored = self._blaster.stored

    def _place(self, variable: Term, level: int, has_next: bool) -> int:
        stride = 2 if has_next else 1
        end = level + stride * width(variable)
        self._levels[variable] = range(level, end, stride)[::-1]
        return end

    def put_on_top(self, variables: Iterable[Term]) -> None:
        """Those that an earlier call put there must be out of use."""
        level = 0
        for variable in variables:
            if level + 2 * width(variable) <= SPARE_LEVELS:
                level = self._place(variable, level, True)

    def levels(self, variable: Term) -> Sequence[int]:
        if variable not in self._levels:
            self._place(variable, self.manager.variables, True)
            self.manager.add_variables(2 * width(variable))
        return self._levels[variable]

    def levels_of(self, variables: Iterable[Term]) -> list[int]:
        return [level for variable in variables for level in self.levels(variable)]

    def in_range(self, variables: Iterable[Term]) -> Bdd:
        return self.manager.all(map(self._blaster.in_range, variables))

    def where(self, states: Bdd, term: Term) -> Bdd:
        """The part of `states` where the term is true. Tuning: a large formula is often trivial on them."""
        if _is_small(term):
            return states & self.of(term)
        if term.op is CONJUNCTION:
            for part in term.args:
                states = self.where(states, part)
                if not states.satisfiable():
                    break
            return states
        if term.op is OR and len(term.args) > 4:
            return self.manager.any([states & self.of(part) for part in term.args])
        return states & self.of(term)

    def may_meet(self, states: Bdd, cases: Sequence[Term]) -> Sequence[Term]:
        """The terms, without some that are false on all of these states. Tuning: small ones are tried together."""
        key = tuple(cases)
        if key not in self._unions:
            union, others = self.manager.false, []
            for case in cases:
                wider = union | self.of(case) if _is_small(case) else None
                if wider is None or wider.node_count() > CLUSTER_NODES:
                    others.append(case)
                else:
                    union = wider
            self._unions[key] = union, others
        union, others = self._unions[key]
        return cases if (states & union).satisfiable() else others

    def pause(self) -> None:
        """Between operations, which cannot be interrupted. Raises Exhausted."""
        self.budget.seconds_left()
        self.manager.tidy()

    def pick(self, states: Bdd, variables: Iterable[Term]) -> Assignment:
        """Values from one member. A bit that is free is 0."""
        cube = states.pick_cube()
        assert cube is not None
        return {each: decode(each, [n < len(cube) and bool(cube[n]) for n in self.levels(each)]) for each in variables}

    def point(self, assignment: Assignment) -> Bdd:
        return self.manager.cube(
            (level, bool(value - int(variable.lo) >> place & 1))
            for variable, value in assignment.items()
            for place, level in enumerate(self.levels(variable))
        )


class Relation:
    """Steps that change only the variables in `written`. It holds for each of them, and says nothing of the rest."""

    def __init__(self, space: Space, written: frozenset[Term], pairs: Bdd, commands: Sequence[Command]) -> None:
        self.space, self.written, self.pairs, self.commands = space, written, pairs, commands

    @cached_property
    def _forward(self) -> tuple[Bdd, Renaming]:
        manager, levels = self.space.manager, self.space.levels_of(self.written)
        return manager.set_of(levels), manager.renaming((level + 1, manager.var(level)) for level in levels)

    @cached_property
    def _reversed(self) -> Bdd:
        manager, levels = self.space.manager, self.space.levels_of(self.written)
        swap = [(level + side, manager.var(level + 1 - side)) for level in levels for side in (0, 1)]
        return self.pairs.substitute(manager.renaming(swap))

    def after(self, states: Bdd) -> Bdd:
        current, rename = self._forward
        return states.apply_exists(AND, self.pairs, current).substitute(rename)

    def before(self, states: Bdd) -> Bdd:
        current, rename = self._forward
        return states.apply_exists(AND, self._reversed, current).substitute(rename)

    def loops(self) -> Bdd:
        """The states that step to themselves."""
        return self.pairs.substitute(self._forward[1])

    def restricted(self, changes: Mapping[Term, Bdd]) -> Relation:
        pairs = self.pairs & self.space.manager.all(changes[each] for each in self.written if each in changes)
        return self if pairs == self.pairs else Relation(self.space, self.written, pairs, self.commands)

    def joined(self, other: Relation) -> Relation:
        written = self.written | other.written
        pairs = self._keeping(written) | other._keeping(written)
        return Relation(self.space, written, pairs, [*self.commands, *other.commands])

    def _keeping(self, written: frozenset[Term]) -> Bdd:
        manager, levels = self.space.manager, self.space.levels_of(written - self.written)
        same = manager.true
        for level in sorted(levels, reverse=True):
            same &= manager.var(level).equiv(manager.var(level + 1))
        return self.pairs & same


class Transitions:
    """A system's commands as relations, one for each process where that stays small."""

    def __init__(self, space: Space, system: System) -> None:
        self.space, self.system = space, system
        self._effects: dict[Command, Bdd] = {}

    @cached_property
    def all(self) -> list[Relation]:
        return self.those(lambda command: self.system.terms.true)

    def those(self, condition: Callable[[Command], Term]) -> list[Relation]:
        """The steps of each command where its condition, on the state and the inputs, is true."""
        groups: dict[str, list[Relation]] = {}
        for relation in self._singly(condition):
            cluster = groups.setdefault(relation.commands[0].group, [])
            joined = cluster[-1].joined(relation) if cluster else None
            if joined and joined.pairs.node_count() <= CLUSTER_NODES:
                cluster[-1] = joined
            else:
                cluster.append(relation)
        return [relation for cluster in groups.values() for relation in cluster]

    def _singly(self, condition: Callable[[Command], Term]) -> Iterator[Relation]:
        space = self.space
        for command in self.system.commands:
            if (wanted := condition(command)) is not self.system.terms.false:
                inputs = space.manager.set_of(space.levels_of(command.inputs))
                pairs = self._effect(command).apply_exists(AND, space.of(wanted), inputs)
                space.pause()
                if pairs.satisfiable():
                    yield Relation(space, frozenset(command.updates), pairs, [command])

    def _effect(self, command: Command) -> Bdd:
        if command not in self._effects:
            space, manager = self.space, self.space.manager
            effect = space.where(space.in_range(command.inputs), self.system.fires(command))
            bits = [
                pair
                for v, value in command.updates.items()
                for pair in zip(space.levels(v), space.stored(value, v), strict=True)
            ]
            for level, value in sorted(bits, key=lambda pair: -pair[0]):
                effect &= manager.var(level + 1).equiv(value)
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
        space = self.space
        changed = {variable for variable, value in state.items() if successor[variable] != value}
        here = space.point(state)
        for command in commands:
            if changed <= command.updates.keys():
                target = space.manager.cube(
                    (level + 1, bool(successor[v] - int(v.lo) >> place & 1))
                    for v in command.updates
                    for place, level in enumerate(space.levels(v))
                )
                found = here & target & self._effect(command)
                found = space.where(found, condition(command)) if condition else found
                if found.satisfiable():
                    return Step(command, space.pick(found, command.inputs))
        raise InternalFault("a relation has a step that none of its commands takes")
