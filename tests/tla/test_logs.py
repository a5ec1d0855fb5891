"""Trace validation: models that read a log, a table or the environment."""

import io
import json
from random import Random

import pytest

from verifier import api
from verifier.core.errors import InputError
from verifier.core.results import Verdict
from verifier.report.json_form import report_json
from verifier.report.page import Page
from verifier.report.traces import write_run
from verifier.tla.interpreter.host import inputs
from verifier.tla.interpreter.host.json_values import JsonReader, to_data, to_text
from verifier.tla.values import PLAIN

HEAD = "EXTENDS Integers, Sequences, TLC, Json, IOUtils, CSV\n"
LOG = 'Log == ndJsonDeserialize("run.ndjson")\n'
COUNTER = "Add(n) == n \\in 1..2 /\\ sum' = sum + n\n"
ACCEPTED = 'Accepted == TLCGet("stats").diameter = Len(Log) + 1\n'
# The ways in which people step through a log, each with its configuration.
IDIOMS = {
    "a line variable": (
        f"VARIABLES sum, l\n{COUNTER}Init == sum = 0 /\\ l = 1\n"
        "Next == l <= Len(Log) /\\ l' = l + 1 /\\ Add(Log[l].n) /\\ sum' = Log[l].sum\n",
        "POSTCONDITION Accepted CHECK_DEADLOCK FALSE",
    ),
    "a filtered log, passed to an operator": (
        f"VARIABLES sum, l\n{COUNTER}Init == sum = 0 /\\ l = 1\nKept == SelectSeq(Log, LAMBDA e : e.n # 0)\n"
        "Is(log, i) == i <= Len(log) /\\ Add(log[i].n) /\\ sum' = log[i].sum\nNext == Is(Kept, l) /\\ l' = l + 1\n",
        "POSTCONDITION Accepted CHECK_DEADLOCK FALSE",
    ),
    "a deadlock": (
        f"VARIABLES sum, l\n{COUNTER}Init == sum = 0 /\\ l = 1\n"
        "Next == IF l > Len(Log) THEN UNCHANGED <<sum, l>> ELSE l' = l + 1 /\\ Add(Log[l].n) /\\ sum' = Log[l].sum\n",
        "",
    ),
    "the level, in a view": (
        f'VARIABLE sum\n{COUNTER}Init == sum = 0\nNext == \\E n \\in 1..2 : Add(n)\nView == <<sum, TLCGet("level")>>\n'
        'Matches == LET i == TLCGet("level") IN i <= Len(Log) /\\ sum\' = Log[i].sum\n',
        "VIEW View ACTION_CONSTRAINT Matches POSTCONDITION Accepted CHECK_DEADLOCK FALSE",
    ),
    "the level, in a constraint": (
        f"VARIABLE sum\n{COUNTER}Init == sum = 0\nNext == \\E n \\in 1..2 : Add(n)\n"
        'Matches == LET i == TLCGet("level") - 1 IN i = 0 \\/ (i <= Len(Log) /\\ sum = Log[i].sum)\n',
        "CONSTRAINT Matches POSTCONDITION Accepted CHECK_DEADLOCK FALSE",
    ),
    "the queue": (
        f"VARIABLES sum, l\n{COUNTER}Init == sum = 0 /\\ l = 1\n"
        "Next == l <= Len(Log) /\\ l' = l + 1 /\\ Add(Log[l].n) /\\ sum' = Log[l].sum\n"
        'Matched == [](l <= Len(Log) => [](TLCGet("queue") = 1 \\/ l > Len(Log)))\n',
        "PROPERTY Matched CHECK_DEADLOCK FALSE",
    ),
}


