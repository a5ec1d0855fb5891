"""What becomes of an invariant once it is found: it is made smaller, and checked by other means."""

from __future__ import annotations

from collections.abc import Sequence
from time import monotonic

from verifier.core.errors import InternalFault
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.ic3.encoding import Cube
from verifier.engines.ic3.queries import Problem, Steps
from verifier.solvers.solver import Budget
from verifier.solvers.z3_solver import Z3Solver

CHECKED_BY = "Z3, which checked the invariant against the whole system"


def minimised(problem: Problem, cubes: Sequence[Cube], seconds: float) -> list[Cube]:
    """The cubes that the proof needs (Ivrii, Gurfinkel and Belov, Small Inductive Safe Invariants, FMCAD 2014).

    It follows unsatisfiable cores from the bad states, and then tries for `seconds` to do without each cube.
    """
    steps = Steps(problem)
    cube_of = dict(zip(steps.sat.new_variables(len(cubes) + 1), sorted(cubes, key=len), strict=False))
    for switch, cube in cube_of.items():
        steps.exclude(cube, switch)
    goals = {0: [steps.bad]} | {s: [steps.fires, *(steps.next[each] for each in cube)] for s, cube in cube_of.items()}
    reasons: dict[int, set[int]] = {}

    def needed_among(allowed: set[int]) -> set[int] | None:
        needed, waiting, assumed = set[int](), [0], sorted(allowed)
        while waiting:
            goal = waiting.pop()
            if goal not in reasons or not reasons[goal] <= allowed:
                if steps.sat.solve([*assumed, *goals[goal]]):
                    return None
                reasons[goal] = steps.sat.core() & allowed
            waiting += reasons[goal] - needed
            needed |= reasons[goal]
        return needed

    kept = needed_among(set(cube_of))
    if kept is None:
        raise InternalFault("the lemmas that IC3 found are not a proof")
    until = monotonic() + seconds
    for switch in sorted(kept, reverse=True):
        if switch in kept and monotonic() < until and (fewer := needed_among(kept - {switch})) is not None:
            kept = fewer
    return [cube_of[switch] for switch in sorted(kept)]


class Recheck:
    """Works on the terms of the unsliced system, so it shares neither the circuit nor the SAT solver."""

    def __init__(self, system: System, budget: Budget) -> None:
        self._system, self._solver = system, Z3Solver(budget)

    def initially_excluded(self, cases: Sequence[Term]) -> None:
        self._refute("an initial state is bad", self._system.initial, self._system.terms.any(cases))

    def invariant(self, lemmas: Sequence[Term], cases: Sequence[Term]) -> None:
        """Raises InternalFault unless the lemmas hold initially, are kept by each command, and exclude the cases."""
        system, terms = self._system, self._system.terms
        invariant = terms.all(lemmas)
        self._refute("the invariant fails initially", system.initial, terms.not_(invariant))
        self._refute("the invariant admits a bad state", invariant, terms.any(cases))
        for command in system.commands:
            after = system.after(command)
            kept = terms.all(after(lemma) for lemma in lemmas if after(lemma) is not lemma)
            self._refute(f"{command.action} breaks the invariant", invariant, system.fires(command), terms.not_(kept))

    def _refute(self, fault: str, *conditions: Term) -> None:
        if self._solver.check(*conditions):
            raise InternalFault(f"IC3's proof is wrong: {fault}")
