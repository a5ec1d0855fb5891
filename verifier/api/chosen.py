"""What the checks owe to constants that `--cinit` leaves several values."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from verifier.core.errors import EvaluationError, InputError, Unsupported
from verifier.core.limits import NO_LIMITS
from verifier.core.model import Model, Purpose
from verifier.parametric.fixed_size import is_tla

if TYPE_CHECKING:
    from verifier.tla.model import TlaModel
    from verifier.tla.specification import Specification


def require_instance(specification: Specification, cinit: str | None) -> None:
    """Raises InputError if the constants can have no values, since every property would then hold."""
    from verifier.tla.model import TlaModel

    assert specification.chosen
    for name in specification.postconditions:
        raise Unsupported(f"POSTCONDITION {name} speaks of one complete search, so every constant needs one value")
    variables, _, formula = specification.chosen
    alone = replace(specification, variables=variables, initial=formula, next=None, invariants=(), defined_names=())
    model = TlaModel(replace(alone, constraints=(), action_constraints=()))
    try:
        is_possible = next(model.machine().initial_states(), None) is not None
    except EvaluationError as error:
        raise InputError(f"--cinit {cinit} cannot be evaluated: {error.message}", error.location) from None
    except Unsupported:  # there are too many values to try
        from verifier.solvers.z3_solver import Z3Solver

        is_possible = Z3Solver(NO_LIMITS.budget()).check(model.compile(Purpose()).system.initial)
    if not is_possible:
        names = ", ".join(variable.name for variable in variables)
        raise InputError(f"--cinit {cinit} and the ASSUMEs allow no value of {names}", formula.location)


def with_constants(model: Model, invariant: str) -> str:
    """An induction starts from any state that satisfies its invariant, so that has to say which constants there are."""
    chosen = cast("TlaModel", model).specification.chosen if is_tla(model) else None
    return model.conjunction([chosen.name, invariant]) if chosen else invariant
