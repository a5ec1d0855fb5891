"""A specification as a `core.native.Native`. A state is one word for each variable."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from verifier.core.model import Move, State, Test
from verifier.core.native import Merging, Reduction, Successor, Twin, Wanted
from verifier.kernel import successors
from verifier.kernel.assembler import OWN, Operand, Routine
from verifier.kernel.language import I32, I64
from verifier.kernel.machine_code import ModelCode, code_of, load_library
from verifier.kernel.runtime import Runtime
from verifier.kernel.threads import Thread
from verifier.tla import syntax as s
from verifier.tla.interpreter import TlaMachine
from verifier.tla.interpreter import scope as interpreted
from verifier.tla.interpreter.evaluation import Closed
from verifier.tla.native.actions import Actions, Then
from verifier.tla.native.codec import Codec
from verifier.tla.native.expressions import Expressions
from verifier.tla.native.kernel import functions, images, lazy, numbers, sets, words
from verifier.tla.native.keys import Key, keys, view_of
from verifier.tla.native.scope import Closure, Code, Kind, Names, Scope, Values
from verifier.tla.native.symmetry import Symmetry, symmetry_of
from verifier.tla.native.writer import Writer
from verifier.tla.structure import action_places
from verifier.tla.syntax import Level
from verifier.tla.vacuity import idle_actions


def _formulas_in(closed: Closed) -> list[s.Expr]:
    """The expression, and all that the names in its scope stand for."""
    found, scopes = [closed.expr], [closed.scope]
    for scope in scopes:  # the list grows as it is read
        for meaning in scope.names.values():
            if isinstance(meaning, interpreted.Operator):
                found.append(meaning.body)
                scopes += [meaning.scope] * (meaning.scope not in scopes)
    return found


class TlaNative:
    is_visible = trailer = 0
    is_literal = True

    def __init__(
        self, machine: TlaMachine, runtime: Runtime, wanted: Wanted, counter: s.Variable | None = None
    ) -> None:
        """Of the states that differ only in the `counter`, a breadth-first search needs only the first."""
        load_library(words, numbers, sets, functions, lazy, images)
        self._machine, self._runtime = machine, runtime
        self._specification = specification = machine.specification
        self._count = len(specification.variables)
        self.width = 4 * self._count or 4
        self._codec, self._writer = Codec(specification, runtime), Writer(runtime)
        self._now, self._next = self._reading("now"), self._reading("next")
        self._relation = machine.formula(Level.ACTION)
        self._actions = {name: part for part, name in enumerate(action_places(self._relation))}
        self._tests: dict[tuple[s.Expr, object], Routine] = {}

        limits = [Closed(expr) for expr in (*specification.constraints, *specification.action_constraints)]
        safety = [*limits, *filter(None, map(machine.meaning_of, wanted.goals))]
        symmetry = None if wanted.exact else self._symmetry(safety)
        is_proving = bool(symmetry and symmetry.fixes_constants and not self._trusts(symmetry))
        runtime.configure(is_proving=is_proving)
        self._expressions = expressions = Expressions(self._codec, self._writer, is_proving)
        steps = self._solutions(Level.ACTION)
        for closed in safety:
            self._routine(closed)
        read = set(range(self._count)) if expressions.has_gaps else expressions.read
        view = None if wanted.exact else view_of(specification, read, counter)
        reducing = keys(expressions, self._now, symmetry, view)
        meanings = {test: machine.meaning_of(test) for test in (*wanted.goals, *wanted.atoms)}
        for each in meanings.values():
            self._routine(each)
        initial = self._solutions(Level.STATE)

        self._code = code = self._loaded()
        self.initial, self.successors = code.address(initial), code.address(steps)
        self.twins = {test: self._twin(closed) for test, closed in meanings.items()}
        are_of_steps = [False] * len(specification.constraints) + [True] * len(specification.action_constraints)
        self.constraints = [self._twin(x)._replace(is_of_step=y) for x, y in zip(limits, are_of_steps, strict=True)]
        self.reductions = [self._reduction(key, is_proving) for key in reducing]
        self.sites, self.parts = self._writer.sites, len(self._actions)

    def _reading(self, field: str) -> Values:
        out = self._writer.out
        state = out.recomputed(partial(out.load, I64, OWN, Thread.FIELDS[field].offset))
        return Values({index: out.recomputed(partial(out.load, I32, state, 4 * index)) for index in range(self._count)})

    # Steps and tests

    def _solutions(self, level: Level) -> Routine:
        expressions, formula = self._expressions, self._machine.formula(level)
        expressions.assigns, actions = level, Actions(expressions, level, self._count)
        with self._writer.routine() as routine, actions.alternative():
            routine.is_exported = True
            if level is Level.STATE:
                actions.solve(formula, Scope({}, Values()), Then(partial(self._add, 0, Values()), True))
            else:
                actions.split(formula, Scope({}, self._now, Values()), "Next", self._adding)
        expressions.assigns = Level.ACTION
        return routine

    def _adding(self, action: str) -> Then:
        return Then(partial(self._add, self._actions.setdefault(action, len(self._actions)), self._now), True)

    def _add(self, part: int, before: Values, values: Values) -> None:
        out = self._writer.out
        if len(values.words) < self._count:
            self._writer.refusal()
            return
        state = out.call(successors.add_successor, part)
        for index in range(self._count):
            if values.words[index] is not before.words.get(index):
                out.store(I32, state, 4 * index, values.words[index])

    def _routine(self, closed: Closed | None) -> Routine:
        """The instances of a quantified formula share one routine, which takes the address of their values."""
        key = (closed.expr, closed.scope) if closed else (self._relation, None)
        if key not in self._tests:
            out, expressions = self._writer.out, self._expressions
            with self._writer.routine(1) as routine:
                routine.is_exported, self._tests[key] = True, routine
                if closed:
                    bound = {name: out.load(I32, routine.parameters[0], 4 * at) for at, name in enumerate(closed.names)}
                    scope = Scope(self._names(closed.scope, bound, {}), self._now, self._next)
                    if expressions.calls.level(closed.expr, scope.names) is Level.STATE:
                        code = expressions.tabled(partial(expressions.bare, closed.expr, scope))
                    else:
                        code = expressions.value(closed.expr, scope)
                    out.leave(expressions.convert(code, Kind.TRUTH))
        return self._tests[key]

    def _names(self, scope: interpreted.Scope, bound: Mapping[str, Operand], done: dict[object, Names]) -> Names:
        """The names of one of the interpreter's scopes."""
        if scope not in done:
            names: dict[s.Parameter | s.Definition, Code | Closure] = {}
            done[scope] = names
            for name, meaning in scope.names.items():
                if isinstance(meaning, interpreted.Operator):
                    inner = self._names(meaning.scope, bound, done)
                    names[name] = Closure(meaning.parameters, meaning.body, inner, meaning.is_recursive)
                    self._expressions.calls.note_operator(meaning.parameters, meaning.body)
                else:
                    names[name] = Code(bound[meaning.text])
        return done[scope]

    def _twin(self, closed: Closed | None) -> Twin:
        argument = self._runtime.memory.holding(self._codec.packed(closed.values)) if closed and closed.values else 0
        return Twin(
            self._code.address(self._routine(closed)), argument, bool(closed and self._machine.is_action(closed))
        )

    def _loaded(self) -> ModelCode:
        code = ModelCode(self._writer.out, meanwhile=self._machine.translate_steps)
        memory, expressions = self._runtime.memory, self._expressions
        self._codec.tables.set(
            closures=memory.table(map(code.address, self._writer.closures)),
            constant_code=memory.table(map(code.address, expressions.constants)),
            constants=memory.block(8 * len(expressions.constants)),
            warned=memory.block(8 * len(expressions.warnings)),
        )
        return code

    # Reductions

    def _symmetry(self, safety: Sequence[Closed]) -> Symmetry | None:
        formulas = [self._relation, *(formula for closed in safety for formula in _formulas_in(closed))]
        symmetry = symmetry_of(self._machine, formulas, (value for closed in safety for value in closed.values))
        if symmetry:
            atoms, group, memory = self._codec.model_values, symmetry.group, self._runtime.memory
            self._codec.tables.set(
                permutations=len(group),
                is_permuted=memory.holding(
                    bytes(any(each.get(atom, atom) != atom for each in group) for atom in atoms)
                ),
                atom_images=memory.holding(
                    self._codec.packed(each.get(atom, atom) for atom in atoms for each in group)
                ),
            )
        return symmetry

    def _trusts(self, symmetry: Symmetry) -> bool:
        return self._specification.trusts_reductions and symmetry.is_asked

    def _reduction(self, key: Key, is_proving: bool) -> Reduction:
        symmetry, view, trusts = key.symmetry, key.view, self._specification.trusts_reductions
        unproved = [symmetry.name] * (not is_proving) if symmetry else []
        unproved += [view.name] * (not view.is_proved) if view else []
        return Reduction(
            names=tuple(each.name for each in (symmetry, view) if each),
            code=self._code.address(key.routine),
            width=key.width,
            unproved=tuple(unproved),
            permutations=len(symmetry.group) if symmetry and is_proving else 0,
            permute=code_of(images.permute),
            is_asked=bool(view or (symmetry and symmetry.is_asked)),
            is_trusted=trusts,
        )

    # What a search asks

    def sought_reduction(self, counts_steps: bool) -> None:
        """All are found at once."""

    def encoded(self, state: State) -> bytes:
        return self._codec.packed(state)

    def decoded(self, row: bytes) -> State:
        return tuple(map(self._codec.decode, array("i", row[: 4 * self._count])))

    def watch(self, tests: Collection[Test], merging: Merging) -> None:
        """Every state is visible, and no test is part of a step."""

    def takes_back(self, everything: bool = False) -> bool:
        return False

    def learned(self) -> Any:
        return self._codec.learned()

    def relearn(self, learned: Any) -> bool:
        return self._codec.relearn(learned)

    def route(self, state: State, successor: Successor) -> Sequence[Move]:
        return [Move(self.decoded(successor.row))]

    def agrees(self, state: State, successors: Sequence[Successor]) -> bool:
        ours = {(self.decoded(each.row), each.trail[0][0]) for each in successors}
        return ours == {(move.state, *self.parts_of(move.key)) for move in self._machine.moves(state)}

    def parts_of(self, key: Hashable) -> Iterable[int]:
        return [self._actions[self._machine.action_of(key)]]

    def coverage(self, counts: Sequence[int]) -> dict[str, int]:
        return dict(zip(self._actions, counts, strict=True))

    def idle_parts(self, counts: Sequence[int]) -> Sequence[str]:
        return idle_actions(self._relation, lambda name: bool(counts[self._actions[name]]))
