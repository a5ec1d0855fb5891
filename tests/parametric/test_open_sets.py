"""An open set is any set that the ASSUMEs allow, and a proof that needs more says so."""

import pytest

from tests.clock import stretched
from verifier import api
from verifier.core.limits import Budget
from verifier.core.results import Verdict
from verifier.core.vacuity import NO_INITIAL_STATE
from verifier.parametric.hints import hinted
from verifier.parametric.stated_invariants import prove_from_stated
from verifier.parametric.tuning import EverySizeTuning
from verifier.parametric.vacuity import NONE_CONFIGURED, warnings
from verifier.tla.quantified.kinds import UNTYPED

GATE = r"""
    EXTENDS FiniteSets, Naturals
    CONSTANTS Staff, Guests, Keeper
    ASSUME {assumption}
    VARIABLES inside
    TypeOK == inside \subseteq Staff
    Init == inside = {{}}
    Next == \E s \in Staff : inside' = inside \cup {{s}}
    NoGuest == inside \cap Guests = {{}}
    NoKeeper == Keeper \notin inside
    NoTeam == inside \notin Guests
"""
APART = "Staff = {s} Guests = {g} Keeper = Keeper"

TURNS = r"""
    CONSTANTS Player{declared}
    {defined}
    VARIABLES turn, playing
    TypeOK == turn \in Player \cup {{Nobody}} /\ playing \in BOOLEAN
    Init == turn = Nobody /\ playing = FALSE
    Next == \E p \in Player : turn' = p /\ playing' = TRUE
    Someone == playing => turn # Nobody
"""


@pytest.fixture
def gate(write_tla):
    def load(assumption="TRUE", constants=APART):
        config = constants and f"CONSTANTS {constants} INIT Init NEXT Next"
        return api.load(write_tla(GATE.format(assumption=assumption), config), any=["Staff", "Guests"])

    return load


def checked(model, name):
    [result] = api.check(model, [name]).results
    return result


def proof(model, name):
    [result] = prove_from_stated(model, [name], Budget())
    return result


@pytest.mark.parametrize(
    ("assumption", "name", "instance"),
    [
        ("TRUE", "NoGuest", {"Staff": "{v1}", "Guests": "{v1}"}),
        (r"Cardinality(Staff \cap Guests) = 1", "NoGuest", {"Staff": "{v1}", "Guests": "{v1}"}),
        ("TRUE", "NoKeeper", {"Staff": "{Keeper}", "Guests": "{guests1}"}),
        ("TRUE", "NoTeam", {"Staff": "{staff1}", "Guests": "{{}, {staff1}}"}),
    ],
)
def test_sets_overlap_and_hold_constants_and_sets(gate, assumption, name, instance):
    result = checked(gate(assumption), name)
    assert (result.verdict, result.instance) == (Verdict.VIOLATED, instance)


def test_a_subset_of_two_open_sets_need_not_be_empty(write_tla):
    body = r"""
        CONSTANTS Left, Right, Both
        ASSUME Both \subseteq Left /\ Both \subseteq Right
        VARIABLE taken
        Init == taken \subseteq Both
        Next == UNCHANGED taken
    """
    model = api.load(write_tla(body), any=["Left", "Right", "Both"])
    assert checked(model, "taken = {}").verdict is Verdict.VIOLATED
    assert checked(model, r"taken \subseteq Right").verdict is Verdict.HOLDS


@pytest.mark.parametrize(
    ("assumption", "name"), [(r"Staff \cap Guests = {}", "NoGuest"), (r"Keeper \notin Staff", "NoKeeper")]
)
def test_the_assumption_that_would_help_is_named_and_does(gate, assumption, name):
    model = gate()
    *_, last = hinted(model, proof(model, name), None, None, Budget())
    mirrored = assumption.replace(r"Staff \cap Guests", r"Guests \cap Staff")
    assert last.reason.endswith(f"`ASSUME {mirrored}` would give a proof")
    assert proof(gate(assumption), name).verdict is Verdict.HOLDS


def test_a_counterexample_that_needs_an_overlap_says_what_excludes_it(gate):
    assert r"`ASSUME Keeper \notin Staff` would" in checked(gate(), "NoKeeper").reason


def test_no_hint_contradicts_the_configuration(gate):
    model = gate(constants="Staff = {s} Guests = {g} Keeper = s")
    assert not list(hinted(model, proof(model, "NoKeeper"), None, None, Budget()))


def test_the_configuration_is_among_the_instances(gate):
    model = gate("Cardinality(Staff) = 1 /\\ Staff \\subseteq {77, 78}", "Staff = {78} Guests = {78} Keeper = Keeper")
    # Z3 finds no model of this ASSUME, so it would take all the time that it gets.
    hasty = stretched(EverySizeTuning)._replace(stated_seconds=0.1)
    [result] = api.check(model, ["NoGuest"], limits=api.Limits(tunings=[hasty])).results
    assert result.instance == {"Staff": "{78}", "Guests": "{78}"}


def test_the_configuration_is_searched_without_its_override_of_nat(write_tla):
    body = "EXTENDS Naturals\nCONSTANT S\nVARIABLE x\nTypeOK == x \\in S\nInit == x \\in S\nNext == x' = x"
    model = api.load(write_tla(body, "CONSTANTS S = {41, 42} Nat = {0} INIT Init NEXT Next"), any=["S"])
    assert model.own_instance().parameters["S"] == "{41, 42}"
    assert not model.own_instance().restricted_by


