"""`verify theorems`."""

import os
from dataclasses import replace

import pytest

from verifier import api
from verifier.core.errors import Unsupported
from verifier.core.limits import Undecided
from verifier.core.results import Obligation, ObligationKind, Status, Verdict
from verifier.parametric.induction import UNSATISFIED, Proof
from verifier.parametric.theorems.statements import Statement
from verifier.parametric.witnesses import witness

COUNTER = r"""
EXTENDS Integers, Sequences, FiniteSets
CONSTANTS N, S
ASSUME N \in Nat /\ IsFiniteSet(S)
VARIABLES x, seen
vars == <<x, seen>>
TypeOK == x \in Nat /\ seen \subseteq S
Init == x = 0 /\ seen = {}
See(s) == s \notin seen /\ seen' = seen \cup {s} /\ x' = x + 1
Next == \E s \in S : See(s)
Spec == Init /\ [][Next]_vars
Inv == TypeOK /\ x = Cardinality(seen)
Few == x <= Cardinality(S)
Most(U) == LET most[T \in SUBSET U] == IF T = {} THEN -1 ELSE LET n == CHOOSE n \in T : TRUE  rest == most[T \ {n}]
                                                            IN IF n >= rest THEN n ELSE rest
           IN most[U]
"""


@pytest.fixture
def theorems(verify, write_tla):
    return lambda text, *options: verify("theorems", write_tla(COUNTER + text), "--json", *options)


STATEMENTS = {
    r"Init => Inv": "holds",
    r"Init => x = N": "violated",
    r"Inv /\ [Next]_vars => Inv'": "holds",
    r"Inv /\ [Next]_x => Inv'": "unknown",  # `seen` may become anything
    r"Inv /\ [Next]_vars => x' > x": "violated",
    r"Inv /\ x' = x - 1 /\ UNCHANGED seen => TypeOK'": "violated",
    r"TypeOK => TypeOK'": "unknown",
    r"TypeOK": "unknown",
    r"Inv => Few": "holds",
    r"TypeOK => Few": "violated",
    r"N + 1 > N": "holds",
    r"N < 40": "violated",
    r"\A n \in Nat : n > 0": "violated",
    r"ASSUME NEW a \in Seq(S), NEW b \in Seq(S) PROVE Len(a \o b) >= Len(b)": "holds",
    r"ASSUME Inv, NEW s \in S, See(s) PROVE s \in seen' /\ Inv'": "holds",
    r"ASSUME Inv, NEW s \in S, NEW t \in S, See(s) PROVE t \in seen'": "violated",
    r"ASSUME NEW T, NEW a \in Seq(T), a # <<>> PROVE Tail(a) \in Seq(T)": "holds",
    r"ASSUME NEW T, NEW a \in Seq(T) PROVE a = <<>>": "unknown",
    r"ASSUME NEW F(_) PROVE F(1) = F(1)": "unknown",
    r"ASSUME NEW T \in SUBSET Nat, IsFiniteSet(T) PROVE \A t \in T : t <= Most(T)": "holds",
    r"ASSUME NEW T \in SUBSET Nat, IsFiniteSet(T), T # {} PROVE Most(T) \in T": "holds",
    r"Most(1..N) = N": "violated",
    r"<<1>>[2] = 5 => FALSE": "unknown",
    r"x \in 1..(0 \div 0) => FALSE": "unknown",
    r"Spec => []Few": "holds",
    r"Spec => [](x < 2)": "violated",
    r"Spec => x = 0": "holds",
    r"Spec => x = 0 /\ [][x' > x]_x": "holds",
    r"ASSUME Spec PROVE []Inv": "holds",
    r"Init /\ [][Next]_x => []Inv": "unknown",
    r"[]Inv": "unknown",
}


@pytest.mark.parametrize(("statement", "verdict"), STATEMENTS.items())
def test_each_form_of_statement(write_tla, statement, verdict):
    [result] = api.theorems(write_tla(f"{COUNTER}THEOREM {statement}")).results
    assert result.verdict == verdict
    assert bool(result.trace) == (verdict == "violated")
    assert result.reason or verdict != "unknown"


def test_a_proved_theorem_is_a_lemma(write_tla, monkeypatch):
    """Here the solver is as good as stuck on the second theorem, unless it has the first."""
    decided = Statement.decided

    def stuck(self, *arguments):
        result = decided(self, *arguments)
        return result if result.name == "First" or self._lemmas else replace(result, verdict=Verdict.UNKNOWN)

    monkeypatch.setattr(Statement, "decided", stuck)
    module = write_tla(COUNTER + "LEMMA First == N + 1 > 0\nLEMMA False == N > 0\nTHEOREM Second == N + 2 > 0")
    [result] = api.theorems(module, ["Second"], certify=True).results
    assert result.verdict == "holds"
    assert {each.name.partition(":")[0] for each in result.certificate} == {"First", "Second"}


