"""What makes a success vacuous, read off the finished set of reachable states."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verifier.core import vacuity
from verifier.core.errors import Unsupported
from verifier.core.properties import Connective, GoalKind, connect
from verifier.core.system import Run, Stuttering, System
from verifier.core.terms import Term
from verifier.engines.bdd.prover import BddProver
from verifier.engines.prover import Proving


def warnings(proving: Proving[BddProver]) -> list[str]:
    """The warnings about vacuity. Call this only after `proving.run()` has returned True."""
    can_reach, system = proving.prover.can_reach, proving.compiled.system
    if not system.variables and not system.commands:  # a module of assumptions alone
        return []
    if not can_reach([system.terms.true]):
        return [vacuity.NO_INITIAL_STATE]
    found = list(proving.compiled.idle_parts(can_reach))
    claims = proving.unrefuted_claims()
    for claim in claims:
        for text, tests in vacuity.premises(claim).items():
            if not can_reach([case for test in tests for case in _happens(system, test)]):
                found.append(vacuity.never_triggered(claim.name, text))
    if any(claim.of_kind(GoalKind.TEMPORAL) for claim in claims):
        with suppress(Unsupported):
            if not _has_fair_run(proving):
                found.append(vacuity.NO_FAIR_RUN)
    return found


def _happens(system: System, test: Term) -> Iterator[Term]:
    terms = system.terms
    seen = terms.and_(system.constraint, system.visible, test)
    if not system.inputs_of(test):
        yield seen
    else:
        yield system.during(None)(seen)
        yield from (terms.and_(system.fires(command), system.during(command)(seen)) for command in system.commands)


def _has_fair_run(proving: Proving[BddProver]) -> bool:
    system, assumptions = proving.compiled.system, proving.compiled.assumptions()
    if proving.found_lasso or not (assumptions.fairness or assumptions.formulas):
        return True
    # Tuning: stuttering where no fair action is enabled is fair, which spares most models a search for cycles.
    terms = system.terms
    at_rest = terms.and_(system.constraint, *(terms.not_(fairness.enabled) for fairness in assumptions.fairness))
    if system.stuttering is Stuttering.ALWAYS and not assumptions.formulas and proving.prover.can_reach([at_rest]):
        return True
    return isinstance(proving.prover.fair_run(assumptions, connect(Connective.OR)), Run)
