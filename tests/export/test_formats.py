"""Other tools, given an export, reach the verdicts that the test models are known to have."""

import re
import shutil
import subprocess

import cvc5
import pytest
import z3

from tests.models.test_models import DEPTH, MODELS, each, expected, is_temporal, load
from verifier import api
from verifier.core.errors import InputError, Unsupported
from verifier.export import encoding
from verifier.export.relation import DEFINED, IN_RANGE

# Sampling guesses the range of n, and misses the one run that counts on.
COMBINATION = """
    EXTENDS Integers
    VARIABLES pins, n
    Init == pins = 0 /\\ n = 0
    Try(d) == pins' = (IF d = pins THEN pins + 1 ELSE 0) /\\ UNCHANGED n
    Next == IF pins < 5 THEN \\E d \\in 0..999 : Try(d) ELSE n' = (n + 1) % 40 /\\ UNCHANGED pins
    Small == n < 39
    Fits == n < 40
"""
PLAIN = "INIT Init NEXT Next"
# An export drops the whole of an action that has an undefined branch, so it reports only that for these.
VIOLATED_BESIDE_UNDEFINED = (
    "BesideUndefined.tla",
    "undefined_beside_defined.pml",
    "exclusive_before_undefined.pml",
    "trace_before_undefined.pml",
)


