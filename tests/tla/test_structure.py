"""The interpreter, the compiler, refinement and the proofs for every size all read a formula in the same way."""

import pytest

from verifier import api
from verifier.checks import decomposition
from verifier.core.model import Purpose
from verifier.core.results import Part, Progress, Result
from verifier.parametric.goals import goals_of

MODULE = r"""
    EXTENDS Integers
    CONSTANT N
    ASSUME N \in Nat
    VARIABLE x
    Init == x = 0
    Up == x < N /\ x' = x + 1
    Next == Up
    Spec == Init /\ [][Next]_x /\ WF_x(Next)
    TypeOK == x \in 0..N
    Always(P) == []P
    Box(A) == [][A]_x
    Both(F, G) == F /\ G
    Rises == [x' > x]_x
    Each(S, P) == \A i \in S : [](P /\ x + i >= i)
    Whenever(S, F) == \A i \in S : F
    Avoids(v) == \A i \in {1, 2} : [][v' # 0 - i]_v
    By(d) == x = 0 /\ [][x' = x + d]_x
    LeadsTo(P, Q) == P ~> Q
"""
GOALS = {
    "Always(x >= 0)": {"invariant"},
    "Box(x' > x)": {"step"},
    "[]Rises": {"step"},
    r"[](/\ Rises)": {"step"},
    "Both(x = 0, Always(x <= N))": {"initial", "invariant"},
    "Both(Both(Init, Box(Next)), []TypeOK)": {"initial", "step", "invariant"},
    "LET Low(k) == [](x >= k) IN Low(0) /\\ Low(-1)": {"invariant"},
    "Each(1..N, x >= 0)": {"invariant"},
    "Avoids(x)": {"step"},
    "Spec": {"initial", "step", "temporal"},
}
KINDS_OF_PARTS = {"init": "initial", "step": "step", "implies": "invariant", "fairness": "temporal"}


@pytest.fixture
def path(write_tla):
    return write_tla(MODULE, "CONSTANT N = 3\nSPECIFICATION Spec\nINVARIANT TypeOK\nCHECK_DEADLOCK FALSE")


def verdict(path, formula, **options):
    rank = options.pop("rank", None)
    return api.check(api.load(path, **options), [formula], rank=rank).results[0].verdict


@pytest.mark.parametrize("formula", GOALS)
def test_every_reader_finds_the_same_goals(path, formula):
    model = api.load(path)
    claims = model.machine().claim(formula), model.compile(Purpose([formula])).claim(formula)
    found = [{goal.kind.value for goal in claim.goals if not goal.is_definedness} for claim in claims]
    found.append({kind.value for kind in goals_of(api.load(path, n="all").specification, formula)})
    found.append({KINDS_OF_PARTS[part.kind] for part in model.parts(formula)})
    assert found == [GOALS[formula]] * 4


@pytest.mark.parametrize("formula", [formula for formula, kinds in GOALS.items() if "temporal" not in kinds])
def test_what_holds_at_one_size_is_proved_for_all(path, formula):
    assert verdict(path, formula) == verdict(path, formula, n="all") == "holds"


@pytest.mark.parametrize(
    "formula", ["Always(x < 2)", "Box(x' < 2)", "Both(Init, Each(1..N, x < 2))", "Both([]TypeOK, x = 1)"]
)
def test_what_fails_through_an_operator_is_not_proved(path, formula):
    assert verdict(path, formula) == verdict(path, formula, n="all") == "violated"


def test_a_rank_proves_a_promise_that_an_operator_makes(path):
    assert verdict(path, "LeadsTo(x >= 0, x = N)", n="all", rank="N - x") == "holds"


@pytest.mark.parametrize("asked", ["x = 5", "[](x = 5)", "Box(FALSE)"])
def test_a_quantifier_over_nothing_asks_nothing(path, asked):
    model = api.load(path)
    for members, expected in [("{}", "holds"), ("{1}", "violated")]:
        for quantified in (f"Whenever({members}, {asked} /\\ []TRUE)", f"(\\A i \\in {members} : {asked} /\\ []TRUE)"):
            assert api.refine(model, f"Init /\\ Box(Next) /\\ {quantified}").results[0].verdict == expected


def test_events_name_the_specification_and_never_its_parts(path):
    events = []
    endless = api.load(path, n=10**9)

    def until_progress(event):
        events.append(event)
        if isinstance(event, Progress):
            raise KeyboardInterrupt

    api.refine(endless, "Spec", engine="explicit", on_event=until_progress)
    assert [list(event.waiting) for event in events] == [["Spec"]]
    api.refine(api.load(path), "Spec", engine="explicit", on_event=events.append)
    assert not any(isinstance(event, Result) for event in events)


@pytest.mark.parametrize("n", [3, "all"])
def test_actions_are_blamed_once_and_inside_an_operator(write_tla, monkeypatch, n):
    module = MODULE.replace("Next == Up", r"Reset == x = N /\ x > 1 /\ x' = 0  Next == Up \/ Reset")
    model = api.load(write_tla(module, "CONSTANT N = 3\nSPECIFICATION Spec\nINVARIANT TypeOK"), n=n)
    blamed, by_action = [], Part.by_action.fget
    monkeypatch.setattr(decomposition, "BLAMING_SECONDS", 60)
    monkeypatch.setattr(Part, "by_action", property(lambda part: blamed.append(part.kind) or by_action(part)))
    (result,) = api.refine(model, "By(1)", engine="explicit").results
    assert {each.action: each.status for each in result.obligations} == {
        "": "proved",
        "Up": "proved",
        "Reset": "failed",
    }
    assert blamed.count("step") == 2  # once to ask, and once to report
