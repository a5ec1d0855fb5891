"""What makes a success vacuous is said, and nothing else is."""

import pytest

from verifier import api
from verifier.core.vacuity import NO_FAIR_RUN, NO_INITIAL_STATE
from verifier.engines.bdd import engine as bdd
from verifier.engines.explicit import engine as explicit
from verifier.engines.job import Job

COUNTER = """
    EXTENDS Naturals
    VARIABLE x
    Init == x = 0
    Up == x < 3 /\\ x' = x + 1
    Reset == x = 3 /\\ x' = 0
    Set(n) == x = n /\\ x' = 0
    Flip == x' = 1 - x
    Grow == x' = x + 1
"""


def warnings(model, *properties, shortest=False):
    """Those of the BDD engine, which explicit search must give too."""
    jobs = [Job(model, list(properties or model.property_names), shortest=shortest) for _ in range(2)]
    bdd.run(jobs[0])
    explicit.run(jobs[1])
    assert jobs[0].warnings == jobs[1].warnings
    return jobs[0].warnings


@pytest.mark.parametrize(
    ("relation", "idle"),
    [
        (r"Up \/ Reset", []),
        (r"Up \/ Set(7)", ["Model.tla:7: the action Set never fires"]),
        (r"Up \/ Set(7) \/ Set(2)", []),
        (r"Up \/ \E n \in {} : Set(n)", ["Model.tla:7: the action Set never fires"]),
        (r"Flip \/ Reset", ["Model.tla:6: the action Reset never fires"]),
        (r"Up \/ (x = 9 /\ x' = 0)", []),
        (r"Up \/ Set(7) \/ (x > 0 /\ Set(2))", []),
    ],
)
def test_actions_that_never_fire(write_tla, relation, idle):
    # An engine may stop once every property is refuted, so one that holds keeps it going to the last state.
    assert warnings(api.load(write_tla(f"{COUNTER}    Next == {relation}")), "deadlock", "x < 4") == idle


def test_an_undefined_property_makes_no_action_idle(write_tla):
    model = api.load(write_tla(f"{COUNTER}    Next == Up \\/ Reset"))
    assert warnings(model, r"6 \div (2 - x) > -9", "x < 4") == []


def test_no_initial_state(write_tla):
    assert warnings(api.load(write_tla("VARIABLE x\nInit == x = 0 /\\ x = 1\nNext == x' = x"))) == [NO_INITIAL_STATE]


@pytest.mark.parametrize(
    ("formula", "premise"),
    [
        ("x = 9 ~> x = 1", "x = 9"),
        ("[](x > 3 => <>(x = 1))", "x > 3"),
        ("x = 2 ~> x = 1", None),
        (r"\A n \in 2..5 : x = n ~> x = 0", None),
        (r"\A n \in 4..5 : x = n ~> x = 0", "x = n"),
    ],
)
def test_a_leads_to_that_never_starts(write_tla, formula, premise):
    rest = f"Next == Up \\/ Reset\n    Spec == Init /\\ [][Next]_x /\\ WF_x(Next)\n    Live == {formula}"
    expected = [f"Live: `{premise}` never happens, so it leads to anything"] if premise else []
    assert warnings(api.load(write_tla(f"{COUNTER}    {rest}")), "Live") == expected


@pytest.mark.parametrize(("action", "expected"), [("Grow", [NO_FAIR_RUN]), ("Flip", []), ("Up", [])])
def test_fairness_under_a_constraint(write_tla, action, expected):
    rest = f"Small == x < 5\n    Spec == Init /\\ [][{action}]_x /\\ WF_x({action})"
    model = api.load(write_tla(f"{COUNTER}    {rest}", "SPECIFICATION Spec CONSTRAINT Small"))
    assert warnings(model, "<>(x = 1)") == expected


@pytest.mark.parametrize("shortest", [False, True])
def test_promela_lines(write_pml, shortest):
    path = write_pml("""
        byte x; chan c = [0] of { bit };
        active proctype A() { byte mine;
          mine = 1;
          mine++;
          if
          :: x == 5 ->
             x = 1;
             x = 2
          :: else -> c!1
          fi;
          atomic { x = 3;
            if :: mine == 7 -> x = 9
               :: else fi }
        }
        active proctype B() {
          c?_;
          if :: x == 8 -> skip :: else fi
        }
        proctype Unused() { x = 4 }
        ltl live { [] (x == 9 -> <> (x == 0)) }
        ltl real { [] (x == 0 -> <> (x == 3)) }
    """)
    *lines, leads_to = warnings(api.load(path), shortest=shortest)
    assert lines == [
        "model.pml:6-8: these lines are never executed",
        "model.pml:12: this line is never executed",
        "model.pml:19: this line is never executed",
    ]
    assert leads_to.startswith("live: `x == 9` never happens")


def test_the_ring_is_not_vacuous():
    assert warnings(api.load("ewd840")) == []
