"""`--init`, `--next` and `--cinit`, action invariants, modules without variables, and `bmc` with open constants."""

import pytest

from verifier import api
from verifier.core.errors import InputError, InternalFault
from verifier.tla.quantified.unrolling import Unrolling

COUNTER = r"""EXTENDS Integers
CONSTANT
    \* @type: Int;
    N
ASSUME N > 0
VARIABLE x
Init == x = 0
Later == x = 1
Inc == x < N /\ x' = x + 1
Next == Inc \/ (x = N /\ UNCHANGED x)
Back == x' = x - 1
Spec == Init /\ [][Next]_x /\ WF_x(Inc)
Inv == x \in 0..N
Low == x < 5
Live == <>(x = N)"""


def verdict(report):
    return report.results[0].verdict


def premises(report):
    return [premise.text for premise in report.premises]


@pytest.mark.parametrize("config", [None, "SPECIFICATION Spec", "INIT Init\nNEXT Next"])
def test_one_half_of_the_behaviour_is_replaced(write_tla, config):
    path = write_tla(COUNTER, config)
    report = api.bmc(api.load(path, n=3, init="Later"), ["x > 0"], 5)
    assert verdict(report) == "bounded"
    assert premises(report)[1].endswith(", with --init Later")
    assert verdict(api.bmc(api.load(path, n=3, next="Back"), ["Inv"], 1)) == "violated"


def test_a_conjunct_about_every_state_limits_another_start(write_tla):
    path = write_tla(COUNTER + "\nLimited == Init /\\ [][Next]_x /\\ [](x # 1)", "SPECIFICATION Limited")
    assert verdict(api.check(api.load(path, n=3, init="x \\in 0..2"), ["x # 1"], "explicit")) == "holds"
    report = api.bmc(api.load(path, n=3, next="Inc"), ["x # 1"], 1)
    assert verdict(report) == "violated"
    assert ["limits only the initial states" in note for note in report.notes] == [True]


def test_with_open_constants_an_action_constraint_without_primes_reads_the_state_before(write_tla):
    model = api.load(write_tla(COUNTER + "\nEarly == x < 2", "SPECIFICATION Spec ACTION_CONSTRAINT Early"), any=["N"])
    report = api.bmc(model, ["x < 3 \\/ N < 50", "x < 4"], 5)
    assert [each.verdict for each in report.results] == ["violated", "bounded"]


def test_fairness_stays_with_another_start_and_goes_with_another_relation(write_tla):
    path = write_tla(COUNTER, "SPECIFICATION Spec")
    assert verdict(api.check(api.load(path, n=3, init="Later"), ["Live"], "explicit")) == "holds"
    report = api.check(api.load(path, n=3, next="UNCHANGED x"), ["Live"], "explicit")
    assert verdict(report) == "violated"
    assert "fairness is not used" in report.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 3, "init": "Inc"}, "--init Inc must be a state predicate"),
        ({"n": 3, "init": "Init", "next": "Next", "spec": "Spec"}, "leave nothing of --spec"),
        ({"cinit": "x = 1"}, "must be a constant expression"),
        ({"cinit": "N = 0"}, "ASSUME N > 0 is false with N = 0"),
        ({"cinit": "N \\in -3..0"}, "allow no value of N"),
        ({"cinit": "N \\in Int /\\ N < 0"}, "allow no value of N"),
        ({"cinit": "N \\in 1..3", "n": 4}, "is false with N = 4"),
    ],
)
def test_options_that_leave_nothing_to_check_are_refused(write_tla, options, message):
    with pytest.raises(InputError, match=message):
        api.load(write_tla(COUNTER), **options)


def test_the_options_are_for_tla(write_pml):
    with pytest.raises(InputError, match="--cinit is for TLA"):
        api.load(write_pml("init { skip }"), cinit="CInit")


def test_a_constant_with_one_value_stays_a_constant(write_tla):
    model = api.load(write_tla(COUNTER, "CONSTANT N = 9\nSPECIFICATION Spec"), cinit="N = 2 + 2")
    assert (model.parameters, api.states(model).states) == ({"N": "2 + 2"}, 5)


@pytest.mark.parametrize(
    "cinit", ["N \\in Int", "N > -5", "N \\in 0..7", "N = 2 \\/ N = 6", "~(N = 1) /\\ N \\in 1..6"]
)
def test_a_verdict_is_about_all_the_values_that_are_allowed(write_tla, cinit):
    model = api.load(write_tla(COUNTER), cinit=cinit)
    report = api.induct(model, "Inv")
    assert [(each.name, each.verdict) for each in report.results] == [("Inv", "holds")]
    assert f"--cinit {cinit}" in premises(report)
    [low] = api.bmc(model, ["Low"], 6).results
    assert low.trace.states[0].values["N"].json >= 5
    assert low.trace.states[1].step.action == "Inc"


def test_liveness_and_the_count_of_states_cover_every_instance(write_tla):
    model = api.load(write_tla(COUNTER), cinit="N \\in 0..3")
    assert verdict(api.check(model, ["Live"], "explicit")) == "holds"
    assert api.states(model).states == 2 + 3 + 4


