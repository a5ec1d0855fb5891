"""Obligations for every value of the open constants, decided by both solvers."""

from pathlib import Path

import pytest
import z3

from tests.logic_helpers import is_satisfiable, script
from verifier.core.errors import Unsupported
from verifier.core.limits import Limits
from verifier.logic.printer import Printer
from verifier.parametric.decider import Decider
from verifier.solvers.scripts import Checker
from verifier.tla.excerpts import conjuncts
from verifier.tla.frontend import load_specification
from verifier.tla.quantified.encoding import OpenEncoding, primed
from verifier.tla.quantified.kinds import COMPARABLE

EWD840 = Path(__file__).parents[2] / "encodings" / "ewd840" / "EWD840.tla"

LOCK_SERVER = r"""
    CONSTANTS Client, Nobody
    ASSUME Nobody \notin Client
    VARIABLES owner, mail, inside
    Message == [kind : {"request", "grant", "release"}, client : Client]
    Note(kind, c) == [kind |-> kind, client |-> c]
    TypeOK == owner \in Client \cup {Nobody} /\ mail \subseteq Message /\ inside \in [Client -> BOOLEAN]
    Init == owner = Nobody /\ mail = {} /\ inside = [c \in Client |-> FALSE]
    Request(c) == mail' = mail \cup {Note("request", c)} /\ UNCHANGED <<owner, inside>>
    Grant == \E m \in mail : /\ m.kind = "request" /\ owner = Nobody /\ owner' = m.client /\ UNCHANGED inside
                             /\ mail' = (mail \ {m}) \cup {[m EXCEPT !.kind = "grant"]}
    Enter(c) == /\ Note("grant", c) \in mail /\ mail' = mail \ {Note("grant", c)}
                /\ inside' = [inside EXCEPT ![c] = TRUE] /\ UNCHANGED owner
    Leave(c) == /\ inside[c] /\ inside' = [inside EXCEPT ![c] = FALSE]
                /\ mail' = mail \cup {Note("release", c)} /\ UNCHANGED owner
    Free == \E m \in mail : m.kind = "release" /\ mail' = mail \ {m} /\ owner' = Nobody /\ UNCHANGED inside
    Next == Grant \/ Free \/ \E c \in Client : Request(c) \/ Enter(c) \/ Leave(c)
    Inv == \A c \in Client : LET granted == Note("grant", c) \in mail  released == Note("release", c) \in mail IN
        /\ granted \/ inside[c] \/ released => owner = c
        /\ ~(granted /\ inside[c]) /\ ~(granted /\ released) /\ ~(inside[c] /\ released)
    Safe == \A c, d \in Client : inside[c] /\ inside[d] => c = d
"""
CONSENSUS = r"""
    CONSTANTS Node, Value, Quorum
    ASSUME /\ \A Q \in Quorum : Q \subseteq Node
           /\ \A P, Q \in Quorum : P \cap Q # {}
    VARIABLES votes, decided
    TypeOK == votes \in [Node -> SUBSET Value] /\ decided \subseteq Value
    Init == votes = [n \in Node |-> {}] /\ decided = {}
    Chosen(v) == \E Q \in Quorum : \A n \in Q : v \in votes[n]
    Vote(n, v) == votes[n] = {} /\ votes' = [votes EXCEPT ![n] = {v}] /\ UNCHANGED decided
    Decide(v) == Chosen(v) /\ decided' = decided \cup {v} /\ UNCHANGED votes
    Next == \E v \in Value : Decide(v) \/ \E n \in Node : Vote(n, v)
    Inv == (\A n \in Node : \A v, w \in votes[n] : v = w) /\ \A v \in decided : Chosen(v)
    Safe == \A v, w \in decided : v = w
"""


class Opened:
    def __init__(self, path, names, typing="TypeOK", **options):
        specification = load_specification(path, open_constants=names.split(), **options)
        self.expr = specification.expression
        self.encoding = OpenEncoding(specification, [self.expr(typing)], names.split())

    def verdict(self, given, goal, goal_primed=False):
        """Z3's. What it proves, cvc5 must prove too."""
        given = [self.expr(each) if isinstance(each, str) else each for each in given]
        query = self.encoding.query(given, primed(self.expr(goal)) if goal_primed else self.expr(goal))
        *defined, truth = (script(x.denial) for x in (self.encoding.assumptions_defined, query.defined, query.truth))
        if any(is_satisfiable(each, Checker.Z3) for each in defined):
            return "undefined"
        if is_satisfiable(truth, Checker.Z3):
            return "fails"
        assert not any(is_satisfiable(each, Checker.CVC5) for each in (*defined, truth))
        return "holds"

    def breaking(self, invariant):
        """The names of the actions, Init included, after which the invariant may not hold."""
        initial = [] if self.verdict([self.encoding.initial], invariant) == "holds" else ["Init"]
        return initial + [
            a.name for a in self.encoding.actions if self.verdict([invariant, a], invariant, True) != "holds"
        ]


