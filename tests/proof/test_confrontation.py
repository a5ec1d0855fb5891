"""With a compiler that is wrong on purpose, the interpreter turns each false success into a fault."""

from dataclasses import replace
from itertools import count

import pytest

from tests.clock import AMPLE
from tests.engines.graphs import CompiledGraph, Graph, chain, invariant
from verifier import api
from verifier.core.errors import InternalFault
from verifier.core.limits import Budget, Limits
from verifier.core.properties import GoalKind
from verifier.core.results import Report, Result, Verdict
from verifier.engines.job import Job
from verifier.portfolio import confrontation, confronted_race
from verifier.portfolio.lineup import Entry
from verifier.portfolio.verdict_race import OVERRULED
from verifier.proof.agreement import CONFRONTED, Agreement

ENGINES = ["bdd", "ic3", "induction"]
CLAIMS = {"Inv": invariant(0, 1, 2)}
SAFE = Graph(frozenset({0}), chain(0, 1, 2, 0), CLAIMS, invariant_names=("Inv",))
UNSAFE = replace(SAFE, edges=chain(0, 1, 3, 0))
CHECKS = [
    *(pytest.param(lambda model, engine=engine: api.check(model, engine=engine), id=engine) for engine in ENGINES),
    pytest.param(api.induct, id="induct"),
    pytest.param(lambda model: api.bmc(model, depth=4), id="bmc"),
]


@pytest.fixture(autouse=True)
def _an_allowance_of_work(monkeypatch):
    """The interpreter gets 400 looks at its clock, and takes a step or more between two."""
    monkeypatch.setattr(confrontation, "process_time", count(step=0.001).__next__)
    monkeypatch.setattr(confrontation, "usable_cores", lambda: 2)
    monkeypatch.setattr(confrontation, "LEAST_SECONDS", 0.4)
    monkeypatch.setattr(confrontation, "OVERDUE_SECONDS", AMPLE)


def miscompiled(model, as_if):
    class Wrong(Graph):
        def compile(self, purpose):
            return CompiledGraph(as_if, as_if.size - 1)

    return Wrong(**vars(model))


@pytest.mark.parametrize("check", CHECKS)
def test_a_true_success_says_that_it_was_confronted(check):
    [result] = check(SAFE).results
    assert result.verdict in (Verdict.HOLDS, Verdict.BOUNDED)
    assert CONFRONTED in result.checked_by


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize(
    ("as_if", "cause"),
    [
        (replace(UNSAFE, edges=chain(0, 1)), "lacks a step"),
        (replace(UNSAFE, initial=frozenset({2}), edges=[]), "lacks an initial state"),
        (replace(UNSAFE, claims={"Inv": invariant(0, 1, 3)}), "but a run of 3 states gives `violated`"),
    ],
    ids=["step", "initial state", "property"],
)
def test_what_the_compiler_loses_is_a_fault(check, as_if, cause):
    with pytest.raises(InternalFault, match=f"the interpreter disagrees.*{cause}"):
        check(miscompiled(UNSAFE, as_if))


def test_a_lost_step_is_a_fault_even_where_the_property_is_true():
    with pytest.raises(InternalFault, match=r"lacks a step \(x = 1 to x = 2\)"):
        api.check(miscompiled(SAFE, replace(SAFE, edges=chain(0, 1))), engine="bdd")


def test_a_step_that_the_compiler_adds_hides_no_deadlock():
    stops = replace(SAFE, edges=chain(0, 1), claims={"deadlock": [(GoalKind.DEADLOCK, set())]}, invariant_names=())
    with pytest.raises(InternalFault, match="bdd says `holds` of deadlock"):
        api.check(miscompiled(stops, replace(stops, edges=chain(0, 1, 0))), engine="bdd")


