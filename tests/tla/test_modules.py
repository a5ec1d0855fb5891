"""Which definition a name means, across modules, instances and overrides. TLC gives the same values."""

import pytest

from verifier.core.errors import InputError, Unsupported
from verifier.tla.display import format_value
from verifier.tla.frontend import load_specification
from verifier.tla.interpreter import TlaMachine


@pytest.fixture
def value(write_tla):
    def evaluate(body, text, config=None):
        specification = load_specification(write_tla(body, config))
        return format_value(TlaMachine(specification).evaluate(specification.expression(text)))

    return evaluate


def test_an_override_of_nat_does_not_reach_into_the_library(value):
    assert value("EXTENDS Naturals, Bags\nFew == 0..1", "<<IsABag(1 :> 3), 3 \\in Nat>>", "CONSTANT Nat <- Few") == (
        "<<TRUE, FALSE>>"
    )


def test_an_override_of_seq_bounds_the_paths_of_a_graph(value):
    body, config = "EXTENDS Graphs\nShort(set) == [1..2 -> set]", "CONSTANT Seq <- Short"
    assert value(body, "Path([node |-> {1}, edge |-> {<<1, 1>>}])", config) == "{<<1, 1>>}"


def test_a_library_operator_is_refused_if_its_parts_are_overridden(value):
    body, config = "EXTENDS SequencesExt\nNone(f) == {}", "CONSTANT Range <- None"
    assert value(body, "Range(<<1>>)", config) == "{}"
    with pytest.raises(Unsupported, match="overriding `Range`"):
        value(body, "ToSet(<<1>>)", config)


def test_a_named_instance_keeps_the_operator_that_is_overridden(value):
    body = "EXTENDS Naturals\nWhole == INSTANCE Naturals\nFew == 0..1"
    assert value(body, "<<3 \\in Nat, 3 \\in Whole!Nat>>", "CONSTANT Nat <- Few") == "<<FALSE, TRUE>>"


def test_an_override_reaches_a_module_that_declares_nothing_through_an_instance(value, write_tla):
    write_tla("Depth == 1", name="Base")
    write_tla("EXTENDS Base\nCONSTANT K\nWidth == 1\nSize == <<Depth, Width>>", name="Box")
    body = "K == 0\nINSTANCE Box\nThree == 3"
    assert value(body, "Size", "CONSTANTS Depth <- Three Width <- Three") == "<<3, 1>>"


@pytest.mark.parametrize(("modules", "expected"), [("FiniteSetsExt, Mine", "7"), ("Mine, FiniteSetsExt", "0")])
def test_the_first_of_two_imported_definitions_counts(value, write_tla, modules, expected):
    write_tla("Max(set) == 0", name="Mine")
    assert value(f"EXTENDS {modules}", "Max({7})") == expected


def test_a_copy_of_a_community_module_wins_wherever_it_is_imported(value, write_tla):
    write_tla("Range(f) == 7", name="Functions")
    assert value("EXTENDS SequencesExt, Functions", "Range(<<1>>)") == "7"


def test_local_definitions_stay_with_their_modules(value, write_tla):
    write_tla("CONSTANT K\nValue == K", name="Cell")
    write_tla("LOCAL INSTANCE Cell WITH K <- 1\nLOCAL Own == 2\nLeft == <<Value, Own>>", name="One")
    write_tla("LOCAL INSTANCE Cell WITH K <- 3\nLOCAL Own == 4\nRight == <<Value, Own>>", name="Other")
    assert value("EXTENDS One, Other\nOwn == 5", "<<Left, Right, Own>>") == "<<<<1, 2>>, <<3, 4>>, 5>>"


def test_a_substitution_captures_no_bound_name(value, write_tla):
    write_tla("CONSTANTS K, F(_)\nPairs == {<<n, K, F(n)>> : n \\in {0}}", name="Cell")
    body = "I(n) == INSTANCE Cell WITH K <- n, F <- LAMBDA m : <<m, n>>"
    assert value(body, "[n \\in {5} |-> I(n)!Pairs][5]") == "{<<0, 5, <<0, 5>>>>}"


def test_a_let_operator_keeps_its_own_call_s_parameters(value):
    body = """
        EXTENDS Naturals
        RECURSIVE Digits(_)
        Digits(n) == LET Last(rest) == 10 * rest + n IN IF n = 0 THEN 0 ELSE Last(Digits(n - 1))
    """
    assert value(body, "Digits(3)") == "123"


@pytest.mark.parametrize(
    ("subscript", "omitted"), [("<<x>> \\o <<[a |-> y]>>", []), ("<<x, y % 2>>", ["y"]), ("(x + y)", ["x, y"])]
)
def test_a_subscript_that_lets_a_variable_change_is_noted(write_tla, subscript, omitted):
    body = f"EXTENDS Naturals, Sequences\nVARIABLES x, y\nv == {subscript}\nSpec == x = 0 /\\ y = 0 /\\ [][FALSE]_v"
    notes = load_specification(write_tla(body)).notes
    assert [note.partition(" omits ")[2].partition(";")[0] for note in notes] == omitted


@pytest.mark.parametrize(
    ("imports", "second"),
    [("EXTENDS One, Two", "F(x)"), ("EXTENDS One\nINSTANCE Two", "F(x)"), ("EXTENDS One, Two", "F")],
)
def test_of_two_imported_definitions_the_first_is_used(write_tla, value, imports, second):
    write_tla("F(x) == 1", name="One")
    write_tla(f"{second} == 2\nOwn == {second.replace('x', '0')}", name="Two")
    assert value(imports, "<<F(0), Own>>") == "<<1, 2>>"
    [warning] = load_specification(write_tla(imports)).warnings
    assert warning.endswith("`F` is defined twice: at One.tla:2 and at Two.tla:2; as in TLC, the first is used")


@pytest.mark.parametrize(
    ("imports", "second"),
    [("EXTENDS One\nINSTANCE Two", "F == 2"), ("EXTENDS One, Two", "CONSTANT F(_)"), ("EXTENDS One\nF(x) == 2", "")],
)
def test_any_other_clash_of_names_is_refused(write_tla, imports, second):
    write_tla("F(x) == 1", name="One")
    write_tla(second, name="Two")
    with pytest.raises(InputError, match="defined twice"):
        load_specification(write_tla(imports))


def test_a_copy_of_a_module_that_tlc_computes_in_java_is_set_aside(write_tla, value):
    write_tla("AssertEq(a, b) == 7", name="TLCExt")
    assert value("EXTENDS TLCExt", "AssertEq(1, 1)") == "TRUE"
    write_tla("Mine == 7", name="TLCExt")
    assert value("EXTENDS TLCExt", "Mine") == "7"
