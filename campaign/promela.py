"""Promela in the campaign: its programs, SPIN as the peer, and the faults to plant in its compiler."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from benchmarks import spin
from campaign.language import Fault, Language, Outcome, Sample
from campaign.promela_programs import program

SAFETY = ("assertions", "deadlock")


def ask_spin(path: Path, sample: Sample, ours: Outcome) -> list[str] | None:
    claims = [name for name in ours.results if name not in SAFETY]
    try:
        theirs = spin.verdicts(path, claims or SAFETY, fair=sample.fair, reduce=False, may_fail=not claims)
    except spin.SpinError:
        return None
    # After an undefined step we call the other properties `error`, while `pan -A` goes past it.
    return [
        f"{name}: spin says {verdict}, and we say {ours.results[name].verdict}"
        for name, verdict in theirs.items()
        if ours.results[name].verdict.value not in (verdict, "error" if name == "deadlock" else verdict)
    ]


LANGUAGE = Language(
    program, counts_states=False, peer="spin", peer_models=partial(program, for_spin=True), ask_peer=ask_spin
)

FAULTS = [
    Fault(
        "slicing forgets what flows through an assignment",
        "promela/compiler/relevance.py",
        "self._flow(value, place.variable)",
        "self._flow(value, None)",
    ),
    Fault(
        "a local is live only where it is read",
        "promela/compiler/survey.py",
        "needed = reads | (live[target] - overwrites)",
        "needed = reads",
    ),
    Fault(
        "steps on globals are merged",
        "promela/compiler/survey.py",
        "if part.variable.is_global or part.indices:",
        "if part.indices:",
    ),
    Fault(
        "a full channel takes one more message",
        "promela/compiler/queues.py",
        "terms.le(terms.integer(channel.type.capacity), self.length)",
        "terms.lt(terms.integer(channel.type.capacity), self.length)",
    ),
    Fault(
        "values wrap around one too early",
        "promela/compiler/arithmetic.py",
        "terms.integer(hi - lo + 1)",
        "terms.integer(hi - lo)",
    ),
]