@pytest.fixture
def small(write_tla):
    def load(names="S", assume="TRUE", types=r"x \in Int", init="x = 0", step="x' = x", extra=""):
        body = "EXTENDS Integers, Sequences, FiniteSets, TLC\n"
        body += f"CONSTANTS Nil, {', '.join(names.split())}\nASSUME {assume}\n"
        body += f"VARIABLE x\nTypeOK == {types}\nInit == {init}\nNext == {step}\n{extra}"
        return Opened(write_tla(body, "CONSTANT Nil = Nil"), names)

    return load


@pytest.mark.parametrize("original", [False, True])
def test_ewd840_for_every_n(request, original):
    path = request.getfixturevalue("corpus") / "reference" / "ewd840" / "EWD840.tla" if original else EWD840
    model = Opened(path, "N")
    invariant = r"TypeOK /\ Inv"
    assert model.breaking(invariant) == []
    assert model.verdict([invariant], "TerminationDetection") == "holds"
    assert model.verdict(["TypeOK"], "TerminationDetection") == "fails"
    assert model.verdict([model.encoding.initial], "TD!Init") == "holds"
    for action in model.encoding.actions:
        assert model.verdict([invariant, action], "[TD!Next]_TD!vars") == "holds"


def test_transaction_commit_for_every_set(corpus):
    folder = corpus / "tla" / "transaction_commit"
    assert Opened(folder / "TCommit.tla", "RM", "TCTypeOK").breaking(r"TCTypeOK /\ TCConsistent") == []
    two_phase = Opened(folder / "TwoPhase.tla", "RM", "TPTypeOK")
    assert two_phase.breaking("TPTypeOK") == []
    assert two_phase.breaking("TC!TCConsistent") == ["RMChooseToAbort", "RMRcvCommitMsg", "RMRcvAbortMsg"]


def test_a_lock_server(write_tla):
    model = Opened(write_tla(LOCK_SERVER, "CONSTANT Nobody = Nobody"), "Client")
    assert model.breaking(r"TypeOK /\ Inv") == []
    assert model.verdict(["Inv"], "Safe") == "holds"
    careless = write_tla(LOCK_SERVER.replace(r"/\ owner = Nobody /\ owner'", r"/\ owner'"))
    assert Opened(careless, "Client").breaking("Inv") == ["Grant"]


def test_consensus_needs_its_quorums_to_meet(write_tla):
    model = Opened(write_tla(CONSENSUS), "Node Value Quorum")
    assert is_satisfiable(script(model.encoding.satisfiability()), Checker.Z3)
    assert model.breaking(r"TypeOK /\ Inv") == []
    assert model.verdict(["Inv"], "Safe") == "holds"
    apart = Opened(write_tla(CONSENSUS.replace(r"P \cap Q # {}", "P # {}")), "Node Value Quorum")
    assert apart.verdict(["Inv"], "Safe") == "fails"