def entries(count, corrupted=None):
    return [{"n": 1 + i % 2, "sum": i + (i + 1) // 2 + 9 * (i == corrupted)} for i in range(1, count + 1)]


@pytest.fixture
def validation(write_tla, tmp_path):
    def loaded(log, idiom="a line variable"):
        text = log if isinstance(log, bytes) else "".join(f"{json.dumps(each)}\n" for each in log).encode()
        (tmp_path / "run.ndjson").write_bytes(text)
        body, config = IDIOMS[idiom]
        return api.load(write_tla(HEAD + LOG + body + ACCEPTED, f"INIT Init NEXT Next {config}"))

    return loaded


@pytest.fixture
def is_true(write_tla):
    return lambda fact: api.check(api.load(write_tla(f"{HEAD}ASSUME {fact}"))).exit_code == 0


@pytest.mark.parametrize("idiom", IDIOMS)
def test_a_log_is_accepted_and_a_corrupted_entry_is_named(validation, idiom):
    assert api.check(validation(entries(9), idiom)).exit_code == 0
    [result] = api.check(validation(entries(9, corrupted=6), idiom)).results
    assert (result.verdict, len(result.trace.states)) == (Verdict.VIOLATED, 6)
    assert result.trace.remarks[-1].startswith("No step from the last state matches")
    assert "run.ndjson:6" in result.trace.remarks[-1] and result.trace.remarks[-1].endswith("[n |-> 1, sum |-> 18]")


@pytest.mark.parametrize("engine", ["explicit", "enumeration"])
def test_the_longest_match_is_shown_where_the_log_leaves_a_choice(write_tla, tmp_path, engine):
    (tmp_path / "run.ndjson").write_text("0\n1\n2\n3\n9\n")
    body = "VARIABLES top, l\nInit == top \\in 0..5 /\\ l = 1\n"
    body += "Next == l <= Len(Log) /\\ Log[l] <= top /\\ l' = l + 1 /\\ top' = top\n"
    model = api.load(write_tla(HEAD + LOG + body + ACCEPTED, "INIT Init NEXT Next POSTCONDITION Accepted"))
    [result] = api.check(model, ["Accepted"], engine).results
    assert (len(result.trace.states), result.trace.remarks[-1]) == (5, "No step from the last state matches Log[5]: 9")


def saved(model, path):
    path.write_text(json.dumps(report_json(api.check(model))))
    return path


@pytest.mark.parametrize("idiom", IDIOMS)
def test_the_matching_run_can_be_replayed(validation, tmp_path, idiom):
    model = validation(entries(9, corrupted=6), idiom)
    replayed = api.replay(model, saved(model, tmp_path / "report.json"))
    assert (replayed.outcome.value, len(replayed.trace.states)) == ("follows", 6)


def test_a_long_match_is_shown_by_its_end(validation, tmp_path):
    model = validation(entries(1500, corrupted=1400))
    with pytest.raises(InputError, match="only the end of a run, without the first 399 steps"):
        api.replay(model, saved(model, tmp_path / "report.json"))
    [result] = api.check(model).results
    page = Page(text := io.StringIO())
    write_run(page, result.trace)
    page.flush()
    assert "the first 399 steps were not kept" in text.getvalue()
    assert "980 steps are left out, from 400 to 1379" in text.getvalue() and len(text.getvalue().splitlines()) < 80


def test_the_report_names_the_log_by_its_content(validation):
    premises = [api.check(validation(entries(count))).premises[-1] for count in (2, 2, 3)]
    assert premises[0] == premises[1] != premises[2] and str(premises[0]).startswith("Input: run.ndjson, SHA-256 ")


def test_a_log_as_windows_saves_it_with_blank_lines(validation):
    lines = [json.dumps(each) for each in entries(3, corrupted=3)]
    [result] = api.check(validation(("\ufeff" + "\r\n \r\n".join(lines)).encode())).results
    assert "Log[3] (run.ndjson:5)" in result.trace.remarks[-1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"n": 1, "sum"', "not JSON: expecting ':'"),
        ('{"n": null}', "no value for null"),
        ('{"n": NaN}', "no value for NaN"),
        ('{"n": 1e999999999}', "no value for 1e999999999"),
        ("[" * 201 + "]" * 201, "nested deeper than the limit of 200"),
        ("[" * 100_000, "nested deeper than the limit of 200"),
        ("9" * 5000, "cannot be read"),
    ],
    ids=lambda text: text[:20],
)
def test_a_line_that_cannot_be_read_is_named(validation, line, message):
    with pytest.raises(InputError, match=rf"run\.ndjson:2: .*{message}"):
        validation(f'{{"n": 2, "sum": 2}}\n{line}\n'.encode())


def test_an_empty_log_and_a_fraction_get_a_warning(validation):
    assert "run.ndjson has no entries" in api.check(validation([])).warnings
    report = api.check(validation([{"n": 2.9, "sum": 2}]))
    assert report.exit_code == 0 and "2.9 is read as a whole number" in report.warnings[0]


def test_a_log_past_the_limit_is_refused(validation, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_DATA_BYTES", 50)
    with pytest.raises(InputError, match="larger than the limit"):
        validation(entries(9))


def test_a_file_is_sought_in_the_working_directory_and_beside_the_module(is_true, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    fact = 'JsonDeserialize("a.json") = [a |-> <<2, TRUE, "x">>, b |-> <<>>]'
    with pytest.raises(InputError, match=r'Model\.tla:3: there is no file "a\.json"'):
        is_true(fact)
    (tmp_path / "here/a.json").write_text('{"a": [2.0, true, "x"], "b": {}}')
    assert is_true(fact)
    (tmp_path / "a.json").write_text("1")
    with pytest.raises(InputError, match="the two differ"):
        is_true(fact)


def test_a_table_and_a_text(is_true, tmp_path):
    (tmp_path / "t.csv").write_text('a;b;c\n1;"2";\n')
    assert is_true('CSVRead(<<"k", "v">>, ";", "t.csv") = <<[k |-> "a", v |-> "b"], [k |-> "1", v |-> "\\"2\\""]>>')
    assert is_true('CSVRecords("t.csv") = 2 /\\ CSVRecords("none.csv") = 0')
    assert is_true('SubSeq(Deserialize("t.csv", [format |-> "TXT", charset |-> "UTF-8"]).stdout, 1, 3) = "a;b"')
    with pytest.raises(InputError, match=r"t\.csv:1: this line has 1 of the 2 columns"):
        is_true('CSVRead(<<"k", "v">>, ",", "t.csv") = <<>>')


@pytest.mark.parametrize("engine", ["explicit", "enumeration", "symbolic"])
@pytest.mark.parametrize(
    "size",
    [
        'IF "SIZE_1" \\in DOMAIN IOEnv THEN atoi(IOEnv.SIZE_1) ELSE 2',
        'atoi((IOEnv @@ [SIZE_1 |-> "2"]).SIZE_1)',
        'LET Get(n) == IF n \\in DOMAIN IOEnv THEN IOEnv[n] ELSE "2" IN atoi(Get("S" \\o "IZE_" \\o ToString(1)))',
    ],
)
def test_the_environment_gives_a_constant(write_tla, monkeypatch, size, engine):
    body = f"{HEAD}N == {size}\nVARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % N\nInv == x < 2"
    path = write_tla(body, "INIT Init NEXT Next INVARIANT Inv")
    assert api.check(api.load(path), engine=engine).exit_code == 0
    monkeypatch.setenv("SIZE_1", "3")
    report = api.check(api.load(path), engine=engine)
    assert (report.exit_code, str(report.premises[-1])) == (1, 'Input: $SIZE_1 = "3"')


def test_a_variable_that_the_model_does_not_name_stays_out_of_the_report(write_tla, monkeypatch):
    monkeypatch.setenv("AAA_SECRET", "hunter2")
    body = f"{HEAD}VARIABLE x\nInit == x = IOEnv\nNext == x' = x.missing"
    assert "hunter2" not in json.dumps(report_json(api.check(api.load(write_tla(body)))))


def test_mangled_json_is_read_exactly_or_refused():
    random, read = Random(0), 0
    pieces = [*'{}[],:"\\ ', '"a"', '"b":', "1", "-", "0.5", "e9", "true", "null", "\\u00e9", "\\ud800", "\n", "é"]
    for _ in range(3000):
        text = list('{"a":[1,{"b":"c"},true],"d":-20}')
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(text))
            text[at : at + random.randint(0, 2)] = [random.choice(pieces)]
        try:
            value = JsonReader(len).value("".join(text))
        except ValueError:
            continue
        read += 1
        assert JsonReader(len).value(to_text(to_data(value, PLAIN)).encode().decode()) == value
    assert read > 100
