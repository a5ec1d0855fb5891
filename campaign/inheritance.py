"""Verdicts that one size inherits from a proof for every size, each against explicit search at that size."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from campaign import open_models
from campaign.engines import verdicts
from campaign.language import Case, Fault, Sample, Suite
from verifier.core.errors import InputError
from verifier.core.results import Verdict
from verifier.engines.job import Job
from verifier.parametric.inheritance import inherit
from verifier.portfolio.lineup import EXPLICIT
from verifier.tla.model import TlaModel

SECONDS = 6
TEMPORAL = "Live"

# `<kind>` is drawn from that entry. Many choices are true, or defined, only at some sizes or under some overrides.
_GRAMMAR = {
    "guard": ("TRUE",) * 5 + ("x # 2", "x < Limit", "x + 1 \\in Nat", "Boss \\in Node", "6 \\div (3 - x) > 0"),
    "pick": ("TRUE",) * 3 + ("n # Boss", "n # Nil", 'n # "none"'),
    "idle": ("FALSE", "x = N /\\ UNCHANGED vars", "x = N /\\ UNCHANGED vars", "x > 1 /\\ UNCHANGED vars"),
    "fairness": ("WF_vars(Up)", "WF_vars(Up)", "SF_vars(Up)", "WF_vars(Join)"),
    "more": ("TRUE", "WF_vars(Join)", "WF_vars(Odd)", "WF_vars(Odd)", "WF_<<6 \\div x>>(FALSE)"),
    "safe": (
        *("x <= N", "x < 3", "x <= Limit", "N # 3", "N > 2", "Limit > N", "x < N \\/ x > 1"),
        *("x \\in Nat", "x + 2 \\in Nat", "N \\in Nat"),
        *("Nil \\notin in", "Boss \\notin in", "Boss \\in Node", "Boss # Nil", "Cardinality(in) < 3", "Node # {}"),
        *("in \\cap Other = {}", "Other \\subseteq Node", '"none" \\notin in', "in # Node \\/ in # {}"),
    ),
    "live": ("<>(x = N)", "<>(x = N)", "x = 1 ~> x > 1", "<>(x >= 3)", "WF_x(Up)", "[][x' >= x]_x"),
    "node": ("{a, b}", "{a, b, c}", "{a, b, Nil}", "{T_a, T_b}"),
    "size": ("2", "3", "4"),
    "limit": ("= 1", "= 3", "<- Above", "<- Above"),
    "boss": ("a", "a", "d", "Nil"),
    "other": ("{}", "{a}", "{d, e}", "{b, d}"),
    "override": ("", "", "Nat <- Few"),
    "constraint": ("", "", "", "CONSTRAINT Small", "ACTION_CONSTRAINT Slow"),
}
_MODULE = r"""---- MODULE Sized ----
EXTENDS Integers, FiniteSets
CONSTANTS N, Limit, Node, Other, Boss, Nil
VARIABLES x, in
vars == <<x, in>>
Above == N + 1
Few == 0..2
Small == x < 2
Slow == x' # 2
TypeOK == x \in 0..N /\ in \subseteq Node
Up == x < N /\ <guard> /\ x' = x + 1 /\ UNCHANGED in
Join == \E n \in Node \ in : <pick> /\ in' = in \cup {n} /\ UNCHANGED x
Odd == 6 \div (N - x) > 6 /\ x' = 0 /\ UNCHANGED in
Spec == x = 0 /\ in = {} /\ [][Up \/ Join \/ (<idle>)]_vars /\ <fairness> /\ <more>
P1 == <safe>
P2 == <safe>
Live == <live>
====
"""
_CONFIGURATION = """CONSTANTS N = <size> Limit <limit> Node = <node> Other = <other> Boss = <boss> Nil = Nil <override>
SPECIFICATION Spec
INVARIANTS P1 P2
PROPERTY Live
<constraint>
"""


def model(random: Random) -> Sample:
    def drawn(text: str) -> str:
        return re.sub(r"<(\w+)>", lambda found: random.choice(_GRAMMAR[found[1]]), text)

    if random.random() < 0.3:
        return replace(open_models.model(random), options=())
    files = (("Sized.tla", drawn(_MODULE).replace(" /\\ TRUE\n", "\n")), ("Sized.cfg", drawn(_CONFIGURATION)))
    return Sample(files, options=(("n", int(drawn("<size>"))),) * (random.random() < 0.3))


def examine(case: Case) -> Iterator[str]:
    try:
        fixed = case.load()
    except InputError:  # the configuration breaks an ASSUME
        return
    assert isinstance(fixed, TlaModel)
    wanted, job = verdicts(EXPLICIT, fixed), Job(fixed, fixed.property_names)
    inherit(fixed, job, SECONDS, infers=TEMPORAL in wanted)
    for name, result in wanted.items():
        is_inherited = name in job.results
        if result.verdict is Verdict.HOLDS:
            case.count("rank" if name == TEMPORAL else "proof", is_inherited)
        else:
            case.tally["refuted"] += 1
            if is_inherited:
                yield f"{name} inherits `{job.results[name].verdict}`, and explicit search says {result.verdict}"


SUITE = Suite(model, examine, models=300, floors={"proof": 0.3, "rank": 0.1})

_INHERITANCE = "parametric/inheritance.py"
FAULTS = (
    Fault("undefined fairness is overlooked", _INHERITANCE, "return not temporal or", "return True or"),
    Fault("a clash at this size is overlooked", _INHERITANCE, "(COMPARABLE in result.assumptions and", "(False and"),
)
