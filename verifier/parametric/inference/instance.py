"""What one finite instance can tell: the lemmas of its proof by IC3, and some of its reachable states."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from verifier.core.errors import LocatedError
from verifier.core.limits import Budget
from verifier.core.model import State
from verifier.core.results import Name, Result
from verifier.core.sampling import Walks, sample
from verifier.engines.ic3.engine import ENGINE, Ic3Prover
from verifier.engines.job import Job
from verifier.engines.prover import Proving
from verifier.parametric.sizes import Sizes
from verifier.parametric.tuning import EverySizeTuning
from verifier.tla.compiler.compiled import CompiledTla
from verifier.tla.compiler.invariant_text import Fact
from verifier.tla.model import TlaModel
from verifier.tla.values import Value


class Instance:
    def __init__(self, model: TlaModel, sizes: Sizes, tuning: EverySizeTuning) -> None:
        self.sizes, self._tuning = sizes, tuning
        self.model, self.specification, self._machine = model, model.specification, model.machine()
        self._truths: dict[str, bool] = {}

    def prove(self, names: Sequence[Name], budget: Budget) -> tuple[list[Result], list[list[Fact]]]:
        """The verdicts, and the cubes that their proofs exclude."""
        job = Job(self.model, names, budget)
        proving = Proving(job, ENGINE, Ic3Prover)
        proving.run()
        results = list((job.results | job.undefined).values())
        prover = getattr(proving, "prover", None)  # there is none if Init is undefined
        if not prover or not isinstance(proving.compiled, CompiledTla):
            return results, []
        wording = proving.compiled.wording()
        return results, [wording.facts(region) for region in prover.unreachable if wording.can_say(region)]

    @cached_property
    def states(self) -> list[State]:
        machine, tuning = self._machine, self._tuning
        found: list[State] = []
        with suppress(LocatedError):  # a proof reports what is undefined
            roots = islice(machine.initial_states(), tuning.nearest_states)
            nearest = sample(
                roots, lambda state, _: (list(machine.moves(state)), 0), 1, Walks(0, 0), machine.in_constraint
            )
            for state in islice(nearest, tuning.nearest_states):
                found.append(state)
            if len(found) == tuning.nearest_states:
                found = list(dict.fromkeys([*found, *machine.sample_states(tuning.walking_work, found[-64:])]))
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

    @cached_property
    def constants(self) -> dict[str, Value]:
        names = (*self.specification.parameters, *self.specification.defined_names)
        return {name: value for name in names if (value := self.model.value_of(name)) is not None}
