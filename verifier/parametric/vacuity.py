"""What makes a proof for every size say less than it seems to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verifier.core.errors import LocatedError
from verifier.core.limits import Budget, Undecided
from verifier.core.vacuity import NO_INITIAL_STATE
from verifier.logic.printer import Section
from verifier.parametric.decider import Decider
from verifier.parametric.model import OpenModel

NONE_CONFIGURED = "the configuration's own instance has no initial state, so every property holds vacuously there"


def warnings(model: OpenModel, invariant: str | None, budget: Budget) -> Iterator[str]:
    """Yields a warning for each way in which a finished proof from this invariant is vacuous."""
    encoding, expression = model.encoding(invariant), model.specification.expression
    decider = Decider(encoding.constants.readings, budget)

    def is_impossible(sections: Sequence[Section]) -> bool:
        with suppress(Undecided):
            return decider.solve(sections, decider.tuning.question_seconds) is None
        return False

    for name in (name for name, reading in encoding.constants.readings.items() if reading.sort):
        if is_impossible(encoding.satisfiability([expression(f"{name} # {{}}")])):
            yield f"the ASSUMEs allow no {name} but the empty set"
    if is_impossible(encoding.possibility([encoding.initial], expression("TRUE"))):
        yield NO_INITIAL_STATE
    else:  # the solver may miss that Init is empty, or that may follow only from an ASSUME that was set aside
        with suppress(LocatedError):
            if next(model.own_instance().machine().initial_states(), None) is None:
                yield NONE_CONFIGURED
