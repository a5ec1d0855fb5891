"""`--n all` and `--any`, from the command line."""

import json

import pytest

from tests.clock import AMPLE

INVARIANT = r"TypeOK /\ Inv"

COUNTER = r"""
EXTENDS Naturals
CONSTANT N
ASSUME {assumption}
VARIABLE x
TypeOK == x \in 0..N
Init == x = 0
Next == x < N /\ x' = x + 1
Small == x < 24
"""

FLAGS = r"""
CONSTANT S
{assumption}
VARIABLE up
TypeOK == up \in [S -> BOOLEAN]
Init == up = [s \in S |-> FALSE]
Next == \E s \in S : up' = [up EXCEPT ![s] = FALSE]
SomeDown == \E s \in S : ~up[s]
"""


@pytest.fixture
def counter(write_tla):
    def write(assumption=r"N \in Nat", config="INVARIANT TypeOK"):
        return write_tla(COUNTER.format(assumption=assumption), f"INIT Init NEXT Next CHECK_DEADLOCK FALSE {config}")

    return write


def statuses(result, *kinds):
    return {each["status"] for each in result["obligations"] if each["kind"] in kinds}


def test_the_ring_is_proved_for_every_size_and_cvc5_agrees(verify, ring):
    run = verify("induct", ring, "--n", "all", "--inv", INVARIANT, "-p", "TerminationDetection", "--json", "--out", "d")
    assert (run.code, run.verdicts) == (0, {INVARIANT: "holds", "TerminationDetection": "holds"})
    names = {each["name"] for each in run.results[0]["obligations"]}
    assert {"Init establishes the invariant", "PassToken preserves Inv", "SendMsg preserves TypeOK!2"} <= names
    assert len(run.results[0]["built_in"]) == 4
    assert verify("recheck", "d", "--timeout", AMPLE).code == 0


def test_the_report_states_the_assumptions_and_the_sorts(verify):
    run = verify("induct", "ewd840", "--n", "all")
    assert run.code == 0
    assert "for every value of N, assuming" in run.out
    assert "N >= 1" in run.out
    assert "Built into the sorts" in run.out


def test_refinement_is_proved_with_no_rank(verify, ring):
    run = verify("refine", ring, "--n", "all", "--to", "TD!Spec", "--using", INVARIANT, "--json", "--out", "d")
    assert (run.code, run.verdicts) == (0, {"TD!Spec": "holds", INVARIANT: "holds"})
    assert statuses(run.results[0], "init", "step", "fairness") == {"proved"}
    assert run.results[0]["rank"]
    again = verify("recheck", "d", "--timeout", AMPLE, "--json")
    assert (again.code, [each["confirmed"] for each in json.loads(again.out)["verdicts"]]) == (0, [True, True])


def test_with_a_wrong_rank_refinement_is_proved_but_for_fairness(verify, ring):
    words = ["--to", "TD!Spec", "--using", INVARIANT, "--rank", "0"]
    run = verify("refine", ring, "--n", "all", *words, "--json", "--out", "d")
    assert (run.code, run.verdicts) == (3, {"TD!Spec": "unknown", INVARIANT: "holds"})
    assert statuses(run.results[0], "init", "step") == {"proved"}
    assert statuses(run.results[0], "fairness") == {"proved", "unknown"}
    assert "N = 1, 2, 3" in run.results[0]["reason"]
    assert run.results[0]["certificate"]
    again = verify("recheck", "d", "--timeout", AMPLE, "--json")
    assert (again.code, [each["confirmed"] for each in json.loads(again.out)["verdicts"]]) == (0, [False, True])


@pytest.mark.parametrize("using", [[], ["--using", INVARIANT]])
def test_a_ring_without_fairness_does_not_refine(verify, using):
    run = verify("refine", "ewd840", "--variant", "no-fairness", "--n", "all", *using, "--json")
    assert (run.code, run.results[0]["verdict"]) == (1, "violated")
    assert statuses(run.results[0], "fairness") == {"failed"}


