"""States as BDDs. Each bit of a state variable has its next value on the level below."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import attrgetter

from verifier.core.limits import Budget
from verifier.core.system import System
from verifier.core.terms import AND as CONJUNCTION
from verifier.core.terms import OR, VAR, Term
from verifier.core.walk import Assignment, support
from verifier.engines.bdd.gates import Everywhere, TooLarge, Within
from verifier.engines.bdd.tuning import BddTuning
from verifier.solvers.bdd import Bdd, Manager
from verifier.solvers.bits.bitblast import Blaster, decode, width


class Space:
    def __init__(self, system: System, order: Sequence[Term], cache_bits: int, budget: Budget) -> None:
        """`order` has the state variables and the inputs, the top one first."""
        self.budget, self.tuning = budget, budget.tuning(BddTuning)
        self._levels: dict[Term, range] = {}  # the lowest bit first
        level = self.tuning.spare_levels
        for variable in order:
            level = self._place(variable, level, variable in system.primed)
        self.manager = Manager(level, cache_bits, self.memory_gb)
        self._blaster = Blaster(Everywhere(self.manager, self.tuning.gate_nodes), self._bits)
        self._too_large: set[Term] = set()
        self._unions: dict[tuple[Term, ...], tuple[Bdd, list[Term]]] = {}
        self._unchanged: dict[range, Bdd] = {}  # by a variable's levels
        self.of = self._blaster.bit  # `of` and `stored` raise TooLarge
        self.stored = self._blaster.stored

    @property
    def memory_gb(self) -> float | None:
        return min(filter(None, [self.budget.memory_gb, self.tuning.most_gb]), default=None)

    def _place(self, variable: Term, level: int, has_next: bool) -> int:
        stride = 2 if has_next else 1
        end = level + stride * width(variable)
        self._levels[variable] = range(level, end, stride)[::-1]
        return end

    def put_on_top(self, variables: Iterable[Term]) -> None:
        """Puts the variables on the spare top levels, if they fit. Those of an earlier call must be out of use."""
        level = 0
        for variable in variables:
            if level + 2 * width(variable) <= self.tuning.spare_levels:
                level = self._place(variable, level, True)

    def levels(self, variable: Term) -> range:
        if variable not in self._levels:
            self._place(variable, self.manager.variables, True)
            self.manager.add_variables(2 * width(variable))
        return self._levels[variable]

    def _bits(self, variable: Term) -> list[Bdd]:
        return [self.manager.var(level) for level in self.levels(variable)]

    def projected(self, states: Bdd, variables: Iterable[Term]) -> Bdd:
        return states.exists(self.manager.all_but(self.levels_of(variables)))

    def levels_of(self, variables: Iterable[Term]) -> list[int]:
        return [level for variable in variables for level in self.levels(variable)]

    def in_range(self, variables: Iterable[Term]) -> Bdd:
        return self.manager.all(map(self._blaster.in_range, variables))

    def unchanged(self, variables: Iterable[Term]) -> Bdd:
        """The pairs of a state and a next one that agree on the variables."""
        var, same = self.manager.var, self.manager.true
        for levels in sorted(map(self.levels, variables), key=attrgetter("start"), reverse=True):
            if levels not in self._unchanged:
                self._unchanged[levels] = self.manager.all(var(level).equiv(var(level + 1)) for level in levels)
            same &= self._unchanged[levels]
        return same

    def where(self, states: Bdd, term: Term) -> Bdd:
        """The part of `states` where the term is true. Tuning: a large term is often trivial on those states."""
        if term.op is CONJUNCTION and not self._is_small(term):
            for part in term.args:
                states = self.where(states, part)
                if not states.satisfiable():
                    break
            return states
        if term.op is OR and len(term.args) > 4 and not self._is_small(term):
            return self.manager.any([states & self._on(states, part) for part in term.args])
        return states & self._on(states, term)

    def _is_small(self, term: Term) -> bool:
        """Whether the term reads so few bits that its diagram cannot be large."""
        seen, stack, bits = {term}, [term], 0
        while stack and bits <= self.tuning.small_bits and len(seen) < 500:
            part = stack.pop()
            bits += width(part) if part.op is VAR else 0
            stack += [arg for arg in part.args if arg not in seen]
            seen.update(part.args)
        return not stack and bits <= self.tuning.small_bits

    def _on(self, states: Bdd, term: Term) -> Bdd:
        return self.stored_on(states, term, term)[0] if term.args or term.op is VAR else self.of(term)

    def stored_on(self, states: Bdd, term: Term, variable: Term) -> Sequence[Bdd]:
        """The bits that `stored` gives, but right only on `states`. This never raises TooLarge."""
        if term not in self._too_large:
            try:
                return self.stored(term, variable)
            except TooLarge:
                self._too_large.add(term)
        care = self.projected(states, support([term]))
        return Blaster(Within(self.manager, care), lambda each: [bit & care for bit in self._bits(each)]).stored(
            term, variable
        )

    def may_meet(self, states: Bdd, cases: Sequence[Term]) -> Sequence[Term]:
        """The cases, less some that are false on all of `states`. Tuning: small cases are tried together."""
        key = tuple(cases)
        if key not in self._unions:
            union, others = self.manager.false, []
            for case in cases:
                wider = union | self._on(self.manager.true, case) if self._is_small(case) else None
                if wider is None or wider.node_count() > self.tuning.cluster_nodes:
                    others.append(case)
                else:
                    union = wider
            self._unions[key] = union, others
        union, others = self._unions[key]
        return cases if (states & union).satisfiable() else others

    def pause(self) -> None:
        """Checks the budget and collects garbage between operations, which are uninterruptible. Raises Exhausted."""
        self.budget.seconds_left()
        self.manager.tidy()

    def pick(self, states: Bdd, variables: Iterable[Term]) -> Assignment:
        """The variables' values in one member of `states`. A bit that is free is 0."""
        cube = states.pick_cube()
        assert cube is not None
        return {each: decode(each, [n < len(cube) and bool(cube[n]) for n in self.levels(each)]) for each in variables}

    def point(self, assignment: Assignment, is_next: bool = False) -> Bdd:
        return self.manager.cube((level + is_next, bit) for level, bit in self._literals(assignment))

    def has(self, states: Bdd, state: Assignment) -> bool:
        return states.eval(self._literals(state))

    def _literals(self, assignment: Assignment) -> list[tuple[int, bool]]:
        return [
            (level, bool(value - int(variable.lo) >> place & 1))
            for variable, value in assignment.items()
            for place, level in enumerate(self.levels(variable))
        ]