def test_a_replaced_choose_stays_outside_its_set(write_tla):
    def load(players):
        body = TURNS.format(declared="", defined=r"Nobody == CHOOSE p : p \notin Player")
        return api.load(write_tla(body, f"CONSTANTS Player = {players} Nobody = Nobody"), any=["Player"])

    result = proof(load("{a}"), "Someone")
    assert result.verdict is Verdict.HOLDS
    assert r"Nobody = CHOOSE p : p \notin Player" in result.assumptions
    assert checked(load("{a, Nobody}"), "Someone").verdict is Verdict.VIOLATED


@pytest.mark.parametrize(
    ("players", "verdict"), [("{a}", Verdict.HOLDS), ('{"a"}', Verdict.HOLDS), ("{1}", Verdict.ERROR)]
)
def test_a_clash_in_the_configuration_is_an_error(write_tla, players, verdict):
    path = write_tla(TURNS.format(declared="", defined='Nobody == "none"'), f"CONSTANT Player = {players}")
    result = checked(api.load(path, any=["Player"]), "TypeOK")
    assert (result.verdict, result.instance) == (verdict, {"Player": "{1}"} if verdict is Verdict.ERROR else {})


@pytest.mark.parametrize(
    ("keys", "size", "instance"),
    [("1..N", 0, {"N": "2"}), ("7..N", 8, {"N": "8"}), ('{"a", "b"}', 2, {})],
)
def test_a_clash_at_a_key_of_no_stated_type_is_an_error(write_tla, keys, size, instance):
    body = rf"""
        EXTENDS Naturals
        CONSTANT N
        ASSUME N \in Nat
        VARIABLE f
        TypeOK == \A k \in DOMAIN f : f[k] \in Nat
        Init == f = [k \in {keys} |-> 0]
        Next == \E k \in DOMAIN f : k = "a" /\ f' = [f EXCEPT ![k] = N]
    """
    path = write_tla(body, "INIT Init NEXT Next" + f" CONSTANT N = {size}" * bool(size))
    (result,) = api.induct(api.load(path, any=["N"]), "TypeOK").results
    assert (result.verdict, result.instance) == (Verdict.ERROR if instance else Verdict.HOLDS, instance)
    assert instance or UNTYPED in result.assumptions


@pytest.mark.parametrize("test", ["Limit = Off", r"Limit \in {Off}"])
def test_what_is_used_as_a_number_may_be_configured_as_none(write_tla, test):
    body = rf"""
        EXTENDS Integers
        CONSTANTS Limit, Off
        VARIABLE x
        TypeOK == x \in 0..1
        Init == x = 0
        Next == IF {test} THEN x' = 1 ELSE x < Limit /\ x' = 0
    """
    model = api.load(write_tla(body, "CONSTANTS Limit = Off Off = Off"), any=["Limit"])
    assert checked(model, "x = 0").verdict is Verdict.VIOLATED


def test_an_action_constraint_must_be_defined(write_tla):
    body = r"""
        EXTENDS Naturals
        CONSTANT N
        ASSUME N \in Nat
        VARIABLE x
        TypeOK == x \in 0..1
        Init == x = 0
        Next == x' = 1 - x
        Slow == x' % N = 0
    """
    model = api.load(write_tla(body, "CONSTANT N = 2 INIT Init NEXT Next ACTION_CONSTRAINT Slow"), n="all")
    result = checked(model, "TypeOK")
    assert (result.verdict, result.instance) == (Verdict.ERROR, {"N": "0"})


def test_a_constraint_is_assumed_only_before_a_step(write_tla):
    body = r"""
        EXTENDS Naturals
        CONSTANT N
        ASSUME N \in Nat
        VARIABLE x
        TypeOK == x \in Nat
        Init == x = 0
        Next == x' = x + 1
        Few == x <= N
    """
    model = api.load(write_tla(body, "INIT Init NEXT Next CONSTRAINT Few"), n="all")
    assert [proof(model, name).verdict for name in ("x <= N + 1", "x <= N")] == [Verdict.HOLDS, Verdict.UNKNOWN]


STARTING = r"""
    EXTENDS FiniteSets, Naturals
    CONSTANT S
    ASSUME {assumption}
    VARIABLE x
    TypeOK == x \in S
    Init == x \in S /\ {init}
    Next == x' = x
"""


@pytest.mark.parametrize(
    ("assumption", "init", "members", "expected"),
    [
        ("TRUE", "TRUE", "{a}", []),
        ("TRUE", "x # x", "{a}", [NO_INITIAL_STATE]),
        ("S = {}", "TRUE", "{}", [NO_INITIAL_STATE]),
        (r"\A s \in S : s # s", "TRUE", "{}", ["the ASSUMEs allow no S but the empty set", NO_INITIAL_STATE]),
        ("Cardinality(S) = 0", "TRUE", "{}", [NONE_CONFIGURED]),
    ],
)
def test_a_vacuous_proof_is_found_out(write_tla, assumption, init, members, expected):
    path = write_tla(STARTING.format(assumption=assumption, init=init), f"CONSTANT S = {members}")
    assert list(warnings(api.load(path, any=["S"]), None, Budget())) == expected