@pytest.mark.parametrize(
    ("names", "assume", "goal", "verdict"),
    [
        ("S", r"Nil \notin S", "S # {}", "fails"),
        ("S", r"Nil \notin S", "S = {}", "fails"),
        ("S", r"Nil \notin S", r"\A s \in S : s # Nil", "holds"),
        ("S", r"S \subseteq S", r"Nil \notin S", "fails"),
        ("S", r"Nil \notin S", r'\A s \in S : s # "a"', "fails"),
        ("S", r'"a" \notin S', r'\A s \in S : s # "a"', "holds"),
        ("S", r'"a" \notin S', r'\A s \in S : s # "b"', "fails"),
        ("S", r"0 \notin S", r"1 \notin S", "fails"),
        ("S", r"1 \in S /\ 2 \in S", r"\E s, t \in S : s # t", "holds"),
        ("S", r"1 \in S", r"\E s \in S : s \in 0..99", "holds"),
        ("S", r"TRUE \notin S", r"FALSE \notin S", "fails"),
        ("S F", r"1 \in S /\ F \in [S -> {0}]", "F[1] = 0", "holds"),
        ("S T", r"S \cap T # {}", r"\E s \in S : s \in T", "holds"),
        ("S T", r"Cardinality(S \cap T) > 0", r"S \cap T = {}", "fails"),
        ("S T", r"Nil \notin S \cup T", r"S \cap T \subseteq S", "holds"),
        ("S T", r"\A s \in S : s \notin T", r"S \cap T = {}", "holds"),
        ("S T U", r"U \subseteq S /\ U \subseteq T", "U = {}", "fails"),
        ("S T U", r"U \subseteq S /\ U \subseteq T", r"\A u \in U : u \in T", "holds"),
        ("S", r"Nil \notin S", r"(CHOOSE s \in S : TRUE) \in S", "undefined"),
        ("S", r"\E s \in S : TRUE", r"(CHOOSE s \in S : TRUE) \in S", "holds"),
        ("S", r"\E s \in S : TRUE", r"(CHOOSE s \in S : TRUE) = (CHOOSE t \in S : TRUE)", "holds"),
        ("S", r"\E s \in S : TRUE", r"\A t \in S : t = CHOOSE s \in S : TRUE", "fails"),
        ("S Leader", r"Leader \in S", "S # {}", "holds"),
        ("S T", r"T \subseteq S", "S = T", "fails"),
        ("S T", r"T \subseteq S", r"S \cap T = {}", "fails"),
        ("S T", r"T = S /\ Nil \notin S", "S = {}", "fails"),
        ("S T U", r"T \cup U \subseteq S", r"T \cap U = {}", "fails"),
        ("S T U", r"S = T \cup U", r"T \cap U = {}", "fails"),
        ("S F", r"F \in [S -> S]", r"\A s \in S : F[F[s]] \in S", "holds"),
        ("S F", r"F \in [S -> S]", r"\A s \in S : F[s] = s", "fails"),
        ("S F", r"F \in [S -> S]", "F[Nil] = F[Nil]", "undefined"),
        ("N", "N < 50", "N >= 0", "fails"),
        ("N", r"N \in Nat", "N < 1000", "fails"),
        ("N", r"N \in Nat", "1 % N < N", "undefined"),
        ("N", "N > 1", r"\A i \in 0..(N - 1) : (i + 1) % N # i", "holds"),
        ("N", "N > 0", r"N \div (-2) < 0", "holds"),
        ("N", r"N \in Nat /\ 6 \div N > 0", "TRUE", "undefined"),
    ],
)
def test_only_the_assumptions_limit_a_constant(small, names, assume, goal, verdict):
    assert small(names, assume).verdict([], goal) == verdict


def test_assumptions_are_listed_and_may_be_unsatisfiable(small):
    encoding = small("S N", r"IsFiniteSet(S) /\ N \in Nat /\ Nil \in S").encoding
    assert encoding.constants.assumptions == (
        "S is any set, finite or not",
        "IsFiniteSet(S)",
        r"N \in Nat",
        r"Nil \in S",
    )
    assert not encoding.constants.set_aside
    assert is_satisfiable(script(encoding.satisfiability()), Checker.Z3)
    assert not is_satisfiable(script(small(assume=r"Nil \in S /\ S = {}").encoding.satisfiability()), Checker.Z3)


def test_a_type_from_an_assumption_that_is_set_aside_must_be_defined(small):
    stated = r"\A q \in Q : q \subseteq 0..((4 % (-2)) + 3) /\ ToString(q) # ToString(0)"
    assert small("Q", stated).verdict([], "TRUE") == "undefined"


def test_an_assumption_that_may_be_undefined_is_not_taken_to_be_false(small):
    assert is_satisfiable(script(small("N", "N % (-2) < 0").encoding.satisfiability()), Checker.Z3)


def test_an_assumption_that_gives_only_a_type_is_listed(small):
    stated = r"\A q \in Q : q \subseteq S /\ ToString(q) # ToString(S)"
    encoding = small("S Q", stated).encoding
    assert stated in encoding.constants.set_aside
    assert stated in encoding.constants.assumptions


@pytest.mark.parametrize("value", ["{}", "{1, 2}", "{S}", "<<>>", "<<1, Nil>>", '[a |-> "b"]', r"[s \in S |-> 0]"])
def test_an_open_set_may_hold_any_value(small, value):
    model = small("S T", rf"Nil \notin S /\ {value} \in T")
    assert model.verdict([], "T = {}") == "fails"