def test_a_reachable_state_must_be_inside_the_invariant_and_the_ranges():
    compiled = SAFE.compile(None)
    with pytest.raises(InternalFault, match=r"outside the invariant that was proved \(x = 1\)"):
        Agreement(SAFE.machine(), Budget()).confront_proof(compiled, [lambda state: state[compiled.x] != 1])
    narrow = replace(SAFE, guess=1).compile(None)
    assert Agreement(SAFE.machine(), Budget()).confront(narrow)
    with pytest.raises(InternalFault, match=r"outside the ranges that were proved \(x = 2\)"):
        Agreement(SAFE.machine(), Budget()).confront_proof(narrow, [])


@pytest.fixture
def afterwards(monkeypatch):
    """Any proof counts as early. The list has the reports that were to be confronted after their race."""
    reports = []
    monkeypatch.setattr(confronted_race, "EARLY_SECONDS", AMPLE)
    monkeypatch.setattr(confronted_race, "EARLY_FACTOR", 1e6)
    monkeypatch.setattr(confrontation, "MOST_SECONDS", 0.4)
    monkeypatch.setattr(confronted_race, "confronted", lambda _, report, *__: reports.append(report) or report)
    return reports


def race(model, names, *entries, jobs=2):
    return confronted_race.ConfrontedRace(Job(model, names, Limits(AMPLE).budget()), entries).report(jobs)


def saying(**verdicts):
    def engine(job):
        job.announce_proof()
        for name, verdict in verdicts.items():
            job.report(Result(name, verdict, "bdd"))

    return Entry("bdd", counts=True, engine=engine)


def test_the_early_confrontation_refutes_a_success_that_comes_after_its_start(afterwards):
    model = replace(UNSAFE, claims=CLAIMS | {"Any": invariant(0, 1, 2, 3)})
    with pytest.raises(InternalFault, match="bdd says `holds` of Inv"):
        race(model, ["Inv", "Any"], saying(Any=Verdict.HOLDS, Inv=Verdict.HOLDS))


@pytest.mark.parametrize(
    ("last", "factor", "jobs", "is_due"),
    [
        (Verdict.HOLDS, 1e6, 2, False),
        (Verdict.HOLDS, 1, 2, True),
        (Verdict.HOLDS, 1e6, 1, True),
        (Verdict.UNKNOWN, 1e6, 2, True),
    ],
    ids=["as expected", "late", "one core", "other properties"],
)
def test_a_confrontation_follows_unless_the_early_one_was_enough(afterwards, monkeypatch, last, factor, jobs, is_due):
    monkeypatch.setattr(confronted_race, "EARLY_FACTOR", factor)
    model = replace(SAFE, claims=CLAIMS | {"Any": invariant(0, 1, 2, 3)})
    race(model, ["Inv", "Any"], saying(Any=Verdict.HOLDS, Inv=last), jobs=jobs)
    assert bool(afterwards) is is_due


def test_a_rival_goes_on_after_the_early_confrontation(afterwards):
    def rival(job):
        while job.is_open("Any"):
            pass
        job.report(Result("Inv", Verdict.HOLDS, "rival"))

    model = replace(SAFE, claims=CLAIMS | {"Any": invariant(0, 1, 2, 3)})
    report = race(model, ["Inv", "Any"], saying(Any=Verdict.HOLDS), Entry("rival", engine=rival))
    assert [result.engine for result in report.results] == ["rival", "bdd"] and not afterwards


def confront(model, name, verdict, depth=None):
    report = Report(model.name, {}, [Result(name, verdict, "bdd", depth=depth)])
    return confrontation.confronted(model, report, 0, Budget()).results[0].verdict


def test_a_counterexample_overrules_a_success_on_trust():
    model = replace(UNSAFE, claims=CLAIMS | {"Any": invariant(0, 1, 2, 3)})
    results = [Result("Inv", Verdict.HOLDS, "enumeration", is_on_trust=True), Result("Any", Verdict.HOLDS, "bdd")]
    report = confrontation.confronted(model, Report(model.name, {}, results), 0, Budget())
    assert [result.verdict for result in report.results] == [Verdict.VIOLATED, Verdict.HOLDS]
    assert report.notes == [OVERRULED.format("Inv")]


