"""Random arguments for the library's operators, as TLA+ text. They are small, and often empty or at an edge."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

# TLC orders strings by their first mention, which is this one, and model values by the configuration.
STRINGS = ('"pear"', '"apple"', '"fig"')
MODEL_VALUES = ("Zed", "Abe", "Kim")
# The members of one call's collections come from one of these. Each is in TLC's order.
POOLS = (
    ("0", "1", "2"),
    ("1", "2", "3"),
    ("(-2)", "1", "7"),
    STRINGS,
    MODEL_VALUES,
    ("<<2>>", "<<1, 2>>", "<<2, 1>>"),
    ("{}", "{3}", "{1, 2}"),
    ("[pear |-> 1, apple |-> 2]", "[pear |-> 2, apple |-> 0]", "[pear |-> 2, apple |-> 1]"),
)
INTEGER_POOLS = POOLS[:3]
MISFITS = (
    "1",
    "TRUE",
    '"pear"',
    "Zed",
    "{}",
    "{1}",
    '{"fig"}',
    "<<>>",
    "<<1>>",
    '<<"fig">>',
    "[pear |-> 1]",
    "(5 :> 1)",
)


def _set(members: Sequence[str]) -> str:
    return "{" + ", ".join(members) + "}"


def _tuple(items: Sequence[str]) -> str:
    return "<<" + ", ".join(items) + ">>"


@dataclass(frozen=True)
class Arguments:
    """Each public method writes one kind of argument, and a call's template names it."""

    random: Random
    pool: Sequence[str]

    def _one(self, *choices: object) -> str:
        return str(self.random.choice(choices))

    def _several(self, write: Callable[[], str], most: int = 3) -> list[str]:
        return [write() for _ in range(self.random.randint(0, most))]

    def _function(self, write: Callable[[], str]) -> str:
        """Its keys are in order, since TLC folds over a bag in the order in which it was built."""
        pairs = [f"({key} :> {write()})" for key in self.pool if self.random.random() < 0.6]
        return f"({' @@ '.join(pairs)})" if pairs else "<<>>"

    def truth(self) -> str:
        return self._one("TRUE", "FALSE")

    def integer(self) -> str:
        return self._one("(-7)", "(-2)", "(-1)", 0, 0, 1, 1, 2, 3, 7)

    def index(self) -> str:
        return self._one("(-1)", 0, 1, 1, 2, 2, 3, 4)

    def bits(self) -> str:
        return self._one("(-6)", "(-1)", 0, 1, 5, 6, 12, 255, 2**31 - 1)

    def shift(self) -> str:
        return self._one(0, 1, 2, 3, 31, 32, 33, "(-1)")

    def item(self) -> str:
        return self._one(*self.pool)

    def set(self) -> str:
        if self.pool in INTEGER_POOLS and self.random.random() < 0.2:
            return f"({self._one(0, 1, 2)}..{self._one(0, 1, 2)})"
        return _set(self._several(self.item))

    def sets(self) -> str:
        return _set(self._several(self.set))

    def seq(self) -> str:
        items = self._several(self.item)
        if self.random.random() < 0.15:
            return f"[i \\in 1..{len(items)} |-> {_tuple(items)}[i]]"
        return _tuple(items)

    def seqs(self) -> str:
        return _tuple(self._several(self.seq))

    def seqset(self) -> str:
        return _set(self._several(self.seq))

    def text(self) -> str:
        return self._one('""', '"x"', '"y"', '"xy"', '"xx"', '"xyx"', '"xxx"')

    def texts(self) -> str:
        return _tuple(self._several(self.text))

    def textset(self) -> str:
        return _set(self._several(self.text))

    def function(self) -> str:
        return self._function(self.item)

    def record(self) -> str:
        fields = self.random.sample(["pear", "apple", "fig"], self.random.randint(1, 3))
        return "[" + ", ".join(f"{field} |-> {self.item()}" for field in fields) + "]"

    def field(self) -> str:
        return self._one(*STRINGS)

    def bag(self) -> str:
        return self._function(lambda: self._one(1, 1, 1, 1, 2, 2, 2, 3, 0))

    def bags(self) -> str:
        return _set(self._several(self.bag))

    def pairs(self) -> str:
        return _set(self._several(lambda: _tuple([self.item(), self.item()]), 4))

    def relation(self) -> str:
        diagonal = self._one("", r" \/ a = b")
        return rf"[a, b \in {_set(self.pool)} |-> <<a, b>> \in {self.pairs()}{diagonal}]"

    def graph(self) -> str:
        nodes = self.set() if self.random.random() < 0.3 else _set(self.pool)
        return f"[node |-> {nodes}, edge |-> {self.pairs()}]"

    def network(self) -> str:
        nodes = self.set() if self.random.random() < 0.3 else _set(self.pool)
        return f"[node |-> {nodes}, edge |-> {_set(self._several(lambda: _set([self.item(), self.item()])))}]"

    def chain(self) -> str:
        """A shuffled log in which each event knows of the one before, so that it has one causal order."""
        clock, events = dict.fromkeys(self.pool, 0), []
        for node in self._several(self.item, 5):
            clock[node] += 1
            known = " @@ ".join(f"({other} :> {time})" for other, time in clock.items() if time)
            events.append(f"[node |-> {node}, clock |-> {known}]")
        return _tuple(self.random.sample(events, len(events)))

    def count(self) -> str:
        return self._one(10, 12, 15, 20, 24, 30, 50, 100)

    def level(self) -> str:
        return self._one('"0.5"', '"0.05"', '".01"', '"0.0001"', '"0.7"', '"2.5E-2"', '"1e-1"')

    def corners(self) -> str:
        return self._one(1, 2, 3, 4, 5, 6, 12, "(-3)")

    def point(self) -> str:
        return f"[x |-> {self.integer()}, y |-> {self.count()}]"

    def style(self) -> str:
        return self._one("<<>>", f"[x |-> {self.text()}]", f"[stroke_line_width |-> {self.text()}]")

    def dyadic(self) -> str:
        return f"[num |-> {self._one('(-1)', 0, 1, 1, 2, 3, 6)}, den |-> {self._one(1, 2, 4, 8)}]"

    def anything(self) -> str:
        kinds = (self.truth, self.integer, self.item, self.set, self.sets, self.seq, self.function)
        return self.random.choice(kinds)()
