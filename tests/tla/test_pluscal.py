"""An algorithm without a translation: what it means, what is refused, and where errors and traces point."""

from pathlib import Path

import pytest

from verifier import api
from verifier.core.errors import InputError, Unsupported
from verifier.tla.frontend.pluscal.parsing import MAX_DEPTH

FOLDER = Path(__file__).with_name("algorithms")


@pytest.fixture
def load(write_tla):
    """The algorithm starts on line 3."""

    def loaded(algorithm, after="", options=""):
        stated = f" \\* PlusCal options ({options})" if options else ""
        return api.load(write_tla(f"EXTENDS Naturals, Sequences, TLC{stated}\n(* {algorithm} *)\n{after}"))

    return loaded


def result_of(model, name):
    return api.check(model, [name], "explicit").results[0]


def states(model):
    return api.states(model, "explicit").states


def test_recursion_tail_calls_and_a_goto_after_a_call():
    model = api.load(FOLDER / "Factorial.tla")
    assert states(model) == 19
    assert result_of(model, "Termination").verdict == "holds"
    assert result_of(model, "Len(stack) <= 4 /\\ result > 0").verdict == "holds"
    assert result_of(model, "tail > 0 => Len(stack) <= 1").verdict == "holds"
    assert result_of(model, "Len(stack) < 4").verdict == "violated"


@pytest.mark.parametrize(
    ("algorithm", "expected"),
    [
        ("--algorithm A { variable x = 0; { x := 1; x := 2; x := 3 } }", 4),
        ("--algorithm A variable x = 0; begin x := 1; x := 2; x := 3 end algorithm", 4),
        ("--algorithm A { variables x = 0, y = 1; { x := y || y := x; assert x = 1 /\\ y = 0 } }", 2),
        ("--algorithm A { variables x = 0, y = 0; { x := 1; y := x; assert y = 1 } }", 2),
        ("--algorithm A { variable x = 0; { with (a \\in 1..2; b = a * 2) either x := a or x := b } }", 4),
        ("--algorithm A { variables s = {1}, t = {}; { t := {1}; s := s\\t; assert s = {} } }", 2),
        ("--algorithm A { variable x = 0; { do: goto process; begin: x := 1; process: skip } }", 3),
        ("--algorithm A { variable x = FALSE; { x := x \\/ TRUE; assert x } }", 2),
        ("--algorithm A { variable x = 0; macro m(v, e) { v := e * 2 } { m(x, 1 + 1); assert x = 4 } }", 2),
        ("--algorithm A { variable r = [r |-> 0]; macro m(v) { v.r := 1 } { m(r); assert r = [r |-> 1] } }", 2),
        ("--algorithm A { process (P \\in 1..2) variable v \\in 0..1; { a: v := self } }", 9),
        ("--algorithm A { variable x = 0; process (P = 1) { a: while (TRUE) x := (x + 1) % 3 } }", 3),
    ],
)
def test_the_number_of_states(load, algorithm, expected):
    assert states(load(algorithm)) == expected


def test_lists_stay_aligned_when_names_grow(load):
    algorithm = """--algorithm A { process (P \\in {1}) variable v = 0; {
        a: v := 1; assert v = 1 /\\ \\/ v = 0
                                   \\/ /\\ v = 1
                                      /\\ v < 2 } }"""
    assert states(load(algorithm)) == 2


FLICKER = """--{}algorithm A {{ variable on = FALSE;
    process (Switch = 0) {{ flip: while (TRUE) on := ~on }}
    {} process (P \\in {{1}}) {{ start:{} skip; wait:{} await on }} }}"""


@pytest.mark.parametrize(
    ("words", "options", "starts", "finishes"),
    [
        (("", "", "", ""), "", False, False),
        (("fair ", "", "", ""), "", False, False),
        (("", "fair", "", ""), "", True, False),
        (("", "fair", "-", ""), "", False, False),
        (("", "fair", "", ""), "wf", True, False),
        (("", "fair", "", "+"), "wf", True, True),
        (("", "fair+", "", ""), "termination", True, True),
        (("", "fair+", "", "-"), "wf", True, False),
        (("", "", "", ""), "-sf", True, True),
        (("", "fair+", "", ""), "nof", False, False),
    ],
)
def test_fairness(load, words, options, starts, finishes):
    model = load(FLICKER.format(*words), options=options)
    verdicts = [result_of(model, f'<>(pc[1] = "{label}")').verdict == "holds" for label in ("wait", "Done")]
    assert verdicts == [starts, finishes]


