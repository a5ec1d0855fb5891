"""What the front end makes of valid models."""

import pytest

from verifier.core.properties import Connective
from verifier.promela import program as p
from verifier.promela.frontend import load_program
from verifier.promela.frontend.operators import constant_value


@pytest.fixture
def load(write_pml):
    return lambda text, **options: load_program(write_pml(text), **options)


@pytest.fixture
def process(load):
    return lambda body, before="": load(f"byte x, y; {before}\nactive proctype P() {{ {body} }}").proctypes[-1]


def transitions(process):
    return [transition for node in process.nodes for transition in node.transitions]


def edges(process):
    return [(node.index, each.text, each.target.index) for node in process.nodes for each in node.transitions]


def initial_values(program):
    return [constant_value(value) for step in program.setup for _, value in step.parts]


def shape(formula):
    if formula.connective is Connective.ATOM:
        return formula.text
    return (formula.connective.value, *map(shape, formula.operands))


@pytest.mark.parametrize(
    ("macros", "use", "value"),
    [
        ("#define A 1 + 2", "A * 3", 7),
        ("#define F(a, b) a - b\n#define G F", "G(F(9, 1), (2))", 6),
        ("#define J(a, b) a ## b\n#define N1 5", "J(N, 1) + J(, 2) + J(1, 0)", 17),
        ("#define S(a, ...) a + T(__VA_ARGS__)\n#define T(a, b) a * b", "S(1, 2, 3)", 7),
        ("#define A 1 \\\n + 1 /* two\nlines */ + 1 // more", "A", 3),
        ("#if defined(B) || 010 != 0x8\n#define A 1\n#elif 0 ? 0 : -7 / 2 == -3\n#define A 2\n#endif", "A", 2),
        ("#if 0\ndon't\n#if 1 / 0\n#else\n#error no\n#endif\n#else\n#define A 4\n#endif", "A", 4),
        ("#define A 1\n#undef A\n#ifndef A\n#define A 'a'\n#endif", "A", 97),
        ("#define v v", "__LINE__", 2),
    ],
)
def test_macros(load, macros, use, value):
    assert initial_values(load(f"{macros}\nint v = {use}; init {{ skip }}")) == [value]


def test_a_given_define_wins(load):
    assert initial_values(load("#define N 3\nbyte n = N; init { skip }", defines={"N": "5"})) == [5]


def test_includes_and_a_separate_claim(load, write_pml):
    header = write_pml("#pragma once\n#define DONE x == 1\nbyte x", "lib/x.h")
    claim = write_pml("never { do :: DONE -> break :: else od }", "claim.pml")
    program = load('#include "x.h"\n#include <x.h>\ninit { x++ }', include=[header.parent], claim=claim)
    assert str(program.globals[0].location) == "x.h:3"
    assert edges(program.claims["never"]) == [(0, "DONE", 1), (0, "else", 0)]


def test_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "a b.pml"
    path.write_bytes("\ufeff#define A \\\r\n 2\r\n/* é */ byte x\r\ninit {\r\n\tx = A\r\n\tx++ }".encode())
    assert edges(load_program(path).proctypes[0]) == [(0, "x = A", 1), (1, "x++", 2)]


def test_text_and_place_are_the_users_own(process):
    macros = "\n#define N 3\n#define BOTH x++; y = N\ninline set(v) { v = N }\nbyte a[2]"
    steps = transitions(process("x = N;\nBOTH;\n set(a[x])", macros))
    assert [(each.text, each.location.line) for each in steps] == [
        ("x = N", 6),
        ("x++", 7),
        ("y = 3", 7),
        ("a[x] = N", 4),
    ]


def test_a_new_line_separates_only_outside_brackets(process):
    steps = transitions(process("x = y\n-x\nx = (y\n- 1) +\n2\nx\n!y"))
    assert [each.text for each in steps] == ["x = y", "-x", "x = (y - 1) + 2", "x", "!y"]


def test_jumps_are_steps_only_as_guards_or_when_observed(process):
    assert edges(process("goto A; x++; A: do :: y++; goto A :: break od")) == [(0, "y++", 0), (0, "break", 1)]
    assert edges(process("A: x++; end: goto A")) == [(0, "x++", 1), (1, "goto A", 0)]


@pytest.mark.parametrize(
    ("body", "holds"),
    [
        ("atomic { x++; y++ }; atomic { x--; y-- }", "ANAN"),
        ("A: atomic { x++; goto A }", "N"),
        ("atomic { do :: x++ :: y++; break od }", "ANAN"),
        ("atomic { x++; d_step { y++; y-- }; atomic { x-- }; skip }", "ADAAN"),
        ("atomic { x++; goto B }; atomic { skip; B: y++ }", "AN"),
        ("A: atomic { x++ } unless { y; y-- }", "NNN"),
        ("goto B; atomic { skip; B: x++; y++ }", "AN"),
    ],
)
def test_holds(process, body, holds):
    assert "".join(each.hold.name[0] for each in transitions(process(body))) == holds


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if :: else :: x :: y fi", {"x": [], "y": [], "else": ["x", "y"]}),
        ("if :: if :: x :: else fi :: y fi", {"x": [], "else": ["x"], "y": []}),
        ("if :: skip :: d_step { if :: x :: y fi } fi", {"skip": [], "x": [], "y": ["x"]}),
        ("{ { skip } unless x } unless y", {"y": [], "x": ["y"], "skip": ["y", "x"]}),
    ],
)
def test_priorities(process, body, expected):
    first = process(body).nodes[0].transitions
    assert {each.text: [other.text for other in each.yields_to] for each in first} == expected


