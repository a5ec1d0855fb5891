"""What only the first-order encoding takes: at a fixed size, and over infinite sets."""

import pytest

from tests.clock import AMPLE
from verifier import api
from verifier.parametric.horizons import violations_within_horizon
from verifier.tla.horizon import within
from verifier.tla.model import TlaModel

LOG = r"""
EXTENDS Naturals, Sequences
VARIABLES log, top
TypeOK == log \in Seq(Nat) /\ top \in Nat
Init == log = <<>> /\ top = 0
Next == \E n \in Nat : n {guard} top /\ log' = Append(log, n) /\ top' = n
Sorted == \A i, j \in 1..Len(log) : i < j => log[i] < log[j]
Below == \A i \in 1..Len(log) : log[i] <= top
"""
BALLOTS = r"""
EXTENDS Naturals
CONSTANT S
VARIABLE used
TypeOK == used \subseteq Nat \X S
Init == used = {}
Next == \E b \in Nat, s \in S : used' = used \cup {<<b, s>>}
OneEach == \A b \in Nat : \A s, t \in S : <<b, s>> \in used /\ <<b, t>> \in used => s = t
Spare == \A s \in S : \E b \in Nat : <<b, s>> \notin used
"""


@pytest.mark.parametrize(
    ("guard", "invariant", "verdict"),
    [(">", r"Sorted /\ Below", "holds"), (">", "Sorted", "not-inductive"), (">=", r"Sorted /\ Below", "not-inductive")],
)
def test_a_fixed_size_takes_sequences_of_any_length(verify, write_tla, guard, invariant, verdict):
    [result] = verify("induct", write_tla(LOG.format(guard=guard)), "--inv", invariant, "--json").results
    assert (result["verdict"], result["engine"]) == (verdict, "quantified induction")
    assert len(result.get("trace") or ()) == (0 if verdict == "holds" else 2)


def test_a_large_size_has_the_obligations_of_a_small_one(verify):
    small, large = (verify("induct", "ewd840", "--n", n, "--json") for n in (6, 100_000))
    assert (large.code, large.verdicts) == (0, small.verdicts)
    preserved = (
        {x["name"] for x in run.results[0]["obligations"] if "preserves" in x["name"]} for run in (small, large)
    )
    assert set.symmetric_difference(*preserved) == set()


def test_a_run_is_found_although_a_step_chooses_from_all_numbers(verify, write_tla):
    [result] = verify("check", write_tla(BALLOTS), "--any", "S", "-p", "OneEach", "--json").results
    assert (result["verdict"], result["instance"], len(result["trace"])) == ("violated", {"S": "{s1, s2}"}, 3)


def test_a_horizon_makes_no_counterexample(write_tla):
    """With the ballots cut short, all of them are soon used."""
    instance = api.load(write_tla(BALLOTS), defines={"S": "{a}"})
    assert api.check(TlaModel(within(instance.specification, 1)), ["Spare"]).results[0].verdict == "violated"
    assert violations_within_horizon(instance, ["Spare"], api.Limits(AMPLE)).results == []
