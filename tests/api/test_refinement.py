"""A refinement is proved whole, and each obligation has a status of its own."""

import pytest

from verifier import api
from verifier.checks.decomposition import assembled
from verifier.core.results import ObligationKind, Part, Result, Verdict
from verifier.report.json_form import report_json

ABSTRACT = r"""
    EXTENDS Naturals
    VARIABLE n
    Tick == n < 2 /\ n' = n + 1
    Spec == n = 0 /\ [][Tick]_n /\ WF_n(Tick)
"""
CONCRETE = r"""
    EXTENDS Naturals
    VARIABLE x
    Half == x < 4 /\ x' = x + 1
    Back(k) == x = k /\ x' = 0
    A == INSTANCE Abstract WITH n <- x \div 2
    Fair == x = 0 /\ [][Half \/ \E k \in {} : Back(k)]_x /\ WF_x(Half)
    Unfair == x = 0 /\ [][Half]_x
    Late == x = 2 /\ [][Half]_x /\ WF_x(Half)
    Wraps == x = 0 /\ [][Half \/ \E k \in 3..4 : Back(k)]_x /\ WF_x(Half)
    Local == x = 0 /\ [][LET Drop == Back(3) IN Half \/ Drop \/ (x = 1 /\ x' = 0)]_x
    Both(F, G) == F /\ G
    Refines == A!Spec
"""


@pytest.fixture
def load(write_tla):
    write_tla(ABSTRACT, name="Abstract")
    return lambda spec, config=None: api.load(write_tla(CONCRETE, config), spec=spec)


def failed(result):
    assert {each.status for each in result.obligations} <= {"proved", "failed"}
    return [each.action or each.kind for each in result.obligations if each.status == "failed"]


@pytest.mark.parametrize(
    ("spec", "failures"),
    [("Fair", []), ("Unfair", ["fairness"]), ("Late", ["init"]), ("Wraps", ["Back"]), ("Local", ["Back", "fairness"])],
)
def test_only_the_broken_obligations_fail(load, spec, failures):
    [result] = api.refine(load(spec), "A!Spec").results
    assert (result.name, result.verdict) == ("A!Spec", "violated" if failures else "holds")
    assert failed(result) == failures
    assert {each.kind for each in result.obligations} == {"init", "step", "fairness"}


@pytest.mark.parametrize("engine", ["bdd", "explicit"])
def test_the_compiler_and_the_interpreter_read_the_obligations_alike(load, engine):
    assert failed(api.refine(load("Fair"), "A!Spec", engine=engine).results[0]) == []
    assert failed(api.refine(load("Late"), "A!Spec", engine=engine).results[0]) == ["init"]
    assert failed(api.refine(load("Local"), "A!Spec", engine=engine).results[0]) == ["Back", "fairness"]


def test_a_failure_has_the_abstract_values(load):
    trace = report_json(api.refine(load("Wraps"), "A!Spec"))["results"][0]["trace"]
    assert len(trace) > 4
    assert [state["abstract"] for state in trace] == [{"A!n": state["state"]["x"] // 2} for state in trace]


def test_a_property_that_is_a_specification(load):
    [result] = api.check(load("Unfair", "PROPERTY Refines CHECK_DEADLOCK FALSE")).results
    assert (result.name, result.verdict, failed(result)) == ("Refines", "violated", ["fairness"])
    assert result.trace.loop is not None
    assert all(state.abstract for state in result.trace.states)


@pytest.mark.parametrize(
    ("target", "verdict"),
    [
        (r"A!Spec /\ [](x < 5) /\ <>(x = 4)", "holds"),
        (r"A!Spec /\ [](x < 4)", "violated"),
        (r"x = 0 /\ \A k \in 0..4 : <>(x = k) /\ [][x' # k \/ x = k - 1]_x", "holds"),
        (r"x = 0 /\ \A k \in 0..5 : <>(x = k) /\ [][x' # k \/ x = k - 1]_x", "violated"),
        (r"LET F == <>(x = 5) /\ [][x' > x]_x IN x = 0 /\ F", "violated"),
        (r"LET F == <>(x = 4) /\ [][x' > x]_x IN x = 0 /\ F", "holds"),
        ("x = 0", "holds"),
        ("x = 1", "violated"),
        (r"Both(A!Spec, <>(x = 5))", "violated"),
        (r"Both(A!Spec, <>(x = 4))", "holds"),
    ],
)
@pytest.mark.parametrize("using", [None, r"x \in 0..4"])
def test_no_conjunct_is_lost(load, target, verdict, using):
    assert api.refine(load("Fair"), target, using).results[0].verdict == verdict


def test_nothing_rests_on_an_invariant_that_is_false(load):
    refinement, invariant = api.refine(load("Wraps"), "A!Spec", r"x \in 0..1").results
    assert invariant.verdict != "holds"
    assert refinement.verdict != "holds"


@pytest.mark.parametrize("variant", ["no-fairness", "node-stays-black"])
def test_a_ring_that_never_detects_fails_only_fairness(variant):
    result = api.refine(api.load("ewd840", variant=variant), "TD!Spec").results[0]
    assert (result.verdict, failed(result)) == ("violated", ["fairness"])
    assert result.trace.loop is not None
    assert set(result.trace.states[0].abstract) == {"TD!active", "TD!terminationDetected"}


def test_a_specification_is_no_better_established_than_its_parts():
    init, step = (Part("Spec", kind, kind, (), ("A", "B") * (kind == "step")) for kind in list(ObligationKind)[:2])

    def whole(of_step):
        return assembled("Spec", [init, step], {init: Result(init, Verdict.BOUNDED, "bmc", depth=2), step: of_step})

    assert whole(Result("step", Verdict.UNKNOWN, "bmc", depth=9)).depth == 2
    assert whole(Result("step", Verdict.UNKNOWN, "bmc")).depth is None
    undefined = whole(Result("step", Verdict.ERROR, "bmc"))
    assert (undefined.verdict, {each.status for each in undefined.obligations}) == ("error", {"unknown"})