@pytest.fixture
def abc(tmp_path):
    """The properties of an AIGER export that ABC refutes. It must prove all the others."""
    if not shutil.which("berkeley-abc"):
        pytest.skip("needs berkeley-abc")

    def failing(model, properties=()):
        exported = api.export(model, "aiger", properties)
        (tmp_path / "model.aig").write_bytes(exported.data)
        script = "read model.aig; pdr -a"
        said = subprocess.run(["berkeley-abc", "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=60)
        assert re.search(rf"All = {len(exported.properties)}\..*Undecided = 0\.", said.stdout), said.stdout
        return {exported.properties[int(index)] for index in re.findall(r"Output +(\d+) was .*asserted", said.stdout)}

    return failing


def assert_agrees(path, failing):
    model, wanted = load(path), expected(path)
    safety = {name: verdict for name, verdict in wanted.items() if not is_temporal(model, name)}
    assert IN_RANGE not in failing
    if DEFINED in failing:
        assert "holds" not in wanted.values()
        violated = {name for name, verdict in safety.items() if verdict == "violated"}
        assert failing >= violated or path.name in VIOLATED_BESIDE_UNDEFINED
    else:
        assert failing == {name for name, verdict in safety.items() if verdict != "holds"}


def parsed_by_cvc5(text):
    solver = cvc5.Solver(manager := cvc5.TermManager())
    solver.setOption("strict-parsing", "true")
    parser = cvc5.InputParser(solver, symbols := cvc5.SymbolManager(manager))
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "export")
    said = ""
    while not (command := parser.nextCommand()).isNull():
        said += command.invoke(solver, symbols)
    return said.split()


def run_z3(text):
    context = z3.Context()
    return z3.Z3_eval_smtlib2_string(context.ref(), text).split()


def symbols_of(text, role):
    return list(dict.fromkeys(re.findall(rf"\((\w+)@{role} (Int|Bool)\)", text)))


def copies(symbols, tag):
    declarations = "".join(f"(declare-const {name}@{tag} {sort})" for name, sort in symbols)
    return declarations, " ".join(f"{name}@{tag}" for name, _ in symbols)


def failing_in_smt2(model, depth=DEPTH):
    exported = api.export(model, "smt2")
    text = exported.data.decode()
    assert parsed_by_cvc5(text) == []
    state, inputs = symbols_of(text, "now"), symbols_of(text, "input")
    holds = re.findall(r"define-fun (\w+@holds)", text)
    declared, now = copies(state, 0)
    text += f"{declared}(assert (init {now}))"
    for step in range(1, depth + 3):
        text += "".join(f"(push)(assert (not ({name} {now})))(check-sat)(pop)" for name in holds)
        (chosen, choice), (declared, then) = copies(inputs, f"i{step}"), copies(state, step)
        text += f"{chosen}{declared}(assert (trans {now} {choice} {then}))"
        now = then
    answers = run_z3(text)
    assert set(answers) <= {"sat", "unsat"}
    return {name for index, name in enumerate(exported.properties) if "sat" in answers[index :: len(holds)]}


def failing_in_vmt(model):
    """Reads the file by its annotations alone."""
    exported = api.export(model, "vmt")
    text = exported.data.decode()
    assert parsed_by_cvc5(text) == []
    assert set(re.findall(r"(?m)^\(([\w-]+)", text)) == {"set-logic", "declare-fun", "define-fun"}
    pattern = r"\(define-fun (\S+) \(\) \w+ \(! (.*?) :([\w-]+) (\S+)\)\)"
    marked = re.findall(pattern, text, re.DOTALL)
    primed = {body: value for _, body, key, value in marked if key == "next"}
    named = {(key, value): name for name, _, key, value in marked}
    sorts = dict(re.findall(r"declare-fun (\S+) \(\) (\w+)", text))

    def formula(key, value, step):
        (term,) = z3.parse_smt2_string(re.sub(pattern, plain, text, flags=re.DOTALL) + f"(assert {named[key, value]})")
        places = {name: f"{name}/{step}" for name in sorts} | {b: f"{a}/{step + 1}" for a, b in primed.items()}
        if key != "trans":
            assert set(map(str, z3.z3util.get_vars(term))) <= set(primed)
        make = {"Int": z3.Int, "Bool": z3.Bool}
        return z3.substitute(term, *((make[sort](name), make[sort](places[name])) for name, sort in sorts.items()))

    def plain(match):
        return match[0].replace("(! ", "").replace(f" :{match[3]} {match[4]})", "")

    solver, failing = z3.Solver(), set()
    solver.add(formula("init", "true", 0))
    for step in range(DEPTH + 2):
        for index, name in enumerate(["all", *exported.properties]):
            if solver.check(z3.Not(formula("invar-property", str(index), step))) == z3.sat:
                failing.add(name)
        solver.add(formula("trans", "true", step))
    assert ("all" in failing) == bool(failing - {"all"})
    return failing - {"all"}


@each(MODELS)
def test_abc_gives_our_verdicts(path, abc):
    assert_agrees(path, abc(load(path)))


@each(MODELS)
def test_an_unrolling_of_the_smt_lib_functions_gives_our_verdicts(path):
    assert_agrees(path, failing_in_smt2(load(path)))


@each([path for path in MODELS if path.stem in ("Deadlock", "UndefinedInit", "NamedParts", "bad_index", "atomic")])
def test_an_unrolling_of_vmt_gives_our_verdicts(path):
    assert_agrees(path, failing_in_vmt(load(path)))


@pytest.mark.parametrize(("name", "answer"), [("TypeOK /\\ Inv", "unsat"), ("TerminationDetection", "sat")])
def test_cvc5_decides_an_induction_on_the_exported_functions(name, answer):
    text = api.export(api.load("ewd840", n=3), "smt2", [name]).data.decode()
    state = symbols_of(text, "now")
    (a, now), (b, choice), (c, then) = copies(state, 0), copies(symbols_of(text, "input"), "i"), copies(state, 1)
    step = f"(and (wellformed {now}) (safe {now}) (trans {now} {choice} {then}) (not (safe {then})))"
    assert parsed_by_cvc5(f"{text}{a}{b}{c}(assert {step})(check-sat)") == [answer]


def test_spare_codes_of_inputs_and_initial_states_are_no_values(write_tla, abc):
    body = """
        EXTENDS Integers
        VARIABLES x, y
        Init == x \\in -1..3 /\\ y = x
        Next == \\E d \\in 0..2 : y' = d /\\ x' = x
        Within == x \\in -1..3 /\\ y \\in -1..3
        NotLast == x # 3
        Narrow == [][y' < 3]_y
        Rises == [][y' >= y]_y
        StartsEqual == x = y
    """
    model = api.load(write_tla(body, f"{PLAIN} INVARIANTS Within NotLast PROPERTIES Narrow Rises StartsEqual"))
    assert abc(model) == failing_in_smt2(model, 1) == failing_in_vmt(model) == {"NotLast", "Rises"}


def test_ranges_are_widened_until_no_run_leaves_them(write_tla, abc):
    model = api.load(write_tla(COMBINATION, PLAIN))
    assert abc(model, ["Small", "Fits"]) == {"Small"}
    assert api.export(model, "vmt", ["Small"]).caveats == []


def test_ranges_that_are_too_narrow_fail_and_the_file_says_so(write_tla, abc, monkeypatch):
    monkeypatch.setattr(encoding, "WIDENING_SECONDS", 0)
    model = api.load(write_tla(COMBINATION, PLAIN))
    assert abc(model, ["Small", "Fits"]) == {IN_RANGE}
    assert b"the ranges are guesses" in api.export(model, "aiger", ["Small"]).data


def test_the_header_names_restrictions_and_what_is_left_out():
    by_name = {path.stem: load(path) for path in MODELS if path.stem in ("Constraint", "Deadlock")}
    assert b"; restricted by: " in api.export(by_name["Constraint"], "smt2").data
    assert b"; left out: Finishes (it is a temporal" in api.export(by_name["Deadlock"], "vmt").data
    with pytest.raises(Unsupported, match="Finishes cannot be exported"):
        api.export(by_name["Deadlock"], "vmt", ["Finishes"])
    with pytest.raises(InputError, match="smt2, vmt, aiger"):
        api.export(by_name["Deadlock"], "btor")


def test_a_models_text_stays_out_of_the_syntax(write_tla, abc):
    body = """
        VARIABLES and, init
        Init == and = [k \\in {"a|b", "a b", "é);"} |-> FALSE] /\\ init = TRUE
        Next == \\E k \\in DOMAIN and : and' = [and EXCEPT ![k] = TRUE] /\\ init' = ~init
    """
    model, name = api.load(write_tla(body, PLAIN)), 'and["a|b"] =>\n  and["a b"]'
    assert abc(model, [name]) == {name}
    for format in ("smt2", "vmt"):
        assert parsed_by_cvc5(api.export(model, format, [name]).data.decode("ascii")) == []


def test_an_unbounded_integer_is_exported_as_one_but_not_as_bits(write_tla):
    body = """
        EXTENDS Integers
        VARIABLES x, n
        Init == x \\in Nat /\\ n = 0
        Next == x' = x + 2 /\\ n' = IF x = 123456789 THEN 5000 ELSE n
        Natural == x >= 0
        Small == n < 5000
    """
    model = api.load(write_tla(body, f"{PLAIN} INVARIANTS Natural Small"))
    assert failing_in_smt2(model, 1) == {"Small"}
    with pytest.raises(Unsupported, match="no bound"):
        api.export(model, "aiger")
