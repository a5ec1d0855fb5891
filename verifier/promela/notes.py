"""Notes on the ways in which a model's claims and its processes meet, where a verdict may surprise."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.core.source import remark_at
from verifier.promela import program as p
from verifier.promela.properties import ACCEPT, PROGRESS, labelled, transitions_of
from verifier.promela.reads import everything_evaluated, system_values


def notes_on_claims(program: p.Program) -> Iterator[str]:
    progressing = labelled(program, PROGRESS)
    has_claim = program.ltl or program.claims or progressing
    if has_claim and (use := system_values(everything_evaluated(program)).get("_nr_pr")):
        yield (
            remark_at(
                use.location,
                "SPIN counts the claim too in `_nr_pr` when it checks an ltl block, a never claim or "
                "progress, and so do these verdicts",
            )
        )
    if program.ltl and labelled(program, ACCEPT):
        yield (
            "an ltl block is decided by its formula alone; a cycle through an accept label, which SPIN also reports "
            "there, violates `acceptance`"
        )
    for node in dict.fromkeys(each.target for each in transitions_of(program) if each.hold is not p.Hold.NOTHING):
        if node in progressing:
            yield (
                remark_at(
                    node.location,
                    "as in SPIN, a progress label inside an atomic sequence counts only while the "
                    "process is blocked there",
                )
            )