def test_a_label_on_a_guard_marks_the_next_node(process):
    start, after = process("do :: progress: x; y od").nodes
    assert not start.has_label("progress")
    assert after.has_label("progress")
    assert "progress" not in after.labels


def test_a_marked_exit_from_an_atomic_block_is_a_node_for_every_option(process):
    start, leaving, after, _ = process("atomic { if :: progress: x :: end: y fi }; x++").nodes
    assert [each.target for each in start.transitions] == [leaving, leaving]
    assert (leaving.has_label("progress"), after.has_label("progress"), after.has_label("end")) == (True, False, True)


def test_an_escape_is_tried_on_leaving_a_loop_that_ends_an_atomic_block(process):
    leaving = process("atomic { do :: break od } unless { y }").nodes[0].transitions[1].target
    assert [each.text for each in leaving.transitions] == ["y", "(end of the loop)"]


def test_each_call_of_an_inline_has_its_own_names(process):
    made = process("x = f(1); y = f(2)", "inline f(n) { byte t; A: if :: t < n -> t++; goto A :: else fi; return t }")
    assert [variable.name for variable in made.locals] == ["t", "t#2"]
    assert [target - source for source, text, target in edges(made) if text == "t++"] == [-1, -1]
    results = [each.statement.parts[0][0] for each in transitions(made) if each.text == "return t"]
    assert [result.variable.name for result in results] == ["x", "y"]


def test_structures_come_apart(load):
    program = load("""
        typedef In { bit v[2] = 1; unsigned u : 3 }
        typedef Out { In part; short n = -1 }
        Out o[2]; chan c = [1] of { Out }, d = [1] of { bit }
        proctype P(Out given; byte b) { c!given }
        init { run P(o[1], 2) }
    """)
    assert [(each.name, each.type.bits, each.dimensions) for each in program.globals[:3]] == [
        ("o[].part.v[]", 8, (2, 2)),
        ("o[].part.u", 3, (2,)),
        ("o[].n", 16, (2,)),
    ]
    c, d, values = program.setup
    assert [[field.bits for field in each.type.fields] for each in (c, d)] == [[1, 1, 3, 16], [8]]
    assert [value.value for _, value in values.parts] == [1, 1, -1, 1, 1, -1]
    assert len(transitions(program.proctypes[1])[0].statement.arguments) == 5


def test_a_short_list_repeats_its_last_value(load):
    assert initial_values(load("byte a[4] = { 1, 2 }; init { skip }")) == [1, 2, 2, 2]


def test_globals_are_set_type_by_type(load):
    program = load("int a = 3; byte b = a; init { skip }")
    assert [step.parts[0][0].variable.name for step in program.setup] == ["b", "a"]
    assert "reads `a` as 0" in program.notes[0]


def test_mtypes(load):
    program = load("mtype = { a, b }; mtype { c }; mtype:size = { small, large }; init { skip }")
    assert program.mtypes == {"": {1: "b", 2: "a", 3: "c"}, "size": {1: "large", 2: "small"}}


def test_message_forms(process):
    body = "c!!1(x); c??<eval(y), _>; c?-1(x); c?[1] && x"
    send, copy, receive, poll = (each.statement for each in transitions(process(body, "chan c = [1] of { int, int }")))
    assert (send.is_sorted, len(send.values)) == (True, 2)
    assert (copy.anywhere, copy.keeps, copy.patterns[1]) == (True, True, None)
    assert (receive.patterns[0].value.value, receive.patterns[1].variable.name) == (-1, "x")
    assert isinstance(poll.test.left, p.Poll)


def test_select_is_one_step_only_between_numbers(process):
    assert [target for _, _, target in edges(process("select (x : 1 .. 3)"))] == [1, 1, 1]
    assert len(process("select (x : 1 .. y)").nodes) == 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[] p -> q", ("||", ("!", ("[]", "p")), "q")),
        ("p U q && p", ("&&", ("U", "p", "q"), "p")),
        ("always (p implies q == 1)", ("[]", "(p implies q == 1)")),
        ("!<>[]p W X q", ("W", ("!", ("<>", ("[]", "p"))), ("X", "q"))),
        ("(p -> 1 : 2) > BOTH", "(p -> 1 : 2) > BOTH"),
    ],
)
def test_formulas(load, text, expected):
    program = load(f"#define BOTH (p && q)\nltl {{ {text} }}\nbit p, q; init {{ skip }}")
    assert shape(program.ltl["ltl_0"]) == shape(program.formula(text)) == expected
    assert program.ltl["ltl_0"].text == text
