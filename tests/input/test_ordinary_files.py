"""A file as people really save it gives the same result as the clean one, or a message that names the cause."""

import codecs

import pytest

from verifier import api
from verifier.core.errors import InputError

TLA = {
    "Count.tla": r"""---- MODULE Count ----
EXTENDS Limit \* cafe
CONSTANT Name
VARIABLE x
(* cafe *)
Init == x = 0
Next ==
        /\ x < Top
        /\ x' = x + 1
Named == Name = "cafe" /\ Name # "cafa"
Small == x < 2
====
""",
    "Count.cfg": 'CONSTANT\n        Name = "cafe" \\* cafe\nINIT Init (* cafe *)\nNEXT Next\nINVARIANT Named Small\n',
    "Limit.tla": "---- MODULE Limit ----\nEXTENDS Naturals\nTop == 3\n====\n",
}
PROMELA = {
    "count.pml": """#include "limit.h"
byte x /* cafe */
active proctype Count() { // cafe
        do
        :: x < TOP -> x++
           printf("cafe")
        od
}
ltl small { [] (x < 2) }
""",
    "limit.h": "#define TOP \\\n        3 // cafe\n",
}


def accented(text):
    return text.replace("cafe", "café").replace("cafa", "cafà")


SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "tabs": lambda text: text.replace(" " * 8, "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
    "UTF-8": lambda text: accented(text).encode(),
    "Latin-1": lambda text: accented(text).encode("latin-1"),
    "no final newline": lambda text: text.rstrip().encode(),
    "prose": lambda text: text.replace("---- MODULE", 'A 5" (* note \\* ====\n---- MODULE').encode(),
    "history": lambda text: text.replace("====\n", '====\n\\* Modified by René (* "\n').encode("latin-1"),
}


def save(files, folder, encode=str.encode, rename=str):
    folder.mkdir()
    for name, text in files.items():
        (folder / rename(name)).write_bytes(encode(text))
    return folder / rename(next(iter(files)))


def outcome(path):
    report = api.check(api.load(path), engine="explicit", limits=api.Limits(jobs=1))
    return [(result.name, result.verdict.value, result.depth) for result in report.results]


@pytest.fixture(scope="module", params=[TLA, PROMELA], ids=["tla", "promela"])
def files(request):
    return request.param


@pytest.fixture(scope="module")
def clean(files, tmp_path_factory):
    found = outcome(save(files, tmp_path_factory.mktemp("clean") / "model"))
    assert {verdict for _, verdict, _ in found} == {"holds", "violated"}
    return found


@pytest.mark.parametrize("way", SAVED)
def test_the_way_of_saving_makes_no_difference(files, clean, tmp_path, way):
    assert outcome(save(files, tmp_path / "model", SAVED[way])) == clean


def test_a_path_may_have_spaces_and_accents_and_no_extension(files, clean, tmp_path):
    assert outcome(save(files, tmp_path / "my modèles [v1.2]").with_suffix("")) == clean


@pytest.mark.parametrize("case", [str.upper, str.title])
def test_extensions_may_be_in_any_case(files, clean, tmp_path, case):
    def rename(name):
        stem, extension = name.split(".")
        return name if extension == "h" else f"{stem}.{case(extension)}"

    assert outcome(save(files, tmp_path / "model", rename=rename)) == clean


def test_files_may_differ_in_their_encodings(tmp_path):
    path = save(TLA, tmp_path / "model", SAVED["UTF-8"])
    path.with_suffix(".cfg").write_bytes(SAVED["Latin-1"](TLA["Count.cfg"]))
    assert outcome(path)[0][:2] == ("Named", "holds")


def test_utf_16_is_named_as_the_cause(files, tmp_path):
    with pytest.raises(InputError, match="save it as UTF-8"):
        api.load(save(files, tmp_path / "model", lambda text: codecs.encode(text, "utf-16")))