def test_options(load):
    algorithm = "--algorithm A { variable x = 0; { a: x := 1; x := 2 } }"
    model = load(algorithm, options="label, labelRoot At, noDoneDisjunct")
    assert result_of(model, 'pc # "At1"').verdict == "violated"
    assert result_of(model, "deadlock").verdict == "violated"
    verdicts = {each.name: each.verdict for each in api.check(load(algorithm, options="label termination")).results}
    assert verdicts == {"deadlock": "holds", "Termination": "holds"}


@pytest.mark.parametrize("markers", ["", "\\* BEGIN TRANSLATION\n\\* END TRANSLATION\n"])
def test_later_definitions_use_its_names_and_keep_their_lines(load, markers):
    algorithm = "--algorithm A { variable x = 0;\n{ one: x := 1;\ntwo: x := 2 } }"
    trace = result_of(load(algorithm, f'{markers}Early == pc # "Done"'), "Early").trace
    assert [(state.step.action, state.step.location.line) for state in trace.states[1:]] == [("one", 4), ("two", 5)]
    with pytest.raises(InputError, match="unknown name `y`") as raised:
        load(algorithm, f"{markers}Wrong == x + y")
    place = raised.value.location
    assert (place.line, place.column, place.text) == (6 + markers.count("\n"), 14, "y")
    assert place.source.text == place.source.path.read_text()


def test_a_report_has_the_file_as_it_is(load):
    [source] = load("--algorithm A { variable x = 0; { x := 1 } }").sources
    assert source.text == source.path.read_text()


def test_a_failed_assertion_names_its_line_and_the_call_of_its_macro(load):
    algorithm = "--algorithm A { variable x = 0;\nmacro m(v) { assert v }\n{ a: m(x = 0);\nb: m(x = 1) } }"
    result = result_of(load(algorithm), "deadlock")
    assert "Failure of assertion at line 4, column 14 of macro called at line 6, column 4" in result.reason
    assert result.trace.broken_at.line == 4


def test_an_undefined_step_is_placed_in_the_algorithm(load):
    algorithm = "--algorithm A { variables s = <<1>>, x = 0; {\n\tx := 2;\n\ts := s[x] } }"
    place = result_of(load(algorithm), "deadlock").trace.broken_at
    assert (place.line, place.column, place.end_column) == (5, 7, 11)


@pytest.mark.parametrize("use", ["EXTENDS Inner", "VARIABLES pc, x\nINSTANCE Inner"])
def test_an_algorithm_in_another_module_and_a_variable_without_a_value(write_tla, use):
    write_tla("(* --algorithm A { variable x; { x := 1 } } *)", name="Inner")
    trace = result_of(api.load(write_tla(use)), 'pc # "Done"').trace
    assert trace.states[0].values["x"].text == "defaultInitValue"
    assert str(trace.states[1].step.location) == "Inner.tla:2"


def test_a_configuration_may_give_the_default_value(write_tla):
    path = write_tla("(* --algorithm A { variable x; { skip } } *)", "SPECIFICATION Spec CONSTANT defaultInitValue = 7")
    assert result_of(api.load(path), "x = 7").verdict == "holds"


@pytest.mark.parametrize(
    "comment",
    ["(* --algorithm A { variable y = 0; { y := 1 } } *)", "(* the --algorithm flag *)", "\\* --algorithm A {"],
)
def test_a_module_with_a_behaviour_of_its_own_is_left_alone(write_tla, comment):
    assert states(api.load(write_tla(f"{comment}\nVARIABLE x\nInit == x \\in {{1, 2, 3}}\nNext == x' = x"))) == 3


