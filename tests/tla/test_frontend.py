"""What the front end makes of valid models."""

import json

import pytest

from verifier.tla import syntax as s
from verifier.tla.built_in import LIBRARY
from verifier.tla.frontend import load_specification
from verifier.tla.frontend.modules import Modules
from verifier.tla.frontend.scopes import Operator
from verifier.tla.syntax import Level
from verifier.tla.traversal import parts, reachable
from verifier.tla.values import TRUE, ModelValue

COUNTER = """
EXTENDS Integers, Sequences
VARIABLES a, b, c
Init == a = 0
Next == a' = a + 1
vars == <<a, b, c>>
"""


def shape(expr):
    """The tree in prefix form, with calls and substitutions looked through."""
    match expr:
        case s.Literal():
            return repr(expr.value)
        case s.VariableRef():
            return expr.variable.name
        case s.ParameterRef(arguments=[]):
            return expr.parameter.name
        case s.Call(arguments=[]):
            return shape(expr.definition.body)
        case s.Mapped():
            return shape(expr.value)
        case s.Call():
            head = "{" + shape(expr.definition.body) + "}"
        case s.Builtin():
            head = expr.op.name
        case _:
            head = type(expr).__name__
    return f"{head}({' '.join(map(shape, parts(expr)))})"


def free(expr):
    """The parameters that `expr` mentions without binding them."""
    found = {each for part in parts(expr) for each in free(part)}
    match expr:
        case s.ParameterRef():
            found.add(expr.parameter)
        case s.Call() if not expr.definition.is_recursive:
            found |= free(expr.definition.body) - set(expr.definition.parameters)
        case s.Lambda():
            found -= set(expr.parameters)
        case s.Quantified():
            found -= {name for binding in expr.bindings for name in binding.names}
    return found


@pytest.fixture
def load(write_tla):
    return lambda body, config=None, **options: load_specification(write_tla(body, config), **options)


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        ("-a % b", "(-a) % b"),
        ("-a \\div b", "-(a \\div b)"),
        ("a - b - c", "(a - b) - c"),
        ("a - b + c", "(a - b) + c"),
        ("a * b % c", "(a * b) % c"),
        ("-a ^ b", "-(a ^ b)"),
        ("a .. b + 1 \\cup c", "(a .. (b + 1)) \\cup c"),
        ("~ a = b /\\ c", "(~(a = b)) /\\ c"),
        ("SUBSET a \\ b", "(SUBSET a) \\ b"),
        ("DOMAIN a[1] \\cup UNION b.f", "(DOMAIN (a[1])) \\cup (UNION (b.f))"),
        ("a + b'[1].f", "a + (((b')[1]).f)"),
        ("-a'[1]", "-((a')[1])"),
        ("UNCHANGED a.f /\\ ENABLED b[1]", "(UNCHANGED (a.f)) /\\ (ENABLED (b[1]))"),
        ("[]a => <>b ~> c", "([]a) => ((<>b) ~> c)"),
        ("IF a THEN b ELSE c => a", "IF a THEN b ELSE (c => a)"),
        ("a /\\ \\E x \\in b : x \\/ c => a", "a /\\ (\\E x \\in b : ((x \\/ c) => a))"),
        ("CASE a -> b [] OTHER -> c => a", "CASE a -> b [] OTHER -> (c => a)"),
        ("LET x == 1 IN x => a", "LET x == 1 IN (x => a)"),
        ("CHOOSE x \\in a : x => b", "CHOOSE x \\in a : (x => b)"),
        ("l :: a /\\ b", "l :: (a /\\ b)"),
        ("/\\ a\n/\\ \\/ b\n   \\/ c\n=> a", "(a /\\ (b \\/ c)) => a"),
        ("∀ x ∈ ℕ : x ≤ a ∧ ¬b", "\\A x \\in Nat : x =< a /\\ ~b"),  # noqa: RUF001
        ("<<\\b101, \\o17, \\hFF>>", "<<5, 15, 255>>"),
    ],
)
def test_grouping(load, text, grouped):
    expression = load(COUNTER).expression
    assert shape(expression(text)) == shape(expression(grouped))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a \\X b \\X c", "PRODUCT(a b c)"),
        ("(a \\X b) \\X c", "PRODUCT(PRODUCT(a b) c)"),
        ("a[1, 2].f", "APPLY(APPLY(a TUPLE(1 2)) 'f')"),
        ('"x\\"\\n(*é"', repr('x"\n(*é')),
        ("[a EXCEPT ![1] = @, !.f = 2]", "Except(Except(a 1 @) 'f' 2)"),
        ("SelectSeq(a, Odd)", "SELECT_SEQ(a Lambda({EQ(MODULO(n 2) 1)}(x1)))"),
        ("a ++ 1", "{TUPLE(x y)}(a 1)"),
        ("Inv!1", "EQ(a 1)"),
        ("Inv!P0", "EQ(b 2)"),
        ("Inv!3!(7)", "{GT(i 0)}(7)"),
        ("Chain!1", "AND(a b)"),
        ("Chain!2", "c"),
        ("Fact", "EQ(1 1)"),
        ("Sum", "RecursiveFunction(NAT() APPLY(Sum n))"),
    ],
)
def test_resolution(load, text, expected):
    body = r"""
Odd(n) == n % 2 = 1
x ++ y == <<x, y>>
Inv == /\ a = 1
       /\ P0 :: b = 2
       /\ \A i \in c : i > 0
Chain == a /\ b /\ c
Sum[n \in Nat] == Sum[n]
THEOREM Fact == 1 = 1
<1>1. TRUE BY Anything
<1> QED OBVIOUS
"""
    assert shape(load(COUNTER + body).expression(text)) == expected


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("Same(1)", Level.CONSTANT),
        ("Same(a)", Level.STATE),
        ("Same(Next)", Level.ACTION),
        ("Can(Next)", Level.STATE),
        ("Even(1)", Level.STATE),
        ("Replaced", Level.ACTION),
        ("Apply(LAMBDA x : x = a')", Level.ACTION),
        ("WF_a(Next)", Level.TEMPORAL),
    ],
)
def test_levels(load, text, level):
    body = """
Same(x) == LET y == x IN y
Can(A) == ENABLED A
RECURSIVE Odd(_)
Even(n) == Odd(n - 1)
Odd(n) == IF n = 0 THEN a ELSE Even(n - 1)
Hook == TRUE
Replaced == Hook
Apply(F(_)) == F(1)
"""
    assert load(COUNTER + body, "CONSTANT Hook <- Next").expression(text).level is level


