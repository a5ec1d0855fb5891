"""One table of operator cases, `operator_cases.txt`, in each evaluator of TLA+."""

import re
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
import z3

from campaign.native.operators import truths
from tests.logic_helpers import script
from verifier import api
from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Purpose
from verifier.core.walk import Evaluation
from verifier.tla import syntax as s
from verifier.tla.display import format_value
from verifier.tla.quantified.encoding import OpenEncoding
from verifier.tla.traversal import reachable

UNDEFINED = "undefined"
TEMPORAL = (s.Op.ALWAYS, s.Op.EVENTUALLY, s.Op.LEADS_TO)
CONSTRUCTS = {
    **{each.name: each for each in (*s.WRITABLE, *s.Binder) if each not in TEMPORAL},
    **{each.__name__: each for each in (s.RecursiveFunction, s.Record, s.Except, s.Case)},
}

# A case is evaluated where every variable is 0, but a symbolic evaluator translates it for all their values.
VARIABLES, STATE = "xyz", (0, 0, 0)
MODULE = r"""---- MODULE Cases ----
EXTENDS Integers, Sequences, FiniteSets, TLC, FiniteSetsExt
CONSTANTS nil, A_1, A_2, B_1
VARIABLES x, y, z
Init == x \in -2..2 /\ y \in -2..2 /\ z \in -2..2
Next == UNCHANGED <<x, y, z>>
Integral == x \in Int /\ y \in Int /\ z \in Int
AtZero == x = 0 /\ y = 0 /\ z = 0
Broken == <<1, 2>>[3]
Has(S, a) == a \in S
Maybe(v) == IF x = 0 THEN v ELSE nil
Tagged(t, v) == [tag |-> t, load |-> v]
fib[n \in Nat] == IF n < 2 THEN n ELSE fib[n - 1] + fib[n - 2]
====
"""
CONFIG = "CONSTANTS nil = nil A_1 = A_1 A_2 = A_2 B_1 = B_1 INIT Init NEXT Next"


class Case(NamedTuple):
    heading: str
    text: str
    expected: str
    undecided: str  # why the quantified encoding gives no answer, if it gives none


def read_cases():
    for line in Path(__file__).with_name("operator_cases.txt").read_text().splitlines():
        row, _, undecided = line.partition(" !! ")
        if found := re.fullmatch(r"\[(\w+)\]", row):
            heading, for_all = found[1], undecided
        elif row and not row.startswith("#"):
            text, expected = row.split(" ==> ")
            yield Case(heading, text, expected, undecided or for_all)


CASES = list(read_cases())
every_construct = pytest.mark.parametrize("heading", CONSTRUCTS)


def cases_of(heading):
    return [case for case in CASES if case.heading == heading]


SCALAR = r'"[^"]*"|\(-\d+\)|\b(?:\d+|TRUE|FALSE)\b'
COLLECTION = r"\{[-\d, ]*\}|<<[-\d, ]*>>"


def disguised(literal, variable):
    """An expression that equals the literal where the variable is 0, and differs elsewhere."""
    if literal in ("TRUE", "FALSE"):
        return f"({variable} {'=' if literal == 'TRUE' else '#'} 0)"
    others = {'"': ('""', '"else"'), "{": ("{}", "{0, 1}"), "<": ("<<>>", "<<0, 1, 0, 1>>")}.get(literal[0])
    if others:
        return f"(IF {variable} = 0 THEN {literal} ELSE IF {variable} < 0 THEN {others[0]} ELSE {others[1]})"
    return f"({literal} + {variable})"


def varied(text, pattern, only=None):
    places = count()

    def replace(found):
        place = next(places)
        return disguised(found[0], VARIABLES[place % len(VARIABLES)]) if only in (None, place) else found[0]

    return re.sub(pattern, replace, text)


def forms(text):
    """As written, then with operands that cannot be folded: the scalars, whole collections, and each of a pair."""
    operand = f"{COLLECTION}|{SCALAR}"
    alone = [varied(text, operand, place) for place in (0, 1)] if len(re.findall(operand, text)) == 2 else []
    return list(dict.fromkeys([text, varied(text, SCALAR), varied(text, operand), *alone]))


def claim(form, expected):
    """A predicate that is true if the form has the expected value, and undefined only if the form is."""
    if expected in ("TRUE", "FALSE"):  # the cases of `=` must not rest on `=`
        return form if expected == "TRUE" else f"~({form})"
    return f"<<{form}>> # <<>>" if expected == UNDEFINED else f"({form}) = ({expected})"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("operators") / "Cases.tla"
    path.write_text(MODULE)
    path.with_suffix(".cfg").write_text(CONFIG)
    return api.load(path)


@pytest.fixture(scope="module")
def compiled(model):
    return model.compile(Purpose())


@pytest.fixture(scope="module")
def encoding(model):
    return OpenEncoding(model.specification, [model.specification.expression("Integral")])


def test_every_primitive_has_cases(model):
    assert {case.heading for case in CASES} == CONSTRUCTS.keys()
    for case in CASES:
        parts = reachable(model.specification.expression(case.text))
        used = {getattr(part, "op", None) or getattr(part, "binder", type(part)) for part in parts}
        assert CONSTRUCTS[case.heading] in used, case.text


@every_construct
def test_interpreter(model, heading):
    def outcome(form):
        try:
            return format_value(model.machine().evaluate(model.specification.expression(form), STATE))
        except EvaluationError as error:
            assert error.location is not None, form
            return UNDEFINED

    for case in cases_of(heading):
        for form in forms(case.text):
            assert outcome(form) == case.expected, form


@every_construct
def test_compiler(compiled, heading):
    truth = Evaluation(compiled.encoded(STATE))
    for case in cases_of(heading):
        for form in forms(case.text):
            broken = [goal for goal in compiled.claim(claim(form, case.expected)).goals if not truth(goal.test)]
            assert any(goal.is_definedness for goal in broken) == (case.expected == UNDEFINED), form
            assert not broken or case.expected == UNDEFINED, form


@every_construct
def test_machine_code(model, heading):
    claims = {claim(form, case.expected): case for case in cases_of(heading) for form in forms(case.text)}
    for (text, _), truth in truths(model, list(claims), [STATE]).items():
        if claims[text].expected == UNDEFINED:
            assert truth is None, text
        else:  # `Loosely` compares values of different kinds, which only the interpreter does
            assert truth or (truth is None and heading == "LOOSELY"), text


def is_possible(sections):
    solver = z3.SimpleSolver()
    solver.set("rlimit", 50_000_000)
    solver.from_string(script(sections))
    answer = solver.check()
    assert answer != z3.unknown
    return answer == z3.sat


def why_undecided(encoding, expression, form, expected):
    """Empty if the encoding gives the expected answer. It fails the test by giving another."""
    given, goal = [expression("AtZero")], expression(claim(form, expected))
    try:
        query = encoding.query(given, goal)
    except Unsupported:
        return "refused"
    if is_possible(query.defined.denial):
        return "" if expected == UNDEFINED else "doubted"
    assert expected != UNDEFINED, f"{form} is proved to be defined"
    is_open = is_possible(query.truth.denial)
    if is_open or "CHOOSE" in form:  # the axioms of a CHOOSE could be inconsistent, and so prove every value
        assert is_possible(encoding.possibility(given, goal)), f"{form} is proved to have another value"
    return "open" if is_open else ""


@every_construct
def test_quantified(model, encoding, heading):
    expression = model.specification.expression
    for case in cases_of(heading):
        found = {why_undecided(encoding, expression, form, case.expected) for form in forms(case.text)}
        assert found | {""} == {case.undecided, ""}, case.text