def test_enabled_cannot_change_a_constant(write_tla):
    model = api.load(write_tla(COUNTER), cinit="N \\in 1..2")
    assert verdict(api.check(model, ["~ENABLED <<x' = x>>_<<x, N>>"], "explicit")) == "holds"


def test_a_view_cannot_merge_instances(write_tla):
    path = write_tla(COUNTER + "\nSeen == x", "SPECIFICATION Spec\nVIEW Seen")
    model = api.load(path, cinit="N \\in 1..6", trust_reductions=True)
    assert verdict(api.check(model, ["Low"], "enumeration")) == "violated"
    assert "VIEW Seen is not used" in model.notes


def test_a_constant_between_two_bounds_can_be_a_size(write_tla):
    model = api.load(write_tla(COUNTER), cinit="N <= 4 /\\ N \\in Nat")
    assert verdict(api.bmc(model, ["\\A i \\in 1..N : x + i <= 8"], 5)) == "bounded"


@pytest.mark.parametrize("engine", ["explicit", "bdd", "enumeration"])
def test_an_action_invariant_is_about_every_step_of_next(write_tla, engine):
    path = write_tla(COUNTER + "\nRises == x' > x\nStays == x' >= x", "SPECIFICATION Spec\nINVARIANT Rises Stays")
    report = api.check(api.load(path, n=2), ["Rises", "Stays"], engine)
    assert [each.verdict for each in report.results] == ["violated", "holds"]
    assert verdict(api.check(api.load(path, n=2, next="Inc"), ["Rises"], engine)) == "holds"


def test_a_module_without_variables_has_one_state(write_tla):
    model = api.load(write_tla("Init == TRUE\nNext == TRUE\nWrong == FALSE"))
    report = api.bmc(model, ["Wrong", "~Wrong", "deadlock"], 3)
    assert [each.verdict for each in report.results] == ["violated", "bounded", "bounded"]


TOKENS = r"""EXTENDS Integers
CONSTANT P
VARIABLES done, steps
Init == done = [p \in P |-> FALSE] /\ steps = 0
Next == \E p \in P : ~done[p] /\ done' = [done EXCEPT ![p] = TRUE] /\ steps' = steps + 1
AtMostTwo == \A p, q, r \in P : done[p] /\ done[q] /\ done[r] => p = q \/ q = r \/ p = r"""


def test_a_bound_with_open_constants_is_about_all_their_values(write_tla):
    model = api.load(write_tla(TOKENS), any="P")
    assert [(x.verdict, x.depth) for x in api.bmc(model, ["AtMostTwo", "steps' > steps"], 2).results] == [
        ("bounded", 2)
    ] * 2
    [result] = api.bmc(model, ["AtMostTwo"], 3).results
    assert (result.verdict, result.instance) == ("violated", {"P": "{p1, p2, p3}"})


def test_an_undefined_step_with_open_constants_is_an_error(write_tla):
    model = api.load(write_tla(COUNTER), n="all", next="x' = 6 \\div (N - 2)")
    assert verdict(api.bmc(model, ["x # 100"], 1)) == "error"


def test_an_unrolling_that_loses_runs_is_noticed(write_tla, monkeypatch):
    monkeypatch.setattr(Unrolling, "claims", lambda self, formula, is_of_step: [])
    with pytest.raises(InternalFault, match="the interpreter disagrees"):
        api.bmc(api.load(write_tla(COUNTER), n="all"), ["x < 1"], 2)


def test_a_property_that_is_an_action_is_bad_input(write_tla):
    path = write_tla(COUNTER + "\nRises == x' > x", "SPECIFICATION Spec\nPROPERTY Rises")
    with pytest.raises(InputError, match="is an action, not a property"):
        api.bmc(api.load(path, n=2), depth=1)


@pytest.mark.parametrize("engine", ["induction", "symbolic", None])
def test_an_action_invariant_is_no_lemma_of_an_induction(write_tla, engine):
    body = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 4\nTypeOK == x \\in 0..3\nUp == x' > x"
    model = api.load(write_tla(body, "INIT Init NEXT Next INVARIANT TypeOK Up CHECK_DEADLOCK FALSE"))
    report = api.check(model, engine=engine) if engine else api.induct(model)
    assert [(each.name, each.verdict.value) for each in report.results] == [("TypeOK", "holds"), ("Up", "violated")]


CHOSEN = r"""EXTENDS Integers, Apalache
CONSTANT K
VARIABLE x
Init == x = 0
Add == x' = (x + K) % 8
Next == Add \cdot Add"""


@pytest.mark.parametrize("engine", ["explicit", "bdd"])
def test_a_chosen_constant_keeps_its_value_through_a_composition(write_tla, engine):
    report = api.check(api.load(write_tla(CHOSEN), cinit="K \\in 1..2"), ["x % (2 * K) = 0", "x # 2"], engine)
    assert [each.verdict for each in report.results] == ["holds", "violated"]


def test_an_induction_allows_each_constant_that_may_be_guessed(write_tla):
    model = api.load(write_tla(CHOSEN), cinit="K = Guess({1, 2})", next="Add")
    assert verdict(api.induct(model, "x \\in 0..7 /\\ x % K = 0")) == "holds"
