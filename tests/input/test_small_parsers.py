"""Mutants of a `@type` comment, a log and a table. Each is read, or gets a message that says where the fault is."""

import os
from collections import Counter
from random import Random

import pytest

from verifier import api
from verifier.core.errors import InputError

MUTANTS = int(os.environ.get("VERIFY_MUTANTS", "150"))
TYPES = ["Set(<<Int, Str>>) -> { a: Seq(Bool), b: $row }", "A(Int) | B(PROC) | C(UNIT)", "[k: Str -> Set($row)]"]
TYPE_PIECES = [*"(){}[]<>,:|;$*", "->", "=>", "<<", ">>", "Set(", "Int", "$row", "$loop", "a", "ROW", "//", "\n", " "]
DATA_PIECES = [*'{}[],:;"\\ \n\r\t\0', "\ufeff", "é", "1e400", "-", ".5", "null", "\\ud800", "9" * 5000, "[" * 300]
READERS = {
    'ndJsonDeserialize("data")': '{"a": [1, true], "event": "a message was sent to the leader"}\n{"a": {}}\n',
    'JsonDeserialize("data")': '{"a": [1, {"b": "c"}],\n "d": -2}',
    'CSVRead(<<"k", "v">>, ",", "data")': 'k,v\n1,"2"\n3,4,5\n',
}


def mutant(random, text, pieces):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text) + 1)
        text = text[:at] + random.choice(["", *pieces]) + text[at + random.randint(0, 3) :]
    return text


def outcome(path):
    try:
        api.load(path)
    except InputError as problem:
        assert problem.location, problem
        return "refused"
    return "read"


def test_mutants_of_a_type(write_tla):
    random, outcomes = Random(0), Counter()
    aliases = "(* @typeAlias: row = { n: Int }; @typeAlias: loop = Set($loop); *)"
    for _ in range(MUTANTS):
        declared = f"VARIABLE\n(* @type: {mutant(random, random.choice(TYPES), TYPE_PIECES)}; *)\nx"
        outcomes[
            outcome(write_tla(f"EXTENDS Apalache\n{aliases}\n{declared}\nInit == x = Gen(2)\nNext == x' = x"))
        ] += 1
    assert min(outcomes["read"], outcomes["refused"]) >= 5


@pytest.mark.parametrize("reader", READERS)
def test_mutants_of_data(write_tla, tmp_path, reader):
    random, outcomes = Random(0), Counter()
    path = write_tla(f"EXTENDS Json, CSV, TLC\nASSUME PrintT({reader})")
    for _ in range(MUTANTS // 2):
        (tmp_path / "data").write_bytes(mutant(random, READERS[reader], DATA_PIECES).encode())
        outcomes[outcome(path)] += 1
    assert min(outcomes["read"], outcomes["refused"]) >= 3


def test_a_number_with_a_vast_exponent_is_refused(write_tla, tmp_path):
    (tmp_path / "data").write_text("1e" + "9" * 30)
    with pytest.raises(InputError, match="has no value for 1e999"):
        api.load(write_tla('EXTENDS Json, TLC\nASSUME PrintT(JsonDeserialize("data"))'))