def test_instances(load, write_tla):
    write_tla("CONSTANT K\nVARIABLE v\nStep == v' = K\nCan == ENABLED Step\nLOCAL Hidden == 1", name="Inner")
    write_tla("CONSTANT K\nVARIABLE w\nJ(j) == INSTANCE Inner WITH v <- <<w, j>>", name="Outer")
    body = "K == 5\nI(i) == INSTANCE Outer WITH w <- a[i]\nP == INSTANCE Inner WITH v <- ENABLED Next\n"
    body += "InLet(k) == LET L == INSTANCE Inner WITH v <- b, K <- k IN L!Step"
    expression = load(COUNTER + body).expression
    nested = expression("I(1)!J(2)!Step")
    assert (nested.definition.name, [shape(each) for each in nested.arguments]) == ("I!J!Step", ["1", "2"])
    assert nested.level is Level.ACTION
    assert not free(nested)
    assert not free(expression("InLet(3)"))
    assert shape(expression("InLet(3)")) == "{Let(EQ(PRIME(b) k))}(3)"
    enabled = [each for each in reachable(expression("P!Can")) if isinstance(each, s.Enabled)]
    assert sorted([variable.name for variable in each.frees] for each in enabled) == [[], ["P!v"]]


def test_nested_and_appended_modules(tmp_path):
    path = tmp_path / "M.tla"
    path.write_text(
        "Prose (* é\n---- MODULE M ----\nEXTENDS Later\n---- MODULE In ----\nCONSTANT K\nPair == <<K, One>>\n====\n"
        "I == INSTANCE In WITH K <- 2\n====\nmore *) prose\n---- MODULE Later ----\nOne == 1\n====",
        encoding="utf-8",
    )
    assert shape(load_specification(path).expression("I!Pair")) == "TUPLE(2 1)"


@pytest.mark.parametrize(
    "definitions",
    [
        "Spec == Init /\\ (b = 0 /\\ [][Next]_vars) /\\ WF_a(Next)",
        "Safe == b = 0 /\\ [][Next]_vars\nSpec == Init /\\ l :: Safe /\\ WF_a(Next)",
        "Spec == LET z == 0 Box == [Next]_vars IN Init /\\ b = z /\\ []Box /\\ WF_a(Next)",
        "Make(I, N, F) == I /\\ [][N]_vars /\\ F\nSpec == Make(Init, Next, b = 0 /\\ WF_a(Next))",
        "Make(n) == LET Part(m) == b = m + n /\\ [][Next]_vars IN Init /\\ Part(n)\nSpec == Make(0) /\\ WF_a(Next)",
    ],
)
def test_splitting(load, definitions):
    specification = load(COUNTER + definitions)
    assert [each.level for each in specification.initial.arguments] == [Level.STATE, Level.STATE]
    assert specification.next.definition.name == "Next"
    assert [each.location.text for each in specification.temporal] == ["WF_a(Next)"]
    assert not any(map(free, [specification.initial, specification.next, *specification.temporal]))
    assert specification.notes == ()