@pytest.mark.parametrize(
    ("text", "at", "message"),
    [
        ("{ a: x := 1; x := 2 }", "x := 2", "needs a label, because its step has already assigned to `x`"),
        ("{ a: skip; while (x < 1) x := 1 }", "while", "needs a label, because it is a `while`"),
        ("process (P = 1) { skip }", "skip", "needs a label, because it is the first"),
        ("{ a: if (x = 0) goto a; skip }", "skip", "needs a label, because it follows a `goto`"),
        ("{ with (v = 1) { b: skip } }", "b:", "cannot have a label inside"),
        ("{ with (v = 1) { x := 1; x := 2 } }", "x := 2", "cannot have a label inside"),
        ("{ x := 1; with (v = 1) x := 2 }", "x := 2", "assigned twice in one step"),
        ("{ x := 1 || x := 2 }", "x := 2", "assigns to `x` twice"),
        ("{ xx := 1 }", "xx", "`xx` is not a variable of the algorithm; did you mean `x`"),
        ("{ x := y + 1 }", "y + 1", "unknown name `y`"),
        ("{ x := 1 2 }", "2", "syntax error at `2`"),
        ("{ x := 1 + }", "+", "an expression is unfinished"),
        ("{ x := 1 await x > 0 }", "await", "is a `;` missing"),
        ("{ x = 1 }", "= 1", "an assignment is written `:=`"),
        ("{ x := (1; }", "(1", "is still open"),
        ('{ x := "a; }', '"a', "never closed"),
        ("{ x := 1 skip }", "1 skip", "expected `;`"),
        ("{ a: goto b }", "goto", "there is no label `b`"),
        ("{ a: skip; a: skip; }", "a: skip; }", "`a` is declared twice"),
        ("{ Done: skip }", "Done", "cannot be a label"),
        ("{ return }", "return", "belongs in a procedure"),
        ("{ call P() }", "call", "there is no procedure `P`"),
        ("{ skip };", ";", "expected `}`"),
        ("{ either skip }", "either", "has no `or`"),
        ("pc = 1; { skip }", "pc", "a variable of the translation"),
        ("procedure P(n) { return } { call P() }", "call", "takes 1 argument, not 0"),
        ("procedure P() { return } { P(); }", "P();", "write `call P"),
        ("procedure P() { a: return } { b: call P(); goto a }", "call", "there is no label `a`"),
        ("procedure P() { a: call P(); goto a } { a: skip }", "call", "has a namesake"),
        ("procedure P(x) { return } { skip }", "x)", "`x` is declared twice"),
        ("macro m() { a: skip } { m() }", "a:", "a macro cannot have a label"),
        ("macro m() { m(); } { skip }", "m();", "no macro `m` is defined above"),
        ("macro m(v) { v := 1 } { m(2) }", "2", "must be a variable"),
        ("macro m() { skip } define { D == 1 } { skip }", "define", "out of place"),
    ],
)
def test_a_mistake_is_refused_at_its_place(load, text, at, message):
    with pytest.raises(InputError, match=message) as raised:
        load(f"--algorithm A {{ variable x = 0;\n{text} }}")
    assert (raised.value.location.line, raised.value.location.column) == (4, text.index(at) + 1)


def test_an_algorithm_that_is_only_quoted_gets_a_warning(write_tla):
    write_tla("VARIABLE x\nInit == x = 5\nNext == x' = x", name="Inner")
    model = api.load(write_tla("EXTENDS Inner\n(* --algorithm A { variable x = 0; { x := 1 } } *)"))
    assert result_of(model, "x = 5").verdict == "holds"
    assert model.warnings[0].startswith("Model.tla:3: this PlusCal algorithm is not checked")


def test_a_further_variable_may_follow_the_algorithm(load):
    after = "VARIABLE seen\nLogged == Init /\\ seen = 0 /\\ [][Next /\\ seen' = x]_<<vars, seen>>"
    path = load("--algorithm A { variable x = 1; { x := 2 } }").sources[0].path
    path.write_text(path.read_text().replace("====", f"{after}\n===="))
    assert states(api.load(path, spec="Logged")) == 3


def test_an_algorithm_after_the_module_is_refused(write_tla):
    with pytest.raises(InputError, match=r"Model\.tla:3: this PlusCal algorithm belongs within the module"):
        api.load(write_tla("====\n(* --algorithm A { variable x = 0; { x := 1 } } *)"))


def test_an_unknown_option_is_refused(load):
    with pytest.raises(InputError, match=r"Model\.tla:2: `terminaton` is not a PlusCal option; did you mean"):
        load("--algorithm A { variable x = 0; { skip } }", options="terminaton")


def test_the_deepest_nesting_is_taken(load):
    body = "if (x = 1) skip else " * MAX_DEPTH + "x := 1"
    model = load(f"--algorithm A {{ variable x = 0; {{ {body} }} }}")
    assert [each.name for each in model.specification.variables] == ["pc", "x"]


def chain(first, each):
    return f"macro m0(v) {{ {first} }} " + " ".join(
        f"macro m{n + 1}(v) {{ {each.format(f'm{n}')} }}" for n in range(99)
    )


@pytest.mark.parametrize(
    "text",
    [
        "{ " + "if (x = 0) " * (MAX_DEPTH + 1) + "skip }",
        "{" * 5000,
        chain("skip", "if (v) {}(v)") + " { skip }",
        chain("skip", "{0}(v); {0}(v)") + " { skip }",
        chain("await v", "{}(v + v)") + " { skip }",
        ", ".join(f"variable{n}" for n in range(2000)) + "; { " + "x := 1; " * 2000 + "}",
    ],
    ids=["statements", "blocks", "nested macros", "repeated macros", "growing arguments", "translation"],
)
def test_limits(load, text):
    with pytest.raises(Unsupported, match=r"Model\.tla:3: .* than the limit of"):
        load(f"--algorithm A {{ variable x = 0; {text} }}")
