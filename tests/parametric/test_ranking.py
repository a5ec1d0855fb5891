"""A rank proves liveness for every size, and each premise of the rule is needed for that."""

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.core.errors import InputError
from verifier.core.limits import Limits
from verifier.core.results import Status, Verdict
from verifier.parametric.induction import prove

EWD840 = "TypeOK /\\ Inv"

COUNTDOWN = r"""
    EXTENDS Integers
    CONSTANT N
    ASSUME N \in Nat
    VARIABLES left, lamp
    vars == <<left, lamp>>
    TypeOK == left \in Int /\ lamp \in BOOLEAN
    Init == left = N /\ lamp = TRUE
    Down == left' = left - 1 /\ UNCHANGED lamp
    When(lit) == lamp = lit /\ Down
    Flip == lamp' = ~lamp /\ UNCHANGED left
    Up == left' = left + 1 /\ UNCHANGED lamp
    Steps == Init /\ [][Down \/ Flip]_vars
    Plain == Steps /\ WF_vars(Down)
    WithIdler == Steps /\ WF_vars(Flip) /\ WF_vars(Down)
    OnlyIdler == Steps /\ WF_vars(Flip)
    WhileLit == Steps /\ WF_vars(When(TRUE))
    InTurns == Steps /\ WF_vars(When(TRUE)) /\ WF_vars(When(FALSE))
    EachInTurn == Steps /\ \A lit \in BOOLEAN : WF_vars(When(lit))
    Stride(by) == left % 2 = by /\ Down
    EachParity == Steps /\ \A by \in {0, 1} : WF_vars(Stride(by))
    Rising == Init /\ [][Down \/ Up]_vars /\ WF_vars(Down)
"""


def ranked(model, invariant, name, rank):
    """The proof alone, without the search of instances that would hide a wrong `holds`."""
    lemma, result = prove(model, invariant, [name], Limits(AMPLE).budget(), rank=rank)
    assert lemma.verdict is Verdict.HOLDS
    return result


def test_termination_is_detected_on_every_ring():
    report = api.induct(api.load("ewd840", n="all"), EWD840, ["Liveness"], rank="Rank", certify=True)
    result = report.results[-1]
    assert result.verdict is Verdict.HOLDS
    assert {each.name for each in result.obligations} < {each.name for each in result.certificate if each.script}


@pytest.mark.parametrize(
    ("variant", "rank"),
    [
        *((None, rank) for rank in ("tpos", "0", "RoundsToStart", "<<tpos, RoundsToStart>>", "tcolor")),
        ("no-fairness", "Rank"),
        ("node-stays-black", "Rank"),
    ],
)
def test_a_wrong_rank_or_a_faulty_ring_is_not_proved(variant, rank):
    assert ranked(api.load("ewd840", n="all", variant=variant), EWD840, "Liveness", rank).verdict is Verdict.UNKNOWN


@pytest.mark.parametrize(
    ("spec", "name", "failing"),
    [
        ("Plain", "<>(left <= 0)", None),
        ("Plain", "left > 0 ~> left = 0", None),
        ("WithIdler", "[]<>(left <= 0)", None),
        ("EachParity", "<>(left <= 0)", None),
        ("Plain", "<>(left = 0 - 5 /\\ lamp)", "well-founded"),
        ("Rising", "<>(left <= 0)", "does not raise"),
        ("Plain", "(lamp /\\ left > 0) ~> (lamp /\\ left = 0)", "keeps P"),
        ("OnlyIdler", "<>(left <= 0)", "lowers the rank"),
        ("WhileLit", "<>(left <= 0)", "is enabled"),
        ("InTurns", "<>(left <= 0)", "leaves"),
        ("EachInTurn", "<>(left <= 0)", "leaves"),
        ("Plain", "WF_vars(left > 0 /\\ left' = 0 /\\ UNCHANGED lamp)", None),
        ("OnlyIdler", "WF_vars(left > 0 /\\ Down)", "lowers the rank"),
    ],
)
def test_each_premise_is_checked(write_tla, spec, name, failing):
    result = ranked(api.load(write_tla(COUNTDOWN), n="all", spec=spec), "TypeOK", name, "left")
    failed = [each.name for each in result.obligations if each.status is Status.FAILED]
    assert result.verdict is (Verdict.UNKNOWN if failing else Verdict.HOLDS), result.reason
    assert not failing or any(failing in each for each in failed), result.reason


def test_other_formulas_are_unknown():
    result = ranked(api.load("ewd840", n="all"), EWD840, "FalseLiveness", "Rank")
    assert result.verdict is Verdict.UNKNOWN
    assert "a rank proves only" in result.reason


@pytest.mark.parametrize("rank", ["tpos'", "<<>>", "Nonsense"])
def test_a_rank_is_an_expression_of_the_state(rank):
    with pytest.raises(InputError):
        ranked(api.load("ewd840", n="all"), EWD840, "Liveness", rank)