def test_a_faulty_ring_fails_at_a_small_size(verify):
    run = verify("induct", "ewd840", "--variant", "no-blackening", "--n", "all", "--json")
    assert set(run.verdicts.values()) == {"violated"}
    assert all(int(result["instance"]["N"]) <= 3 and result["trace"] for result in run.results)
    failed = [each for each in run.results[0]["obligations"] if each["status"] == "failed"]
    assert [each["name"] for each in failed if each["trace"]] == ["SendMsg preserves Inv"]


def test_a_true_invariant_that_is_not_inductive_has_a_step_to_show(verify):
    run = verify("induct", "ewd840", "--n", "all", "--inv", r"TypeOK /\ TerminationDetection", "--json")
    [result] = run.results
    assert (run.code, result["verdict"], len(result["trace"])) == (3, "not-inductive", 2)
    assert result["instance"] == {"N": "2"}


@pytest.mark.parametrize("command", [["check", "-p", "Small"], ["induct", "--inv", r"TypeOK /\ Small"]])
def test_a_fault_that_needs_a_large_size_is_found(verify, counter, command):
    [result] = verify(command[0], counter(), "--n", "all", *command[1:], "--json").results
    assert (result["verdict"], result["instance"], len(result["trace"])) == ("violated", {"N": "24"}, 25)


def test_the_assumptions_limit_the_sizes(verify, counter):
    assert verify("check", counter(r"N \in 0..23"), "--n", "all", "-p", "Small").code == 0


def test_a_finite_override_is_set_aside(verify, counter):
    run = verify("check", counter(config="CONSTANT Nat = {0, 1, 2}"), "--n", "all", "-p", "Small", "--json")
    assert run.verdicts == {"Small": "violated"}
    assert "the override of Nat is set aside" in " ".join(json.loads(run.out)["notes"])


def test_a_false_type_invariant_is_not_assumed(verify, write_tla):
    model = write_tla(COUNTER.format(assumption=r"N \in Nat").replace("0..N", "0..23"), "INIT Init NEXT Next")
    for command in (["check", "-p", "Small"], ["induct", "--inv", "Small"]):
        assert verify(command[0], model, "--n", "all", *command[1:], "--json").verdicts == {"Small": "violated"}


@pytest.mark.parametrize(("assumption", "verdict"), [("", "violated"), ("ASSUME S # {}", "holds")])
def test_a_set_may_be_empty(verify, write_tla, assumption, verdict):
    model = write_tla(FLAGS.format(assumption=assumption), "INIT Init NEXT Next INVARIANTS TypeOK SomeDown")
    run = verify("check", model, "--any", "S", "--json")
    assert run.verdicts == {"TypeOK": "holds", "SomeDown": verdict, "deadlock": verdict}
    assert run.results[1].get("instance") == ({"S": "{}"} if verdict == "violated" else None)


def test_instances_never_prove_what_cannot_be_encoded(verify, write_tla):
    body = (
        COUNTER.format(assumption=r"N \in 0..3")
        + "RECURSIVE Sum(_)\nSum(n) == IF n = 0 THEN 0 ELSE n + Sum(n - Len(ToString(n)))"
    )
    model = write_tla(body.replace("EXTENDS", "EXTENDS Sequences, TLC,"), "INIT Init NEXT Next")
    true, false = verify("check", model, "--n", "all", "-p", "Sum(x) >= x", "-p", "Sum(x) < 6", "--json").results
    assert (true["verdict"], false["verdict"], false["instance"]) == ("unknown", "violated", {"N": "3"})
    assert "N = 0, 1, 2, 3" in true["reason"]


