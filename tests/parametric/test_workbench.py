"""What `induct` tells a person who is strengthening an invariant, at a fixed size and for every size."""

import pytest

from verifier import api
from verifier.core.errors import InputError
from verifier.core.results import ObligationKind, Status, Verdict
from verifier.parametric.workbench.advice import FALSE, WEAK
from verifier.proof.uses import fewest

LOCK = r"""
    EXTENDS Naturals
    CONSTANT N
    ASSUME N \in Nat /\ N >= 1
    VARIABLES free, pc
    Client == 1..N
    Init == free = TRUE /\ pc = [c \in Client |-> "idle"]
    Grant(c) == pc[c] = "idle" /\ free /\ free' = FALSE /\ pc' = [pc EXCEPT ![c] = "granted"]
    Enter(c) == pc[c] = "granted" /\ UNCHANGED free /\ pc' = [pc EXCEPT ![c] = "inside"]
    Leave(c) == pc[c] = "inside" /\ free' = TRUE /\ pc' = [pc EXCEPT ![c] = "idle"]
    Next == \E c \in Client : Grant(c) \/ Enter(c) \/ Leave(c)
    TypeOK == free \in BOOLEAN /\ pc \in [Client -> {"idle", "granted", "inside"}]
    Mutex == \A a, b \in Client : pc[a] = "inside" /\ pc[b] = "inside" => a = b
    OneOwner == \A a, b \in Client : pc[a] # "idle" /\ pc[b] # "idle" => a = b
    FreeMeansIdle == free => \A c \in Client : pc[c] = "idle"
    NobodyEnters == \A c \in Client : pc[c] # "inside"
    Inv == TypeOK /\ OneOwner /\ FreeMeansIdle
    Weak == TypeOK /\ Mutex
    Wrong == TypeOK /\ NobodyEnters
"""
CONFIG = "CONSTANT N = 4 INIT Init NEXT Next INVARIANT Mutex"

at_each_size = pytest.mark.parametrize("n", [4, "all"])


@pytest.fixture
def lock(write_tla):
    path = write_tla(LOCK, CONFIG)
    return lambda n=4: api.load(path, n=n)


@pytest.fixture
def patient_uses(monkeypatch):
    """The lemmas that a proof used are looked for only briefly."""
    for module in ("proof.uses", "engines.induction.uses", "parametric.uses"):
        monkeypatch.setattr(f"verifier.{module}.LEAST_SECONDS", 30)


def steps_of(result):
    return [each for each in result.obligations if each.kind is ObligationKind.STEP]


def texts(state):
    return {name: value.text for name, value in state.values.items()}


@at_each_size
@pytest.mark.parametrize(
    ("invariant", "focus", "actions", "conjuncts"),
    [
        ("Inv", {"action": "Init"}, set(), set()),
        ("Weak", {"action": "Grant"}, {"Grant"}, {"TypeOK!1", "TypeOK!2", "Mutex"}),
        ("Wrong", {"conjunct": "TypeOK"}, {"Grant", "Enter", "Leave"}, {"TypeOK!1", "TypeOK!2"}),
        ("Inv", {"action": "Leave", "conjunct": "OneOwner"}, {"Leave"}, {"OneOwner"}),
    ],
)
def test_a_part_of_an_induction_proves_nothing(lock, n, invariant, focus, actions, conjuncts):
    [result] = api.induct(lock(n), invariant, certify=True, **focus).results
    assert (result.verdict, result.k, result.certificate) == (Verdict.UNKNOWN, None, ())
    assert "the others were not checked" in result.reason
    assert {each.status for each in result.obligations} == {Status.PROVED}
    assert {each.action for each in steps_of(result)} == actions
    assert {each.conjunct for each in steps_of(result)} == conjuncts


@at_each_size
def test_a_part_of_an_induction_can_fail(lock, n):
    [step] = api.induct(lock(n), "Weak", action="Enter", conjunct="Mutex").results
    assert step.verdict is Verdict.NOT_INDUCTIVE
    assert [each.name for each in steps_of(step)] == ["Enter preserves Mutex"]
    [start] = api.induct(lock(n), r"TypeOK /\ ~free", action="Init").results
    assert start.verdict is Verdict.VIOLATED


def test_a_part_of_a_bundled_proof_leaves_out_its_goals():
    [result] = api.induct(api.load("ewd840", n=2), action="Init").results
    assert result.verdict is Verdict.UNKNOWN


@at_each_size
@pytest.mark.parametrize(
    ("focus", "message"),
    [
        ({"action": "Entr"}, "there is no action `Entr`; did you mean `Enter`"),
        ({"conjunct": "Mutex"}, "no conjunct `Mutex`; there are .*`OneOwner`, `FreeMeansIdle`"),
        ({"action": "Enter", "properties": ["Mutex"]}, "leave out -p and --suggest"),
        ({"conjunct": "OneOwner", "suggest": True}, "leave out -p and --suggest"),
    ],
)
def test_a_bad_focus_is_explained(lock, n, focus, message):
    with pytest.raises(InputError, match=message):
        api.induct(lock(n), "Inv", **focus)


def test_lemmas_are_not_suggested_for_promela(write_pml):
    with pytest.raises(InputError, match="--suggest is for TLA"):
        api.induct(api.load(write_pml("bit x; init { x = 1 }")), "x < 2", suggest=True)


