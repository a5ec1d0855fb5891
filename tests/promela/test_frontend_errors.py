"""Bad input gets a message with its place and cause."""

import re
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from verifier.core.errors import InputError, Unsupported
from verifier.promela.frontend import load_program

MACRO_BOMB = "#define D(x) x + x\nint v = " + "D(" * 40 + "1" + ")" * 40
INLINE_BOMB = "inline f0(a) { a }" + "".join(f"inline f{n + 1}(a) {{ f{n}(a + a) }}" for n in range(40))


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("byte count;\ninit { cuont++ }", 2, "`cuont` is not declared; did you mean `count`?"),
        ("#define BAD y++\ninit {\nBAD }", 3, "`y` is not declared"),
        ("init { { byte t };\nt++ }", 2, "only inside the block"),
        ("init { skip skip }", 1, "expected `;`"),
        ("init { if :: skip\nod }", 2, "`fi` to close the `if` of line 1"),
        ("init { again: skip; goto agian }", 1, "did you mean `again`?"),
        ("init { A: goto A }", 1, "loop with no statement"),
        ("unsigned u : 32", 1, "1 to 31 bits"),
        ("init { break }", 1, "not inside a loop"),
        ("init { goto A; d_step { skip; A: skip } }", 1, "jumps into a `d_step`"),
        ("chan c = [1] of { byte, byte }\ninit { c!1,2,3 }", 2, "has 2 field(s), not 3"),
        ("init priority 256 { skip }", 1, "from 1 to 255"),
        ("proctype P(bit b) { skip }\ninit { run P() priority 2 }", 2, "takes 1 value(s), not 0"),
        ("init priority 2 { skip }\nltl { [] (_priority > 0) }", 2, "write `get_priority(pid)`"),
        ("init { skip }\ntrace { skip }", 2, "a plain send or receive"),
        ("chan c = [1] of { bit }; init { skip }\ntrace { atomic { c!1; c!0 } }", 2, "a plain send or receive"),
        ("chan c = [1] of { bit }; bit b; init { skip }\ntrace { c?b }", 2, "a constant or `_`"),
        ("chan c = [1] of { bit }; init { skip }\ntrace { c?1,1 }", 2, "has 1 field(s), not 2"),
        ("chan c[2] = [1] of { bit }; init { skip }\ntrace { c[2]?1 }", 2, "outside `c[]`"),
        ("chan c = [1] of { bit }; init { skip } trace { if :: c!1\n:: c!_ fi }", 2, "must be deterministic"),
        ("chan c = [1] of { bit }; init { skip } trace { c!1 }\nnotrace { c!1 }", 2, "already a trace assertion"),
        ("init { skip } never a { skip }\nnever a { skip }", 2, "already a claim `a`"),
        ("byte x; init { x[1] = 1 }", 1, "`x` is not an array"),
        ("typedef T { byte a }\nT t = { 1 }", 2, "takes its values from its typedef"),
        ('#define F(a) a\nbyte x = F(1\n#include "model.pml"\n)', 2, "are never closed"),
        ("inline f() {\ny++ }\ninline g() { f() }\ninit { g() }", 2, "called from model.pml:3, from model.pml:4)"),
        ("init { run P(1) }\nproctype P() { skip }", 1, "takes 0 value(s), not 1"),
        ("byte a[2]; init { a = 1 }", 1, "needs an index"),
        ("typedef T { byte size }; T t; init { t.sise++ }", 1, "did you mean `size`?"),
        ("inline f() { f() }\ninit { f() }", 1, "calls itself"),
        ("byte x; init { skip }\nltl { [] x == 1 }", 2, "write `[] (x == 1)`"),
        ("active proctype P() { cs: skip }\nltl { [] P@sc }", 2, "no label `sc`"),
        ("#if 1\n#error too few\n#endif", 2, "#error too few"),
        ('#include "gone.h"', 1, "cannot find the included file gone.h"),
        ("#ifdef A", 1, "no `#endif`"),
        ("byte x;\n/* open", 2, "never closed"),
        ("proctype P() { skip }", 1, "no process ever runs"),
    ],
)
def test_errors(write_pml, text, line, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        load_program(write_pml(text))
    assert caught.value.location.line == line


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("init { c_code { exit(1); } }", "`c_code`: embedded C"),
        ("chan c = [1] of { bit }; init { skip } trace { accept: c!1 }", "accept or progress label"),
        ("chan c = [0] of { bit }; init priority 2 { skip }", "cannot be combined with a rendezvous"),
        ("chan c; init { skip } trace { c!1 }", "keep what they are declared with"),
        pytest.param("chan c = [1] of { bit }; init { skip } trace {" + "c!1;" * 501 + "}", "limit", id="events"),
        ("init { d_step { skip; pc_value(0) } }", "`pc_value` inside a `d_step`"),
        ("init { if :: skip; skip; pc_value(0) fi }", "a `skip` that SPIN removes"),
        ("init { A: atomic { skip } unless { pc_value(0) } }", "a labelled `atomic`"),
        ("proctype P() { skip } init { (run P()) > 0 }", "`run` inside an expression"),
        ("byte x; init { skip } never { x++ }", "changes the state"),
        ("init { skip; byte a[2] = 7 }", "versions of SPIN disagree"),
        ('#include "model.pml"', "include itself"),
        ("bit a, b; init { { if :: skip unless a fi } unless b }", "order of escapes"),
        ("bit a, b; init { { skip; skip unless a } unless b }", "order of escapes"),
        ("byte a[1000000000]", "limit"),
        pytest.param(MACRO_BOMB, "limit", id="macro bomb"),
        pytest.param(INLINE_BOMB + "init { f40(1) }", "limit", id="inline bomb"),
        pytest.param("int v = " + "(" * 5000, "nested", id="parentheses"),
        pytest.param("init " + "{" * 5000, "nested", id="blocks"),
        pytest.param("int v = 1" + "+1" * 6000, "limit", id="operators"),
    ],
)
def test_refusals(write_pml, text, message):
    with pytest.raises(Unsupported, match=re.escape(message)):
        load_program(write_pml(text))


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("while (n < 3) { n++ }", "no `while`; write `do :: condition ->"),
        ("do { n++ } while (n < 3)", "each option starts with `::`, as in `do ::"),
        ("for (;;) { n++ }", "write `for (i : 0 .. 9)"),
        ("for (n = 0; n < 3; n++) { skip }", "write `for (i : 0 .. 9)"),
        ("for (int i = 0; i < 3; i++) { skip }", "write `for (i : 0 .. 9)"),
        ("if (n > 0) { n-- }", "each option starts with `::`, as in `if ::"),
        ("if n > 0 -> n-- fi", "each option starts with `::`"),
        ("if :: n > 0 -> n-- :: else if (n < 0) n++ fi", "no `else if`"),
        ("if :: n > 0 -> n-- else -> n++ fi", "write `:: else`"),
        ("if :: n > 0 then n-- fi", "no `then`"),
        ("n++; return", "`goto` a label at its end"),
        ("do :: continue od", "no `continue`"),
        ("n += 2", "no `+=`; write `x = x + 1`"),
        ("++n", "write `x++`"),
        ("n := 2", "an assignment is written `x = 1`"),
        ("n = True", "write `true`"),
        ("n > 0 and n < 3", "write `&&`"),
        ("skip } int main() { skip", "no functions"),
        ("skip } void f() { skip", "no functions"),
        ("x = 1", "`x` is not declared; declare it first, as in `byte x`"),
        ("i++", "`i` is not declared; declare it first"),
        ("lock()", "declare it first, as in `inline lock() { ... }`"),
    ],
)
def test_first_mistakes(write_pml, body, hint):
    with pytest.raises(InputError, match=re.escape(hint)):
        load_program(write_pml(f"byte n; init {{ {body} }}"))


