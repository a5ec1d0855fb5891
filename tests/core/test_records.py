"""The deferred dataclasses against the standard ones."""

import dataclasses
import inspect
from copy import copy
from dataclasses import FrozenInstanceError, field, replace
from itertools import product

import pytest

from verifier.core import records

ARGUMENTS = [(), (1,), (2,), (1, [2]), (1, [], 3), (1, [], 0, 4), (1, [], 0, 4, 5), (1, [], 0, 4, 5, 6)]


def classes(dataclass, **options):
    @dataclass(**options)
    class Base:
        first: int
        made: list = field(default_factory=list, hash=False)
        aside: int = field(default=0, compare=False, repr=False)

    @dataclass(**options)
    class Derived(Base):
        named: int = field(default=7, kw_only=True)
        last: int = 8
        log: list = field(default_factory=list, init=False, compare=False)

        def __post_init__(self):
            self.log.append(self.last)

    @dataclass(**options)
    class Own(Base):
        def __eq__(self, other):
            return True

        def __repr__(self):
            return "own"

    return Base, Derived, Own


def attempt(call, *arguments, **named):
    try:
        return call(*arguments, **named)
    except (TypeError, FrozenInstanceError) as problem:
        return type(problem)


def behaviour(kinds, eq):
    made = [attempt(kind, *each, **named) for kind, each, named in product(kinds, ARGUMENTS, [{}, {"named": 1}])]
    yield repr(made), [list(inspect.signature(kind).parameters) for kind in kinds]
    made = [each for each in made if each is not TypeError]
    yield [one == other for one, other in product(made, repeat=2)]
    yield [attempt(hash, each) for each in made if eq]
    yield [repr(replace(each, first=9)) for each in made], len({id(each.made) for each in made})
    yield [(attempt(setattr, each, "first", 5), attempt(delattr, each, "aside")) for each in map(copy, made)]


@pytest.mark.parametrize(("eq", "frozen", "slots"), list(product([True, False], repeat=3)))
def test_a_record_behaves_as_a_standard_dataclass(eq, frozen, slots):
    ours, standard = (
        list(behaviour(classes(module.dataclass, eq=eq, frozen=frozen, slots=slots), eq))
        for module in (records, dataclasses)
    )
    assert ours == standard