@pytest.mark.parametrize(("lemma", "verdict"), [("Inv => Few", "holds"), ("TypeOK => Few", "unknown")])
def test_a_proved_statement_is_a_lemma_for_a_temporal_theorem(write_tla, monkeypatch, lemma, verdict):
    """Here the solver is stuck on every step, unless it has the lemma."""
    follows = Proof._follows

    def stuck(proof, name, kind, goal, lemmas):
        if not any(result.name == "Lemma" for _, result in lemmas):
            raise Unsupported("stuck")
        return follows(proof, name, kind, goal, lemmas)

    def undecided(*arguments):
        result = consequence(*arguments)
        return replace(
            result, obligations=result.obligations or (Obligation("step", ObligationKind.STEP, Status.UNKNOWN),)
        )

    consequence = Proof._consequence
    monkeypatch.setattr(Proof, "_follows", stuck)
    monkeypatch.setattr(Proof, "_consequence", undecided)
    monkeypatch.setattr("verifier.parametric.instance_search.InstanceSearch.may_go_on", False)
    path = write_tla(f"{COUNTER}LEMMA Lemma == {lemma}\nTHEOREM Spec => [][Few']_x")
    assert api.theorems(path).results[1].verdict == verdict


def test_a_candidate_that_cannot_be_encoded_spoils_no_other(write_tla):
    text = "RECURSIVE Odd(_)\nOdd(T) == IF T = {} THEN FALSE ELSE ~Odd(T \\ {CHOOSE t \\in T : TRUE})\n"
    text += "ParityInv == x = 0 \\/ Odd(seen) = (x % 2 = 1)\nTHEOREM Spec => []Few"
    assert api.theorems(write_tla(COUNTER + text)).results[0].verdict == "holds"


def test_assumptions_that_no_known_values_satisfy_leave_a_statement_unknown(write_tla, monkeypatch):
    def undecided(*_):
        raise Undecided

    monkeypatch.setattr("verifier.parametric.decider.Decider.solve", undecided)
    module = write_tla("EXTENDS Integers\nCONSTANT N\nASSUME N * N = 1522756\nTHEOREM N # 0\nTHEOREM N # 1")
    assert [(each.verdict, each.reason) for each in api.theorems(module).results] == [("unknown", UNSATISFIED)] * 2


def test_an_unproved_theorem_is_no_lemma_and_a_proof_is_not_read(theorems):
    run = theorems("LEMMA Wrong == N < 40 OBVIOUS\nTHEOREM Next2 == N < 41 BY Wrong")
    assert (run.code, run.verdicts) == (1, {"Wrong": "violated", "Next2": "violated"})
    assert int(run.results[1]["instance"]["N"]) > 40


def test_a_theorem_is_chosen_by_its_name_or_text(theorems):
    text = "THEOREM Small == N < 40\nTHEOREM Spec => []Inv\n"
    assert theorems(text, "-p", "Spec => []Inv").verdicts == {"Spec => []Inv": "holds"}
    assert theorems(text, "-p", "Small", "-D", "N=3").verdicts == {"Small": "holds"}
    misspelt = theorems(text, "-p", "Smal")
    assert (misspelt.code, "Small" in misspelt.err) == (2, True)


def test_a_module_without_theorems_is_bad_input(theorems):
    assert theorems("").code == 2


def test_the_proofs_are_rechecked(theorems, verify, tmp_path):
    run = theorems("THEOREM Inv /\\ [Next]_vars => Inv'\nTHEOREM Spec => []Few", "--out", tmp_path / "proof")
    assert run.code == 0
    assert all(any("finite" in text for text in each["assumptions"]) for each in run.results)
    assert verify("recheck", tmp_path / "proof").code == 0


def test_a_maximum_needs_a_finite_set(write_tla):
    path = write_tla(rf"{COUNTER}THEOREM ASSUME NEW T \in SUBSET Nat PROVE Most(T) >= -1")
    [result] = api.theorems(path, limits=api.Limits(timeout=3)).results
    assert result.verdict == "unknown"


def test_quorums_are_found_for_assumptions_that_quantify_over_them(write_tla, monkeypatch):
    def stuck(*_):
        raise Undecided

    monkeypatch.setattr("verifier.parametric.decider.Decider.solve", stuck)
    text = r"""
        CONSTANTS Good, Bad, Quorum
        ASSUME \A Q \in Quorum : Q \subseteq Good \cup Bad
        ASSUME \A Q, R \in Quorum : Q \cap R \cap Good # {}
        ASSUME \E Q \in Quorum : Q \subseteq Good
        THEOREM Good # {}
    """
    assert api.theorems(write_tla(text)).results[0].verdict == "holds"


def test_quorums_are_sought_only_where_a_timeout_can_stop_it(write_tla, monkeypatch):
    def only_in_a_worker(*arguments):
        assert os.getpid() != caller
        return witness(*arguments)

    caller = os.getpid()
    monkeypatch.setattr("verifier.parametric.model.witness", only_in_a_worker)
    text = r"""
        CONSTANTS Node, Quorum
        ASSUME \A Q \in Quorum : Q \subseteq Node
        VARIABLE seen
        Spec == seen = {} /\ [][\E Q \in Quorum : seen' = seen \cup Q]_seen
        THEOREM Spec => [](seen = {})
    """
    assert api.theorems(write_tla(text)).results[0].verdict == "violated"
