"""What becomes of an invariant once it is found: it is made smaller, and checked by other means."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.core.errors import InternalFault
from verifier.core.limits import Budget
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.ic3.encoding import Cube
from verifier.engines.ic3.queries import Problem, Steps
from verifier.proof.houdini import needed_lemmas
from verifier.solvers.z3_solver import Z3Solver

CHECKED_BY = "Z3, which checked the invariant against the whole system"


def minimised(problem: Problem, cubes: Sequence[Cube], seconds: float) -> list[Cube]:
    steps, cubes = Steps(problem), sorted(cubes, key=len)
    switches = dict(enumerate(steps.sat.new_variables(len(cubes) + 1), 1))
    goals = [[steps.bad]]
    for number, cube in enumerate(cubes, 1):
        steps.exclude(cube, switches[number])
        goals.append([steps.fires, *(steps.next[each] for each in cube)])
    numbers = {switch: number for number, switch in switches.items()}

    def core(goal: int, allowed: set[int]) -> set[int] | None:
        if steps.sat.solve([*(switches[number] for number in sorted(allowed)), *goals[goal]]):
            return None
        return {numbers[switch] for switch in steps.sat.core() if switch in numbers}

    if (kept := needed_lemmas(len(cubes), core, seconds)) is None:
        raise InternalFault("the lemmas that IC3 found are not a proof")
    return [cubes[number - 1] for number in kept]


class Recheck:
    """Checks proofs on the terms of the unsliced system, so it shares neither IC3's circuit nor its SAT solver."""

    def __init__(self, system: System, budget: Budget) -> None:
        self._system, self._solver = system, Z3Solver(budget)
        self._inductive: list[frozenset[Term]] = []  # a proof that includes one of these has less left to show

    def initially_excluded(self, cases: Sequence[Term]) -> None:
        self._refute("an initial state is bad", self._system.initial, self._system.terms.any(cases))

    def invariant(self, lemmas: Sequence[Term], cases: Sequence[Term]) -> None:
        """Raises InternalFault unless the lemmas hold initially, are kept by each command, and exclude the cases."""
        system, terms = self._system, self._system.terms
        invariant = terms.all(lemmas)
        self._refute("the invariant fails initially", system.initial, terms.not_(invariant))
        known = frozenset().union(*filter(frozenset(lemmas).issuperset, self._inductive))
        new = [lemma for lemma in lemmas if lemma not in known]
        with self._solver.scope():
            self._solver.add(invariant)
            self._refute("the invariant admits a bad state", terms.any(cases))
            for command in system.commands:
                after = system.after(command)
                kept = terms.all(after(lemma) for lemma in new if after(lemma) is not lemma)
                self._refute(f"{command.action} breaks the invariant", system.fires(command), terms.not_(kept))
        self._inductive.append(frozenset(lemmas))

    def _refute(self, fault: str, *conditions: Term) -> None:
        if self._system.terms.false in conditions:
            return
        with self._solver.scope():
            for condition in conditions:
                self._solver.add(condition)
            if self._solver.check():
                raise InternalFault(f"IC3's proof is wrong: {fault}")
