"""A file of several obligations is taken apart only if the parts say all that the whole does."""

import pytest

from tests.logic_helpers import is_satisfiable
from verifier.proof.shared_file import SharedFile, readable
from verifier.solvers.scripts import Checker, Refused, are_satisfiable

BOTH = ["obligation.1", "obligation.2"]
TEXT = """(set-logic QF_LIA)
(define-fun $Big ((?x Int)) Bool (< 5 ?x))
(define-fun |$Small ( x )| ((?x Int)) Bool (< ?x 5))
(declare-const x@0 Int)
(define-fun obligation.1 () Bool (and (|$Big| x@0) (|$Small ( x )| x@0)))
(define-fun obligation.2 () Bool (and ($Big x@0) (< x@0 9)))
(assert (or false obligation.1 obligation.2))
(check-sat)
"""


@pytest.mark.parametrize("checker", Checker)
def test_each_obligation_gets_what_it_needs(checker):
    file = SharedFile(TEXT, BOTH)
    assert [are_satisfiable(file.commands(each), checker) for each in BOTH] == [False, True]
    assert [is_satisfiable(readable(file.commands(each)), checker) for each in BOTH] == [False, True]
    assert "Small" not in file.commands("obligation.2")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" obligation.2))", "))"),
        (" obligation.2))", " obligation.2 true))"),
        ("(or false", "(and false"),
        ("(assert", "(assert false)(assert"),
        ("(assert", "(define-fun |obligation.2| () Bool false)(assert"),
        ("(assert", "(define-fun or ((?a Bool) (?b Bool) (?c Bool)) Bool true)(assert"),
        ("(assert", "(define-fun $Unused () Bool nonsense)(assert"),
        ("(assert", "(declare-sort $S 0)(assert"),
        ("(< x@0 9)", "(! (< x@0 9) :named $N)"),
        ("fun obligation.2", "fun $other"),
        ("QF_LIA", "QF_LRA"),
    ],
)
def test_nothing_can_be_hidden(old, new):
    with pytest.raises(Refused):
        file = SharedFile(TEXT.replace(old, new), BOTH)
        for each in BOTH:
            are_satisfiable(file.commands(each), Checker.CVC5)


def test_a_quoted_name_cannot_pass_for_a_witness():
    name = "|$W ( ) Bool true ) ;|"
    file = SharedFile(TEXT.replace("(declare", f"(define-fun {name} () |Bool| false)(declare"), BOTH)
    assert file.witness("$Small ( x )").body == "( < ?x 5 )"
    with pytest.raises(Refused, match="no function"):
        file.witness(name)


def test_a_meaning_depends_on_all_but_the_names_of_functions():
    def meanings(old, new):
        return [SharedFile(TEXT.replace(old, new), BOTH).meaning(each) for each in BOTH]

    first, second = meanings("", "")
    assert meanings("$Big", "$Large") == [first, second]
    assert [one == other for one, other in zip(meanings("?x 5", "?x 4"), [first, second], strict=True)] == [False, True]
    assert {first, second}.isdisjoint(meanings("x@0", "x@1"))