@at_each_size
@pytest.mark.usefixtures("patient_uses")
def test_obligations_name_their_lemmas_and_the_rest_are_unused(lock, n):
    invariant, goal = api.induct(lock(n), r"Inv /\ Mutex", ["OneOwner"]).results
    assert (invariant.verdict, goal.verdict) == (Verdict.HOLDS, Verdict.HOLDS)
    uses = {each.name: each.uses for each in (*invariant.obligations, *goal.obligations)}
    assert uses["Grant preserves OneOwner"] == ("FreeMeansIdle",)
    assert uses["Leave preserves FreeMeansIdle"] == ("OneOwner",)
    assert uses["Enter preserves Mutex"] == ("OneOwner",)
    assert uses["Leave preserves OneOwner"] == ()
    assert invariant.unused == ("Mutex",)


@pytest.mark.usefixtures("patient_uses")
def test_an_invariant_of_the_model_is_wanted_for_its_own_sake(lock):
    [result] = api.induct(lock(), r"Inv /\ Mutex").results
    assert (result.verdict, result.unused) == (Verdict.HOLDS, ())


@pytest.mark.parametrize("needed", ["", "a", "g", "bf", "cde", "abcdefg"])
def test_the_fewest_names_are_those_that_are_needed(needed):
    assert fewest("abcdefg", set(needed).issubset) == tuple(needed)


def test_one_of_two_names_that_are_each_enough_is_kept():
    assert len(fewest("abcd", lambda names: "b" in names or "d" in names)) == 1


def test_a_weak_invariant_has_a_small_counterexample_and_no_run(lock):
    [result] = api.induct(lock(), "Weak").results
    assert (result.verdict, result.diagnosis, result.run, result.unused) == (Verdict.NOT_INDUCTIVE, WEAK, None, ())
    first = texts(result.trace.states[0])
    assert (first["free"], first["pc"].count('"idle"')) == ("TRUE", 2)
    assert sorted(value for _, value in result.trace.essentials) == ['"granted"', '"inside"']
    entries = first["pc"].strip("<>").split(", ")
    assert set(result.trace.essentials) < {(f"pc[{at}]", each) for at, each in enumerate(entries, 1)}
    assert result.trace.left_out == 3


def test_a_false_invariant_has_a_run_and_no_suggestions(lock):
    [result] = api.induct(lock(), "Wrong", suggest=True).results
    assert (result.verdict, result.diagnosis, result.suggestions) == (Verdict.NOT_INDUCTIVE, FALSE, ())
    first, *_, last = map(texts, result.run.states)
    assert first == {"free": "TRUE", "pc": '<<"idle", "idle", "idle", "idle">>'}
    assert '"inside"' in last["pc"]


def test_a_false_invariant_is_refuted_in_the_smallest_instance(lock):
    [result] = api.induct(lock("all"), "Wrong").results
    assert (result.verdict, result.instance) == (Verdict.VIOLATED, {"N": "1"})


def test_numbers_and_sets_of_a_counterexample_shrink(write_tla):
    path = write_tla(
        r"""
        EXTENDS Naturals
        VARIABLES count, seen, clock
        Init == count = 0 /\ seen = {} /\ clock = 0
        Next == 3 \in seen /\ count > 4 /\ count' = 50 /\ UNCHANGED <<seen, clock>>
        Inv == count \in 0..40 /\ seen \subseteq 1..6 /\ clock \in 0..40
        """,
        "INIT Init NEXT Next",
    )
    [result] = api.induct(api.load(path), "Inv").results
    assert texts(result.trace.states[0]) == {"count": "5", "seen": "{3}", "clock": "0"}
    assert (result.trace.essentials, result.trace.left_out) == ((("count", "5"), ("seen", "{3}")), 1)


@at_each_size
def test_suggested_lemmas_complete_the_proof(lock, n):
    [result] = api.induct(lock(n), "Weak", suggest=True).results
    assert result.verdict is Verdict.NOT_INDUCTIVE
    assert result.instance == ({"N": "2"} if n == "all" else {})
    [mended] = api.induct(lock(n), ["Weak", *result.suggestions]).results
    assert mended.verdict is Verdict.HOLDS


def test_lemmas_that_the_model_does_not_define_are_written_out(write_tla):
    lemmas = ("OneOwner", "FreeMeansIdle")
    text = "\n".join(line for line in LOCK.splitlines() if not any(each in line for each in lemmas))
    model = api.load(write_tla(text, CONFIG), n="all")
    invariant, goal = api.induct(model, "TypeOK", ["Mutex"], suggest=True).results
    assert goal.verdict is Verdict.UNKNOWN
    mended = api.induct(model, ["TypeOK", *invariant.suggestions], ["Mutex"])
    assert [each.verdict for each in mended.results] == [Verdict.HOLDS] * 2


def test_a_false_invariant_is_told_from_a_weak_one_for_every_size(write_tla):
    [result] = api.induct(api.load(write_tla(LOCK, CONFIG), n="all"), "Wrong", suggest=True).results
    assert (result.diagnosis, result.suggestions) == (FALSE, ())
    assert '"inside"' in result.run.states[-1].values["pc"].text
