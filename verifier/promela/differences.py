"""Notes on a model whose claims SPIN may decide otherwise, for a reason that lies in its search."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.promela import program as p
from verifier.promela.interpreter.reads import everything_evaluated, system_values
from verifier.promela.properties import ACCEPT, PROGRESS, labelled


def differences_from_spin(program: p.Program) -> Iterator[str]:
    accepting, progressing = labelled(program, ACCEPT), labelled(program, PROGRESS)
    has_claim = program.ltl or program.never or progressing
    if has_claim and (use := system_values(everything_evaluated(program)).get("_nr_pr")):
        yield (
            f"{use.location}: `_nr_pr` counts only processes here. SPIN counts the claim too when it checks an ltl "
            "block, a never claim or progress, so its verdicts on those may differ"
        )
    if accepting and program.ltl:
        yield "an ltl block is decided by its formula alone; SPIN also fails it for a cycle through an accept label"
    steps = (each for proctype in program.proctypes for node in proctype.nodes for each in node.transitions)
    inside = dict.fromkeys(each.target for each in steps if each.hold is not p.Hold.NOTHING)
    for node in inside:
        if node in accepting:
            yield (
                f"{node.location}: an accept label inside an atomic sequence counts only while the process waits "
                "there; SPIN's search sometimes sees it in passing"
            )
