"""An invariant for the report, where the one that proved a property is true only of a reduced system."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from verifier.core.errors import InternalFault, Unsupported
from verifier.core.limits import Undecided
from verifier.core.results import Name, Verdict
from verifier.engines.job import Job, compiled_for
from verifier.engines.prover import Prover, Proving

# Tuning. The verdict is known by then, so the second proof gets only this long, and this share of what is left.
STATING_SECONDS = 20.0
_SHARE = 0.25


def stated_invariant(job: Job, name: Name, engine: str, kind: type[Prover]) -> str:
    """Proves the property again on a system whose invariants are the model's. Empty if that takes too long."""
    job.progress("stating the invariant")
    with suppress(Undecided, Unsupported):
        model = job.model.asked([*job.model.property_names, name])  # an invariant speaks of the runs of them all
        again = Job(model, [name], job.budget.at_most(min(STATING_SECONDS, _SHARE * job.budget.seconds_left())))
        again.shared = compiled_for(model, replace(again.purpose, states_invariant=True), again.budget)
        Proving(again, engine, kind).run()
        if (result := again.results[name]).verdict not in (Verdict.HOLDS, Verdict.UNKNOWN):
            raise InternalFault(f"{name} holds of the reduced system, and is {result.verdict} without the reductions")
        return result.invariant
    return ""