@pytest.mark.parametrize(
    ("goal", "is_defined"),
    [
        ('x # "a"', False),
        ("x # TRUE", False),
        ("x # {}", False),
        ("x # Nil", True),
        (r'x \notin {"a"}', False),
        (r'"a" \notin Nat', False),
        (r"Nil \notin Nat", True),
        (r'{x} \cap {"a"} = {}', False),
        (r'{x} \ {"a"} = {x}', False),
        (r'~({x} \subseteq {"a"})', False),
        (r'x \in {x} \cup {"a"}', False),
        (r'x \in {x, "a"}', False),
        (r'x \in UNION {{x}, {y \in {"a"} : x > 0}}', False),
        (r'x \in {IF y = 0 THEN x ELSE "a" : y \in 0..N}', False),
        (r'"a" \notin {y \in Nat : FALSE}', False),
        (r"x \notin [a : {}]", False),
        (r"[y \in {Nil} |-> 0] \notin [a : {0}]", False),
        ('{{x}} # {{"a"}}', False),
        ('[a |-> x] # [a |-> "a"]', False),
        ('[a |-> x] # [b |-> "a"]', True),
        ("[a |-> x] # <<x>>", False),
        ('<<1, x>> # <<2, "a">>', True),
        ('<<x, 1>> # <<2, "a">>', False),
        (r'[y \in 0..N |-> x] # [y \in 0..N |-> "a"]', False),
        ('[<<x>> EXCEPT !["a"] = 0] = <<x>>', False),
        ('(IF x > 0 THEN x ELSE "a") # 0', False),
        ('x > 0 => (IF x > 0 THEN x ELSE "a") # 0', True),
    ],
)
def test_values_of_different_kinds_are_not_compared(small, goal, is_defined):
    assert small("N", r"N \in Nat").verdict([], goal) == ("holds" if is_defined else "undefined")


@pytest.mark.parametrize(
    ("goal", "is_named"),
    [
        (r"Nil \in S", False),
        (r"\A s, t \in S : s = t", False),
        (r'"a" \in S', True),
        (r"S \cap T = {}", True),
        (r"{} \in S", True),
    ],
)
def test_it_is_said_where_members_are_taken_to_be_comparable(small, goal, is_named):
    model = small("S T", r"Nil \notin S /\ Nil \notin T")
    assert model.verdict([], goal) == "fails"
    assert (COMPARABLE in model.encoding.constants.assumptions) is is_named


def test_a_typed_model_value_is_compared_only_with_its_type(write_tla):
    body = "CONSTANTS S, P, Q, R\nVARIABLE x\nTypeOK == x \\subseteq S\nInit == x = {}\nNext == x' = x"
    model = Opened(write_tla(body, "CONSTANTS P = A_1 Q = A_2 R = B_1"), "S")
    assert [model.verdict([], goal) for goal in ("P # Q", "P # R", r"P \notin x")] == ["holds", "undefined", "fails"]


def test_a_string_beside_an_open_set_stays_a_string(small):
    model = small(assume=r'"a" \notin S /\ Nil \in S')
    goal = r"""ENABLED (x' \in {"a", "b"} \cup S /\ x' \notin {"a", "b"} /\ x' # Nil)"""
    assert model.verdict([], goal) == "fails"


@pytest.mark.parametrize(
    ("types", "init", "step", "breaking"),
    [
        (r"x \in Int", 'x = "zero"', "x' = x", ["Init"]),
        (r"x \in Int", "x = 0", "x' = IF x > 9 THEN {} ELSE x + 1", ["Next"]),
        (r"x \subseteq S", "x = S", r"x' = x \cup {Nil}", ["Next"]),
        (r"x \in [S -> Nat]", r"x = [s \in S |-> 0]", r"x' = [s \in S \cup {Nil} |-> 0]", ["Next"]),
        (r"x \in [S -> Nat]", r"x \in [S -> Int]", r"\E s \in S : x' = [x EXCEPT ![s] = @ + 1]", ["Init"]),
        (r"x \in [S -> [S -> Nat]]", r"x \in [S -> [S -> {0}]]", r"\E s \in S : x' = [x EXCEPT ![s][s] = 1]", []),
        (r"x \in [S -> Nat]", r"x \in [S -> {0}]", r"(TRUE \/ x[Nil] = 0) /\ x' = x", ["Next"]),
    ],
)
def test_the_types_that_are_built_in_are_not_assumed_of_what_is_assigned(small, types, init, step, breaking):
    model = small(assume=r"Nil \notin S", types=types, init=init, step=step)
    assert [each.expr.text for each in model.encoding.built_in] == [types]
    assert model.breaking("TypeOK") == breaking


