"""Modules and configurations that SANY and TLC read, and the grammar by itself does not."""

import pytest

from verifier import api
from verifier.core.errors import InputError, Unsupported
from verifier.tla.frontend import load_specification


def value(path, text, **options):
    return api.load(path, **options).value_of(f"IF {text} THEN 1 ELSE 0")


@pytest.mark.parametrize(
    "definition",
    [
        "A ==\n\t/\\ \\/ TRUE\n           \\/ FALSE /\\ FALSE\n        /\\ TRUE",
        "A == ~ (\\/ /\\ TRUE\n\t   /\\ FALSE\n\t\\/ FALSE)",
        "A == (*\t*) /\\ FALSE => FALSE\n           /\\ TRUE",
        'A == "a\tb" = "a\\tb" /\\ \\/ FALSE\n\t\t\t \\/ TRUE',
        "A == CASE FALSE ->\n  /\\ FALSE\n  /\\ FALSE\n    [] TRUE -> \\/ /\\ TRUE [] OTHER -> FALSE",
        "A == /\\ CASE FALSE -> /\\ FALSE [] OTHER -> /\\ TRUE\n     /\\ TRUE",
        "A == LET a == /\\ TRUE\n                b == a IN b",
        "B == /\\ TRUE\n     /\\ TRUE\n       A == B",
        "A == [Nat |-> 1, Int |-> 2].Int = 2 /\\ [[Real |-> 1] EXCEPT !.Real = 2] \\in [Real : Nat]",
        'A == /\\ DOMAIN [IF |-> 1, TRUE |-> 2] = {"IF", "TRUE"}\n     /\\ [QED |-> 1].QED = 1',
        "Real == 1\nA == \\E Int \\in {Real} : Int = 1",
        "I == INSTANCE Naturals\nOn(F(_, _)) == F(1, 2)\nA == On(I!+) = 3",
        "F[n \\in 0..3] == IF n = 0 THEN 1 ELSE twice(n) :: 2 * F[n - 1]\nA == F!twice(3) = 8 /\\ F!(2)!3 = 4",
        "THEOREM T == ASSUME 1 = 2, 3 = 4 PROVE 5 = 5 => TRUE\nA == T!2!1 = 3 /\\ T!3!1",
        "B(a) == 1 + LET C(F(_), b) == sum :: F(a) + b IN 0\nA == B(1)!2!C(LAMBDA n : 2 * n, 5)!sum!1 = 2",
        "THEOREM []ASSUME TRUE []PROVE TRUE\nA == TRUE",
        "On(F(_)) == F(1)\nB == On(LAMBDA n : n + 1)\nA == B!1!(2) = 3 /\\ On(B!1) = 2",
    ],
)
def test_the_definition_is_read_as_sany_reads_it(write_tla, definition):
    assert value(write_tla(f"EXTENDS Naturals\n{definition}"), "A") == 1


def test_a_place_after_a_tab_counts_the_files_own_columns(write_tla):
    with pytest.raises(InputError) as caught:
        load_specification(write_tla('A ==\t<<"\té",\tMissing>>'))
    assert (caught.value.location.column, caught.value.location.text) == (14, "Missing")


def test_an_error_after_lists_that_were_closed_has_its_own_place(write_tla):
    arms = "".join(f"A{n} == CASE FALSE -> /\\ TRUE [] OTHER -> TRUE\n" for n in range(200))
    with pytest.raises(InputError, match=r"Model\.tla:202: syntax error at `2`"):
        load_specification(write_tla(arms + "B == /\\ 1 2"))


@pytest.mark.parametrize(
    ("declared", "configured", "used"),
    [
        *((f"_ {symbol} _", symbol, f"1 {symbol} 2") for symbol in ["++", "**", "|-", "=|", "::=", "<:", "...", "!!"]),
        ("_ \\oplus _", "(+)", "1 (+) 2"),
        ("_ (\\X) _", "\\otimes", "1 \\otimes 2"),
        ("_ \\prec _", "≺", "1 \\prec 2"),
    ],
)
def test_a_configuration_defines_an_infix_operator(write_tla, declared, configured, used):
    path = write_tla(f"CONSTANT {declared}\nPair(a, b) == <<a, b>>", f"CONSTANT {configured} <- Pair")
    assert value(path, f"({used}) = <<1, 2>>") == 1


def test_a_symbol_may_stand_on_either_side_of_an_override(write_tla):
    body = "EXTENDS Naturals\nCONSTANTS Join(_, _), _^+\na ++ b == 10 * a + b\nTwice(a) == 2 * a\nA == 1 \\leq 0"
    path = write_tla(body + "\nAlways(a, b) == TRUE", "CONSTANTS Join<-++ ^+<-Twice =< <- Always")
    assert value(path, "Join(1, 2) = 12 /\\ 3^+ = 6 /\\ A") == 1


def test_a_configuration_may_follow_the_module_in_its_file(write_tla):
    path = write_tla("CONSTANT N")
    sections = "---- CONFIG Other ----\nCONSTANT N = 1\n====\n---- CONFIG Model ----\nCONSTANT N = 2\n====\nprose"
    path.write_text(path.read_text() + sections)
    assert value(path, "N = 2") == value(path, "N = 2", config=path) == 1
    path.with_suffix(".cfg").write_text("CONSTANT N = 3")
    assert value(path, "N = 3") == value(path, "N = 2", config=path) == 1


def test_errors_of_an_inline_configuration_are_placed_in_the_modules_file(write_tla):
    path = write_tla("CONSTANT N")
    with pytest.raises(InputError, match="has no configuration in it"):
        load_specification(path, config=path)
    path.write_text(path.read_text() + "---- CONFIG Model ----\nCONSTANT N\n====")
    with pytest.raises(InputError, match=r"Model\.tla:5: expected `=`"):
        load_specification(path)


def test_an_override_may_name_a_definition_of_one_instance(write_tla):
    body = "CONSTANT Flags\n---- MODULE Inner ----\nK == 1\nL == K\n====\nI == INSTANCE Inner\nJ == INSTANCE Inner"
    path = write_tla(body, "CONSTANTS I!K = 2 Flags <- BOOLEAN")
    assert value(path, "<<I!K, I!L, J!K, Flags>> = <<2, 1, 1, BOOLEAN>>") == 1


def test_an_instance_with_parameters_is_passed_and_selected_from(write_tla):
    body = """
        ---- MODULE Inner ----
        CONSTANT c
        D(a) == <<c, a>>
        E == D(7)
        ====
        I(k) == INSTANCE Inner WITH c <- k
        On(F(_, _)) == F(1, 2)
        B == I(3)!D(4)
    """
    assert value(write_tla(body), "<<On(I!D), B!1, B!2, I(5)!E!1>> = <<<<1, 2>>, 3, 4, 7>>") == 1


def test_a_definition_with_too_many_lists_to_close_is_refused(write_tla):
    with pytest.raises(Unsupported, match="limit of 100"):
        load_specification(write_tla("A == CASE FALSE -> /\\ TRUE" + " [] TRUE -> /\\ TRUE" * 101))
