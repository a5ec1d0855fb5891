"""Solvers by name: our own, and those that pySMT finds, which is imported only for such a name."""

from __future__ import annotations

from enum import StrEnum

from verifier.core.errors import InputError
from verifier.core.limits import Budget
from verifier.solvers.solver import Solver
from verifier.solvers.z3_solver import Z3Solver


class SolverName(StrEnum):
    AUTO = "auto"  # Z3 if some integer has no bound; otherwise CaDiCaL in a bounded search, and both in induction
    CADICAL = "cadical"  # for bounded searches only
    Z3 = "z3"


FOR_INDUCTION = (SolverName.AUTO, SolverName.Z3)


def first_of(name: str) -> str:
    """The solver that induction asks first."""
    return str(SolverName.Z3 if name == SolverName.AUTO else name)


def require_solver(name: str, own: tuple[SolverName, ...] = tuple(SolverName)) -> None:
    """Raises InputError unless the name is one of `own`, or pySMT has it."""
    if name not in own:
        from verifier.solvers.pysmt_solver import installed

        if name not in (known := list(dict.fromkeys([*own, *installed()]))):
            raise InputError(f"no solver named {name} is available for this check; choose one of {', '.join(known)}")


def open_solver(name: str, budget: Budget) -> Solver:
    if name in FOR_INDUCTION:
        return Z3Solver(budget)
    from verifier.solvers.pysmt_solver import PysmtSolver

    return PysmtSolver(name, budget)


def solver_notes(name: str) -> list[str]:
    """What a report says of a solver that the user chose."""
    if name == SolverName.AUTO:
        return []
    return [f"the solver is {name}{'' if name in tuple(SolverName) else ', through pySMT'}"]