@pytest.mark.parametrize(
    ("options", "goal", "message"),
    [
        ({"extra": "RECURSIVE F(_)\nF(n) == F(n)"}, "F(x)", "the recursion of `F`"),
        ({}, 'ToString(x) = "0"', "`ToString` is not supported"),
        ({"step": "x > 0"}, "TRUE", "may give `x` no value"),
        ({"step": "x' > x /\\ x' = 1"}, "TRUE", "before it is given a value"),
    ],
)
def test_what_cannot_be_encoded_is_refused_with_its_place(small, options, goal, message):
    def ask():
        model = small(**options)
        model.verdict([model.encoding.next], goal)

    with pytest.raises(Unsupported, match=message) as refusal:
        ask()
    assert refusal.value.location


@pytest.mark.parametrize(("value", "enabled"), [("x + x", "x < N - x"), ("0", "0 < N")])
def test_enabled_in_an_instance_is_taken_before_the_substitution(small, write_tla, value, enabled):
    body = "EXTENDS Naturals\nCONSTANT N\nVARIABLE y\nY == y\nCan == ENABLED <<y < N /\\ Y' = Y + 1>>_Y"
    write_tla(body, name="Counter")
    model = small("N", r"N \in Nat", extra=f"C == INSTANCE Counter WITH y <- {value}")
    assert model.verdict([], f"C!Can <=> {enabled}") == "holds"
    assert model.verdict([], f"C!Can' <=> ({enabled})'") == "holds"
    assert model.verdict([], "C!Can") == "fails"


def test_an_instance_with_parameters_is_evaluated_for_each_argument(small, write_tla):
    write_tla("CONSTANT K\nSame == K", name="Box")
    extra = "B(k) == INSTANCE Box WITH K <- k\nOf(k) == LET I == INSTANCE Box WITH K <- k IN I!Same"
    model = small("N", r"N \in Nat", extra=extra)
    assert model.verdict([], r"B(1)!Same # B(2)!Same /\ Of(1) # Of(2)") == "holds"


def test_a_batch_answers_for_each_choice_of_hypotheses(small):
    model = small("N", "N > 0", step=r"x' = x + N \/ x' = 2 * x")
    candidates = [model.expr(text) for text in ("x >= 0", "x <= 0", r"x \div x = x \div x")]
    batch, printer = model.encoding.batch([model.encoding.next], candidates, list(map(primed, candidates))), Printer()
    solver = z3.Solver()
    solver.from_string(printer.script(batch.sections).text)
    first, *broken = (z3.Bool(printer.name(flag.head)) for flag in (batch.assumed[0], *batch.broken))
    assert [solver.check(first, flag) for flag in broken] == [z3.unsat, z3.sat, z3.sat]
    assert solver.check(broken[0]) == z3.sat


def test_a_model_shows_the_open_constants(small):
    model = small("S N", r"Nil \notin S /\ N \in Nat")
    claim = model.encoding.query([], model.expr(r"N # 7 \/ \A s, t \in S : s = t")).truth
    sizes = Decider(model.encoding.constants.readings, Limits().budget()).solve(claim.denial, 60)
    assert sizes["N"] == 7
    assert sizes["S"] >= 2


def test_a_script_does_not_depend_on_earlier_questions(write_tla):
    path = write_tla(CONSENSUS)
    fresh, used = (Opened(path, "Node Value Quorum") for _ in range(2))
    used.verdict(["Inv"], "Safe")
    first, second = (each.encoding.query([each.encoding.next], primed(each.expr("Inv"))) for each in (fresh, used))
    assert script(first.truth.denial) == script(second.truth.denial)


def test_actions_and_conjuncts_are_named(write_tla):
    model = Opened(write_tla(CONSENSUS), "Node Value Quorum")
    assert [(action.name, action.location.line) for action in model.encoding.actions] == [("Decide", 10), ("Vote", 9)]
    names = [each.name for each in conjuncts(model.expr(r"TypeOK /\ Safe /\ decided = {}"))]
    assert names == ["TypeOK!1", "TypeOK!2", "Safe", "decided = {}"]