def test_an_engine_that_uses_the_interpreter_is_not_confronted_again():
    report = Report(UNSAFE.name, {}, [Result("Inv", Verdict.HOLDS, "enumeration")])
    assert confrontation.confronted(UNSAFE, report, 0, Budget()) is report


def test_only_a_run_within_the_depth_contradicts_bounded():
    assert confront(UNSAFE, "Inv", Verdict.BOUNDED, 1) is Verdict.BOUNDED
    with pytest.raises(InternalFault):
        confront(UNSAFE, "Inv", Verdict.BOUNDED, 2)


def test_a_lasso_contradicts_holds(write_tla):
    body = "VARIABLE b\nSpec == b = TRUE /\\ [][b' = ~b]_b /\\ WF_b(b' = ~b)\nRests == <>[]b"
    with pytest.raises(InternalFault, match="says `holds` of Rests"):
        confront(api.load(write_tla(body, "SPECIFICATION Spec PROPERTY Rests")), "Rests", Verdict.HOLDS)


def test_random_runs_start_where_there_are_too_many_initial_states_to_list(write_tla):
    body = (
        "EXTENDS Naturals\nVARIABLES f, n\nInit == f \\in [1..40 -> BOOLEAN] /\\ n = 0\nNext == n' = n + 1 /\\ f' = f"
    )
    with pytest.raises(InternalFault, match="a run of 4 states"):
        confront(api.load(write_tla(body, "INIT Init NEXT Next")), "n < 3", Verdict.HOLDS)


@pytest.mark.parametrize("check", [api.induct, lambda model: api.bmc(model, depth=2)], ids=["induct", "bmc"])
def test_no_initial_state_gets_a_warning(write_tla, check):
    body = "EXTENDS Naturals\nVARIABLE n\nInit == n \\in 1..3 /\\ n > 3\nNext == n' = n\nInv == n \\in 7..8"
    report = check(api.load(write_tla(body, "INIT Init NEXT Next INVARIANT Inv")))
    assert report.exit_code == 0
    assert [warning for warning in report.warnings if "no initial state" in warning]


@pytest.mark.parametrize("check", CHECKS)
def test_what_the_interpreter_warns_of_is_in_the_report(write_tla, check):
    body = "VARIABLE r\nInit == r = [on |-> FALSE]\nNext == r' = [r EXCEPT !.no = TRUE]\nInv == r = [on |-> FALSE]"
    report = check(api.load(write_tla(body, "INIT Init NEXT Next INVARIANT Inv")))
    assert len([warning for warning in report.warnings if "Model.tla:4" in warning and "EXCEPT" in warning]) == 1


def test_a_lasso_within_the_depth_contradicts_bounded(write_tla):
    body = "EXTENDS Naturals\nVARIABLE n\nNext == n' = (n + 1) % 4\nSpec == n = 0 /\\ [][Next]_n /\\ WF_n(Next)"
    model = api.load(write_tla(body + "\nLeaves == n = 3 ~> n = 9", "SPECIFICATION Spec PROPERTY Leaves"))
    assert confront(model, "Leaves", Verdict.BOUNDED, 2) is Verdict.BOUNDED
    with pytest.raises(InternalFault, match="a run of 4 states"):
        confront(model, "Leaves", Verdict.BOUNDED, 4)


def test_random_runs_try_the_numbers_that_the_model_names(write_tla):
    body = "EXTENDS Naturals\nVARIABLES pin, open\nInit == pin \\in 0..10^9 /\\ open = FALSE"
    body += "\nNext == open' = (pin = 86753090) /\\ pin' = pin"
    with pytest.raises(InternalFault, match="a run of 2 states"):
        confront(api.load(write_tla(body, "INIT Init NEXT Next")), "~open", Verdict.HOLDS)
