"""The operators' values on generated arguments."""

from random import Random

import pytest

from campaign.language import Case
from campaign.tla import operator_calls, operators
from campaign.tla.operator_calls import INTERPRETED_TEMPLATES, TEMPLATES, calls

PARTS = 4


def case_of(part, folder):
    sample = calls(Random(part), TEMPLATES[part::PARTS])
    return Case(part, sample, sample.write(folder))


def test_every_operator_has_a_generator():
    assert operators.without_generator() == []


def test_an_operator_without_a_generator_is_named(monkeypatch):
    kept = [template for template in operator_calls.TEMPLATES if not template.startswith(("Zip(", "Head("))]
    monkeypatch.setattr(operators, "TEMPLATES", kept)
    assert sorted(operators.without_generator()) == ["Head", "Zip"]


@pytest.mark.parametrize("part", range(PARTS))
def test_the_compiler_agrees_with_the_interpreter(part, tmp_path):
    case = case_of(part, tmp_path)
    assert list(operators.against_compiler(case)) == []
    assert case.tally["compiler decided"] >= 0.9 * len(TEMPLATES) / PARTS


@pytest.mark.usefixtures("tlc")
@pytest.mark.parametrize("part", range(PARTS))
def test_tlc_agrees_with_the_interpreter(part, tmp_path):
    case = case_of(part, tmp_path)
    assert list(operators.against_tlc(case)) == []
    assert case.tally["tlc decided"] > len(TEMPLATES) / 2 and case.tally["undefined calls"] > 0


@pytest.mark.usefixtures("tlc")
def test_tlc_agrees_on_pictures_pages_and_statistics(tmp_path):
    sample = calls(Random(0), INTERPRETED_TEMPLATES)
    case = Case(0, sample, sample.write(tmp_path))
    assert list(operators.against_tlc(case)) == []
    assert case.tally["tlc decided"] > 2 * len(INTERPRETED_TEMPLATES)
