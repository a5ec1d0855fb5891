"""Z3 on quantified scripts, and the sizes of the open constants in its models."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from math import ceil
from typing import Any

from verifier.core.errors import InternalFault
from verifier.core.limits import Budget, Undecided
from verifier.parametric.sizes import Sizes
from verifier.parametric.tuning import EverySizeTuning
from verifier.solvers.z3_solver import leave_ctrl_c_alone
from verifier.tla.quantified.queries import Reading


class Decider:
    def __init__(self, readings: Mapping[str, Reading], budget: Budget) -> None:
        import z3  # type: ignore[import-untyped]

        leave_ctrl_c_alone()
        self._z3, self._context = z3, z3.Context()
        self._readings, self._budget, self.tuning = readings, budget, budget.tuning(EverySizeTuning)

    def solve(self, script: str, seconds: float) -> Sizes | None:
        """The sizes in a model of the script, or None if it is unsatisfiable. Raises Undecided."""
        *first, last = self.tuning.restart_shares
        for seed, share in enumerate(first):
            with suppress(Undecided):
                return self._solve(script, seconds * share, seed)
        return self._solve(script, seconds * last, len(first) + 1)

    def shrunk(self, script: str, sizes: Sizes) -> Sizes:
        """The sizes in a smaller model of the script, as far as bisection quickly finds one."""
        script = script.rpartition("(check-sat)")[0]
        for name in list(sizes):
            least, reading, budget = 0, self._readings[name], self._budget.at_most(self.tuning.shrinking_seconds)
            with suppress(Undecided):
                while least < sizes[name]:
                    middle = (least + sizes[name]) // 2
                    smaller = self._solve(script + _at_most(reading, middle), budget.seconds_left())
                    least, sizes = (middle + 1, sizes) if smaller is None else (least, sizes | smaller)
            script += _at_most(reading, sizes[name]) if sizes[name] >= 0 else ""
        return sizes

    def _solve(self, script: str, seconds: float, seed: int = 0) -> Sizes | None:
        z3 = self._z3
        solver = (z3.Solver if seed else z3.SimpleSolver)(ctx=self._context)  # the simple one starts in half the time
        solver.set(timeout=ceil(1000 * min(seconds, self._budget.seconds_left())), random_seed=seed)
        try:
            solver.from_string(script)
        except z3.Z3Exception as error:
            raise InternalFault(f"Z3 refused a query: {error}") from error
        self._budget.statistics.count("SMT calls")
        answer = solver.check()
        if answer == z3.unknown:
            self._budget.seconds_left()
            raise Undecided(f"Z3 gave up: {solver.reason_unknown()}")
        return self._sizes(solver.model()) if answer == z3.sat else None

    def _sizes(self, model: Any) -> Sizes:
        z3, sizes = self._z3, {}
        for name, (symbol, sort) in self._readings.items():
            if sort is None:
                sizes[name] = model.eval(z3.Int(symbol.strip("|"), self._context), True).as_long()
            elif (is_member := next((each for each in model.decls() if each.name() == symbol), None)) is None:
                sizes[name] = 0
            else:
                universe = model.get_universe(is_member.domain(0)) if is_member.domain(0) in model.sorts() else ()
                sizes[name] = sum(z3.is_true(model.eval(is_member(each), True)) for each in universe)
        return sizes


def _at_most(reading: Reading, size: int) -> str:
    if reading.sort is None:
        return f"(assert (<= 0 {reading.symbol} {size}))\n"
    members = " ".join(f"(member!{number} {reading.sort})" for number in range(size + 1))
    among = " ".join(f"(= each! member!{number})" for number in range(size))
    bounded = f"(forall ((each! {reading.sort})) (or (not ({reading.symbol} each!)) false {among}))"
    return f"(assert (exists ({members}) {bounded}))\n"
