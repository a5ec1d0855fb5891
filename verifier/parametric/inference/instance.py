"""What one finite instance can tell: the lemmas of its proof by IC3, and some of its reachable states."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from verifier.core.errors import LocatedError
from verifier.core.limits import Budget
from verifier.core.model import State
from verifier.core.results import Result
from verifier.engines.ic3.engine import ENGINE, Ic3Prover
from verifier.engines.job import Job
from verifier.engines.prover import Proving
from verifier.parametric.sizes import Sizes
from verifier.tla.compiler.compiled import CompiledTla
from verifier.tla.compiler.invariant_text import Fact
from verifier.tla.model import TlaModel
from verifier.tla.syntax import Level
from verifier.tla.values import Value

# Tuning: the states that are taken in the order of their distance, and the work of the random walks beyond them.
NEAREST_STATES = 3000
WALKING_WORK = 4000


class Instance:
    def __init__(self, model: TlaModel, sizes: Sizes) -> None:
        self.sizes = sizes
        self.model, self.specification, self._machine = model, model.specification, model.machine()
        self._truths: dict[str, bool] = {}

    def prove(self, names: Sequence[str], budget: Budget) -> tuple[list[Result], list[list[Fact]]]:
        """The verdicts, and the cubes that their proofs exclude."""
        job = Job(self.model, names, budget)
        proving = Proving(job, ENGINE, lambda compiled: Ic3Prover(compiled, job), safety_only=True)
        proving.run()
        results = list((job.results | job.undefined).values())
        prover = getattr(proving, "prover", None)  # there is none if Init is undefined
        if not isinstance(prover, Ic3Prover) or not isinstance(proving.compiled, CompiledTla):
            return results, []
        wording = proving.compiled.wording()
        return results, [wording.facts(region) for region in prover.unreachable if wording.can_say(region)]

    @cached_property
    def states(self) -> list[State]:
        machine = self._machine
        found: list[State] = []
        with suppress(LocatedError):  # a proof reports what is undefined
            found += islice(machine.initial_states(), NEAREST_STATES)
            seen = set(found)
            for state in found:
                if len(found) >= NEAREST_STATES:
                    found += [each for each in machine.sample_states(WALKING_WORK, found[-64:]) if each not in seen]
                    break
                for move in machine.moves(state) if machine.in_constraint(state) else ():
                    if move.state not in seen:
                        seen.add(move.state)
                        found.append(move.state)
        return found[::-1]  # the far ones refute more

    def seems_invariant(self, text: str) -> bool:
        """Whether the predicate is defined and true in all of `states`."""
        if text not in self._truths:
            try:
                tests = [goal.test for goal in self._machine.claim(text).goals]
                self._truths[text] = all(test(state, None) for state in self.states for test in tests)
            except LocatedError:
                self._truths[text] = False
        return self._truths[text]

    def value(self, text: str) -> Value | None:
        """Of a constant expression, if it is one and has one."""
        with suppress(LocatedError):
            if (expr := self.specification.expression(text)).level is Level.CONSTANT:
                return self._machine.evaluate(expr)
        return None

    @cached_property
    def constants(self) -> dict[str, Value]:
        names = (*self.specification.parameters, *self.specification.defined_names)
        return {name: value for name in names if (value := self.value(name)) is not None}
