"""No part of a configuration is passed over in silence."""

import pytest

from verifier import api
from verifier.core.errors import InputError

TOGGLE = """
    EXTENDS Naturals, Sequences
    CONSTANT Top
    VARIABLE x
    Init == x = 0
    Next == x' = Top - x
    Low == x = 0
    Small == x < 9
    TYPE == x = 0
    Two == 2
"""
START = "CONSTANT Top = 1 INIT Init NEXT Next\n"
SECTIONS = [
    *(f"{keyword} Small" for keyword in ("SYMMETRY", "VIEW", "ALIAS", "_PERIODIC", "_RL_REWARD", "INVARIANT")),
    *(f"{keyword} Small" for keyword in ("PROPERTY", "CONSTRAINT", "ACTION_CONSTRAINT")),
    "CHECK_DEADLOCK FALSE",
    "CONSTANT Two = 2",
    "POSTCONDITION",
]


@pytest.mark.parametrize("constraints", [True, False])
@pytest.mark.parametrize("section", SECTIONS)
def test_a_misspelt_keyword_after_any_section(write_tla, section, constraints):
    with pytest.raises(InputError, match=r"Model\.cfg:3: .*did you mean `INVARIANT`"):
        api.load(write_tla(TOGGLE, f"{START}{section}\nINVARIENT Low"), constraints=constraints)


@pytest.mark.parametrize("keyword", ["SYMMETRY", "VIEW", "ALIAS"])
def test_a_name_that_is_not_used_must_exist(write_tla, keyword):
    with pytest.raises(InputError, match="unknown name `Smal`; did you mean `Small`"):
        api.load(write_tla(TOGGLE, f"{START}{keyword} Smal"))


def test_only_the_keywords_of_tlc_end_a_list(write_tla):
    assert api.load(write_tla(TOGGLE, f"{START}INVARIANT Small TYPE Low")).invariant_names == ("Small", "TYPE", "Low")


def test_what_tlc_would_check_at_the_end_is_refused(write_tla):
    with pytest.raises(InputError, match=r"Model\.cfg:2: _POSSIBLE is not supported, so `Low` would go unchecked"):
        api.load(write_tla(TOGGLE, f"{START}_POSSIBLE Low"))


@pytest.mark.parametrize(("settings", "top"), [("Top = 1 Top = 3", 3), ("Top <- Two Top = 3", 2)])
def test_of_two_values_the_one_that_tlc_takes(write_tla, settings, top):
    model = api.load(write_tla(TOGGLE, f"CONSTANT {settings} INIT Init NEXT Next"))
    assert api.check(model, [f"Top = {top}"], "explicit").exit_code == 0
    assert "is not used, since" in model.notes[0]


def test_a_backslash_in_a_string_stands_for_itself_as_in_tlc(write_tla):
    model = api.load(write_tla("EXTENDS Sequences\nCONSTANT S\nASSUME Len(S) = 4", r'CONSTANT S = "a\\b"'))
    assert api.check(model).exit_code == 0


@pytest.mark.parametrize("name", ["model.cfg", "MODEL.CFG", "Model.cfg.txt", "model.txt", "Model.tla.cfg"])
def test_a_configuration_is_found_as_people_save_it(write_tla, tmp_path, name):
    (tmp_path / name).write_text(f"\\* saved by hand\n{START}INVARIANT Low")
    report = api.check(api.load(write_tla(TOGGLE)), engine="explicit")
    assert (report.results[0].name, report.results[0].verdict) == ("Low", "violated")
    assert report.premises[0].text.lower() == name.lower()


def test_other_files_are_not_taken_for_the_configuration(write_tla, tmp_path):
    for name, text in {"Model.txt": "Notes on INVARIANT Low", "Model2.cfg": "INVARIANT Low"}.items():
        (tmp_path / name).write_text(text)
    assert api.load(write_tla(TOGGLE), defines={"Top": 1}).premises[0].text == "no configuration file"


def test_two_candidates_are_not_chosen_between(write_tla, tmp_path):
    for name in ("Model.cfg.txt", "Model.txt"):
        (tmp_path / name).write_text(START)
    with pytest.raises(InputError, match=r"could be Model\.cfg\.txt or Model\.txt"):
        api.load(write_tla(TOGGLE))


def test_an_empty_configuration_is_warned_of(write_tla):
    assert "Model.cfg is empty" in api.load(write_tla(TOGGLE, ""), defines={"Top": 1}).warnings[0]


def test_a_state_predicate_under_property_is_warned_of(write_tla):
    report = api.check(api.load(write_tla(TOGGLE, f"{START}PROPERTY Low INVARIANT Small")), engine="explicit")
    [warning] = report.warnings
    assert report.exit_code == 0 and "PROPERTY Low is a state predicate" in warning
