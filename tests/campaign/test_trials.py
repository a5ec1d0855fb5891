"""The harness, with suites that stand in for the engines."""

import os
import signal
from collections import Counter
from itertools import islice

import pytest

from campaign import trials as harness
from campaign.language import Sample, Suite
from campaign.trials import below_floors, sample_number, samples, trials
from tests.clock import spin_past_the_cpu_limit
from verifier.core.errors import Unsupported


def digit(random):
    return Sample((("digit.txt", str(random.randrange(10))),))


def test_a_model_depends_on_its_seed_and_number_alone():
    drawn = list(islice(samples(digit, seed=3, first=5), 6))
    assert drawn[0][0] == 5
    assert all(sample == sample_number(digit, 3, number) for number, sample in drawn)
    assert drawn != list(islice(samples(digit, seed=4, first=5), 6))


def test_repeats_are_not_counted_and_a_spent_generator_ends():
    assert sorted(sample.files[0][1] for _, sample in samples(digit, 0)) == list("0123456789")


def misbehave(case):
    match case.path.read_text():
        case "1":
            os.kill(os.getpid(), signal.SIGKILL)
        case "2":
            spin_past_the_cpu_limit()
        case "3":
            raise KeyError("lost")
        case "4":
            raise Unsupported("too large")
        case "5":
            yield "they differ"


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_crash_or_a_hang_costs_only_its_model(monkeypatch, jobs):
    monkeypatch.setattr(harness, "MODELS_PER_WORKER", 2)
    ended = list(trials(Suite(digit, misbehave, 10), samples(digit, 0), jobs))
    assert {each.sample.files[0][1]: each.problems[0].splitlines()[-1] for each in ended if each.problems} == {
        "1": "it ends the process with SIGKILL",
        "2": "it hangs",
        "3": "KeyError: 'lost'",
        "5": "they differ",
    }
    tally = sum((each.tally for each in ended), Counter())
    assert tally == {"models": 10, "disagreeing": 4, "loading decided": 6, "loading unknown": 1}


def test_an_engine_that_decides_too_little_is_below_its_floor():
    suite = Suite(digit, misbehave, 10, floors={"shy": 0.5, "silent": 0.5, "able": 0.5})
    counts = {"models": 200, "loading decided": 200, "shy decided": 99, "shy unknown": 101, "able decided": 200}
    assert list(below_floors(suite, Counter(counts))) == [
        "shy decided 99 of 200, and must decide 50%",
        "silent gave no answer",
    ]