def test_a_word_of_c_may_be_declared(write_pml):
    program = load_program(write_pml("byte case; inline while(c) { c } init { while(case == 0) }"))
    assert [each.text for each in program.proctypes[0].nodes[0].transitions] == ["case == 0"]


def test_a_define_that_the_model_never_mentions(write_pml):
    with pytest.raises(InputError, match="did you mean `NODES`"):
        load_program(write_pml("#define NODES 2\ninit { skip }"), defines={"NODE": "3"})


WORDS = re.findall(
    r"\w+|\n|::|\.\.|->|<>|\+\+|\S",
    """
    #define N(a) a + 1
    #if N(1) > 1
    mtype = { m }; typedef T { byte f[2] = 1 }; T t; byte x; chan c = [1] of { T }
    #endif
    inline f(v) { v++; return v }
    active [2] proctype P(byte b) priority 2 provided (x < 9) {
      A: do :: atomic { c!t; x = f(b) } unless { c?[t] -> goto A } :: else -> break od
      for (t in c) { d_step { select (x : 1 .. 2) } }; printf("%d", N(x)); x = run P(m) priority 3
      set_priority(0, get_priority(1) + _priority)
    }
    notrace { do :: c!1,_ :: c?_ -> break od; end: c!2 }
    never { P[0]@A } ltl { [] (x -> <> P[1]:b) }
    """,
)
positions = st.integers(0, len(WORDS) - 1)


def test_the_model_to_mutate_is_valid(write_pml):
    assert len(load_program(write_pml(" ".join(WORDS).replace("N (", "N("))).initial_processes) == 2


@settings(
    derandomize=True, max_examples=200, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.dictionaries(positions, st.sampled_from(["", *WORDS]), min_size=1, max_size=2))
def test_a_mutated_model_loads_or_gets_a_message(write_pml, changes):
    text = " ".join(changes.get(index, word) for index, word in enumerate(WORDS)).replace("N (", "N(")
    with suppress(InputError):
        assert load_program(write_pml(text)).initial_processes
