"""One size inherits a proof for every size only where that proof is about it."""

import re
from io import StringIO

import pytest

from verifier import api
from verifier.checks.request import Request
from verifier.core.errors import Unsupported
from verifier.core.results import Verdict
from verifier.engines.job import Job
from verifier.parametric import fixed_size
from verifier.parametric.inheritance import inherit
from verifier.portfolio import lineup
from verifier.report.saving import save_report
from verifier.report.terminal import write_report

COUNTER = r"""
    EXTENDS Integers
    CONSTANT N
    VARIABLE x
    TypeOK == x \in 0..N
    Up == x < N /\ x' = x + 1
    Odd == 6 \div (N - x) > 6 /\ x' = 0
    Spec == x = 0 /\ [][Up]_x /\ WF_x(Up)
    OddSpec == Spec /\ WF_x(Odd)
    Abstract == x = 0 /\ [][x' > x]_x /\ <>(x = N)
    Few == 0..2
"""
MEMBERS = r"""
    EXTENDS Integers
    CONSTANTS Node, Boss, Nil, Fixed
    VARIABLE in
    TypeOK == in \subseteq Node
    First == CHOOSE n \in Fixed : n # 1
    Spec == in = {} /\ [][\E n \in Node : in' = in \cup {n}]_in
"""
COMPARING = r'"s" \in in \/ TRUE'  # undefined if a member has a type


def inherited(model, *names, infers=False):
    job = Job(model, names)
    inherit(model, job, 60, infers)
    assert all(each.verdict is Verdict.HOLDS for each in job.results.values())
    return job.results


@pytest.fixture
def counter(write_tla):
    def load(more="", spec="Spec", **options):
        return api.load(write_tla(COUNTER, f"CONSTANT N = 3 {more}"), spec=spec, **options)

    return load


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(fixed_size, "RACE_SECONDS", 0)
    monkeypatch.setattr(fixed_size, "CERTIFIED_HEAD_START_SECONDS", 0)
    for name in ("PATIENCE", "HOPEFUL_PATIENCE", "FINISHING_PATIENCE"):
        monkeypatch.setattr(lineup, name, 0)


def test_a_refinement_that_no_search_could_finish_is_inherited_with_its_certificate(counter, at_once, tmp_path):
    report = api.refine(counter(n=10**30), "Abstract", limits=api.Limits(timeout=300), certify=True)
    save_report(report, tmp_path / "proof")
    assert api.recheck(tmp_path / "proof", model=tmp_path / "Model.tla").exit_code == 0
    result = report.results[0]
    assert result.verdict is Verdict.HOLDS
    write_report(report, shown := StringIO())
    assert re.search("Inherited from: a proof for every value of N.*, assuming: .*N >= 2", shown.getvalue())
    assert result.rank and result.certificate and not result.uncertified
    assert "the configuration's own instance is covered" in result.checked_by


@pytest.mark.parametrize("engine", ["symbolic", "bdd"])
def test_a_choice_of_engines_leaves_it_out(counter, engine):
    model = counter()
    assert fixed_size.inheriting(model, Request()).attempts
    assert not fixed_size.inheriting(model, Request(engine)).attempts


def test_a_refusal_of_every_engine_is_not_put_off(write_tla):
    body = "EXTENDS Integers\nCONSTANT N\nVARIABLE x\nInit == x = N\nNext == \\E y : x' = y\nP == x = x"
    with pytest.raises(Unsupported):
        api.check(api.load(write_tla(body, "CONSTANT N = 3 INIT Init NEXT Next INVARIANT P")))


def test_what_fails_at_another_size_is_left_to_the_engines(counter):
    assert list(inherited(counter(), "x <= 3", "x <= N", infers=True)) == ["x <= N"]


def test_fairness_that_is_undefined_here_is_not_overlooked(counter):
    model = counter(spec="OddSpec")
    assert api.check(model, ["<>(x = N)"], "explicit").results[0].verdict is Verdict.ERROR
    assert list(inherited(model, "<>(x = N)", "TypeOK", infers=True)) == ["TypeOK"]


def test_an_override_of_nat_is_not_set_aside(counter):
    assert inherited(counter(), r"x \in Nat")
    assert list(inherited(counter("Nat <- Few"), r"x \in Nat", r"3 \notin Nat")) == [r"3 \notin Nat"]


def test_a_model_that_was_edited_since_inherits_nothing(counter):
    model = counter()
    path = model.sources[0].path
    path.write_text(path.read_text().replace("x + 1", "x"))
    assert not inherited(model, "x = 0")


def test_the_value_from_cinit_is_not_taken_for_the_configurations(counter):
    assert not inherited(counter(cinit="N = 1"), "N >= 2")


@pytest.mark.parametrize(
    ("constants", "true", "false"),
    [
        ("Node = {a, b} Boss = a", [r"Nil \notin in", r"Boss \in Node"], [r"Boss \notin in"]),
        ("Node = {a, Nil} Boss = c", [r"Boss \notin in", "Boss # Nil"], [r"Nil \notin in", r"Boss \in Node"]),
        ("Node = {a, Nil} Boss = Nil", ["TypeOK"], ["Boss # Nil"]),
        ("Node = {a, b} Boss = c", [COMPARING], []),
        ("Node = {T_a, T_b} Boss = c", [], [COMPARING]),
    ],
)
def test_only_what_is_true_of_the_configuration_is_assumed(write_tla, constants, true, false):
    model = api.load(write_tla(MEMBERS, f"CONSTANTS Nil = Nil Fixed = 0 {constants} SPECIFICATION Spec"))
    assert list(inherited(model, *true, *false)) == true


def test_a_choice_keeps_the_order_that_an_opened_define_gave(write_tla):
    path = write_tla(MEMBERS, "CONSTANTS Node = {} Nil = Nil Boss = c Fixed = {a, b, 1} SPECIFICATION Spec")
    model = api.load(path, defines={"Node": "{b, a}"})
    first, second = (f"TypeOK /\\ First = {name}" for name in "ba")
    assert api.check(model, [first], "explicit").results[0].verdict is Verdict.HOLDS
    assert list(inherited(model, first, second)) == [first]


def test_a_clash_among_values_of_no_stated_type_is_not_overlooked(write_tla):
    body = r"""
        EXTENDS Integers
        CONSTANT N
        VARIABLE f
        TypeOK == \A i \in DOMAIN f : f[i] \in Int
        Spec == f = [i \in 1..N |-> 0] /\ [][UNCHANGED f]_f
        P == \A i \in DOMAIN f : i = "s" \/ TRUE
    """
    model = api.load(write_tla(body, "CONSTANT N = 3 SPECIFICATION Spec"))
    assert api.check(model, ["P"], "explicit").results[0].verdict is Verdict.ERROR
    assert not inherited(model, "P")