def test_constants_without_a_size_get_values_that_the_assumptions_allow(verify, write_tla):
    body = r"""
        CONSTANTS S, Groups, Boss
        ASSUME Groups \subseteq SUBSET S /\ Boss \in S /\ \A g, h \in Groups : g \cap h # {}
        VARIABLE told
        TypeOK == told \subseteq S
        Init == told = {}
        Next == \E g \in Groups : told' = g
        AllOrNone == told = {} \/ told = S
    """
    model = write_tla(body)
    [result] = verify(
        "check", model, "--any", "S", "--any", "Groups", "--any", "Boss", "-p", "AllOrNone", "--json"
    ).results
    assert (result["verdict"], result["instance"]["S"]) == ("violated", "{s1, s2}")


def test_an_undefined_step_is_an_error(verify, write_tla):
    model = write_tla(COUNTER.format(assumption=r"N \in Nat").replace("x < N", r"x < N /\ 1 \div (30 - N) < 5"))
    [result] = verify("induct", model, "--n", "all", "--inv", "TypeOK", "--json").results
    assert (result["verdict"], result["instance"]) == ("error", {"N": "30"})


def test_an_assumption_that_is_set_aside_is_named_and_must_be_satisfiable(verify, write_tla):
    def run(condition):
        body = FLAGS.format(assumption=f"ASSUME Len(ToString(S)) {condition}")
        return verify(
            "check", write_tla("EXTENDS Sequences, Naturals, TLC" + body), "--any", "S", "-p", "TypeOK", "--json"
        )

    possible = run("> 8")
    assert possible.verdicts == {"TypeOK": "holds"}
    assert "the proof does without ASSUME Len(ToString(S)) > 8" in json.loads(possible.out)["notes"]
    assert run("< 0").verdicts == {"TypeOK": "unknown"}


def test_assumptions_that_nothing_satisfies_are_bad_input(verify, counter):
    run = verify("check", counter(r"N \in Nat /\ N < 0"), "--n", "all")
    assert run.code == 2
    assert "no value of N satisfies" in run.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        *((f"{command} ewd840 --n all", "needs a value for N") for command in ("states", "simulate")),
        ("export ewd840 --n all --format smt2", "needs a value for N"),
        ("check ewd840 --n all --reach tpos=0", "needs a value for N"),
        ("check carousel --n all", "is for TLA+"),
        ("check ewd840 --any M", "no constant `M`"),
        ("check ewd840 --any N --n 3", "left open"),
        ("check ewd840 --rank tpos", "--rank goes with"),
        ("induct ewd840 --n all --k 2", "leave out --k"),
        ("induct ewd840 --n all --solver cvc5", "the solver is auto or z3"),
        ("induct ewd840 --n all --inv Liveness", "must be a state predicate"),
    ],
)
def test_what_cannot_be_asked_is_refused(verify, words, message):
    run = verify(*words.split())
    assert run.code == 2
    assert message in run.err


@pytest.mark.parametrize(
    "words", [["check", "-p", "FALSE"], ["induct", "--inv", "FALSE"], ["refine", "--to", r"x = 1 /\ [][FALSE]_x"]]
)
def test_a_proof_with_no_initial_state_has_a_warning(verify, write_tla, words):
    model = write_tla(COUNTER.format(assumption=r"N \in Nat").replace("x = 0", r"x = 0 /\ x > N"))
    run = verify(words[0], model, "--n", "all", *words[1:], "--json")
    assert run.code == 0
    assert "no initial state" in " ".join(json.loads(run.out)["warnings"])


def test_a_type_may_name_a_variable_as_the_domain_twice(verify, write_tla):
    text = r"""
        EXTENDS Naturals
        CONSTANT S
        VARIABLES group, load
        Init == group = {} /\ load = [k \in {} |-> 0]
        Next == \E n \in group : group' = group \ {n} /\ load' = load
        Inv == group \subseteq S /\ DOMAIN load = group /\ \A k \in group : load[k] \in Nat
    """
    assert verify("induct", write_tla(text), "--inv", "Inv", "--any", "S", "--json").verdicts == {
        "Inv": "not-inductive"
    }
