"""Generated formulas whose choice is eliminated, against trying its values."""

from math import inf
from random import Random

from verifier.core import quantify
from verifier.core.errors import Unsupported
from verifier.core.terms import Terms
from verifier.core.walk import Evaluation

RANGES = [(0, inf), (-inf, inf), (-inf, 2), (1, 10**6), (-1, 2)]
TRIED = range(-20, 21)  # no comparison changes beyond these


def mistakes(seed):
    """What the result wrongly says, at each value of the other variable where it is wrong."""
    random, terms = Random(seed), Terms()
    choice, other = terms.int_var("choice", *random.choice(RANGES)), terms.int_var("other")
    slopes = random.choice([[1, -1], [1, -1], [1, -1, 2]])

    def formula(depth):
        if depth:
            return random.choice([terms.and_, terms.and_, terms.or_])(formula(depth - 1), formula(depth - 1))
        scaled = terms.mul(choice, terms.integer(random.choice(slopes)))
        left = random.choice([choice, *[terms.add(scaled, terms.integer(random.randrange(-3, 4)))] * 3])
        return random.choice([terms.eq, terms.ne, terms.le, terms.lt])(*random.sample([left, other], 2))

    body = formula(random.randint(1, 3))
    try:
        eliminated = quantify.exists(terms, [choice], body, most_steps=5000)
    except Unsupported:
        assert 2 in slopes and choice.hi - choice.lo > quantify.MOST_TRIED
        return []
    values = [n for n in TRIED if choice.lo <= n <= choice.hi]
    said = {value: bool(Evaluation({other: value})(eliminated)) for value in range(-5, 6)}
    return [said[x] for x in said if said[x] != any(Evaluation({choice: n, other: x})(body) for n in values)]


def test_a_choice_is_eliminated_exactly():
    assert [seed for seed in range(150) if mistakes(seed)] == []


def test_a_value_outside_the_range_of_the_choice_is_caught(monkeypatch):
    """The fault makes an action seem enabled, which would hide a deadlock."""
    monkeypatch.setattr(Terms, "within", lambda self, *_: self.true)
    assert any(True in mistakes(seed) for seed in range(150))


def test_a_lost_turning_point_is_caught(monkeypatch):
    turns = quantify._Elimination._turning_points
    monkeypatch.setattr(quantify._Elimination, "_turning_points", lambda *given: (turns(*given) or [])[:1])
    assert any(False in mistakes(seed) for seed in range(150))