def test_a_subscript_that_omits_a_variable_is_noted(load):
    (note,) = load(COUNTER + "Spec == Init /\\ [][Next]_<<a, b>>").notes
    assert "omits c" in note


def test_configuration(load):
    body = COUNTER + "CONSTANTS S, N, F(_)\nASSUME Big == N > 0\nFew == 0..N\nDouble(x) == 2 * x\nSmall == a \\in Nat"
    config = """
        CONSTANTS S = {m, "s", -1, {TRUE}} (* a (* nested *) comment *) N = 2 \\* another
          F <- Double  Nat <- Few
        INIT Init NEXT Next INVARIANTS Small Init CONSTRAINT Small VIEW vars CHECK_DEADLOCK FALSE
    """
    specification = load(body, config, defines={"N": "1 + 2"})
    expression = specification.expression
    assert expression("S").definition.body.value == {ModelValue("m", 0), "s", -1, frozenset({TRUE})}
    assert shape(expression("Small")) == "IN(a RANGE(0 ADD(1 2)))"
    assert expression("Small") is expression("Small")
    assert specification.parameters == {"S": '{m, "s", -1, {TRUE}}', "N": "1 + 2", "F": "Double"}
    assert specification.restricted_by == ("CONSTRAINT Small", "Nat <- Few")
    assert (specification.view, specification.notes) == ("vars", ())
    assert specification.atoms == {ModelValue("m", 0), "s"}
    assert (specification.invariants, specification.check_deadlock) == (("Small", "Init"), False)
    assert [each.location.text for each in specification.assumptions] == ["N > 0"]

    unbounded = load(body, config, open_constants=["N"], use_constraints=False)
    assert shape(unbounded.expression("<<N, Nat>>")) == "TUPLE(OpenConstant() NAT())"
    assert unbounded.restricted_by == unbounded.constraints == ()


@pytest.mark.parametrize(("setting", "expected"), [("Top <- Two", "TUPLE(2 1)"), ("Top <- [Tank]Two", "TUPLE(2 2)")])
def test_only_an_override_that_names_the_module_reaches_into_an_instance(load, write_tla, setting, expected):
    write_tla("CONSTANT K\nTop == 1\nUses == Top", name="Tank")
    specification = load("K == 0\nTwo == 2\nINSTANCE Tank", f"CONSTANT {setting}")
    assert shape(specification.expression("<<Top, Uses>>")) == expected


def test_a_module_beside_the_model_wins_over_a_community_one(load, write_tla):
    write_tla("Range(f) == 7", name="Functions")
    assert shape(load("EXTENDS Functions").expression("Range(1)")) == "{7}(1)"


def test_spans_count_characters(load):
    body = load('Pair == <<"é", (* ü *) {1}>>').expression("Pair").definition.body
    assert [each.location.text for each in body.arguments] == ['"é"', "{1}"]


def test_tabs_that_cannot_change_the_meaning_are_accepted(load):
    assert shape(load("A ==\n\t/\\ 1\n\t/\\ 2").expression("A")) == "AND(1 2)"


@pytest.mark.parametrize("path", sorted(LIBRARY.glob("*.tla")), ids=lambda path: path.stem)
def test_every_library_definition_resolves(path):
    modules = Modules([])
    symbols = [symbol for symbol, _ in modules.load(path, modules.root).scope.names.values()]
    defined = [each for each in symbols if isinstance(each, Operator) and not (each.primitive or each.is_refused)]
    modules.resolver.names.finish(*defined)
    assert not any(isinstance(each.definition.body, s.Refused) for each in defined)


def test_the_corpus_loads(corpus):
    for suite in ("reference", "pitfalls", "tla"):
        for case in json.loads((corpus / suite / "cases.json").read_text()):
            if case["model"].endswith(".tla"):
                config = corpus / suite / case["config"] if case.get("config") else None
                specification = load_specification(corpus / suite / case["model"], config=config)
                assert specification.next or specification.assumptions, case["id"]
