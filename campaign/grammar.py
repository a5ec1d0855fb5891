"""Random expressions from a grammar that is written as text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import count
from random import Random

LEAF_CHANCE = 0.35


class Grammar:
    """Each rule is `leaf; leaf | form; form`. In a form, `<kind>` is drawn from that rule, and `x` is a new name."""

    def __init__(self, rules: Mapping[str, str], random: Random) -> None:
        self._rules, self._random, self._names = rules, random, count()

    def drawn(self, kind: str, depth: int) -> str:
        leaves, others = (half.split(";") for half in self._rules[kind].split(" | ", 1))
        is_leaf = depth <= 0 or (kind != "bool" and self._random.random() < LEAF_CHANCE)
        form = re.sub(r"\bx\b", f"x{next(self._names)}", self._random.choice(leaves if is_leaf else others).strip())
        return "(" + re.sub(r"<([a-z]+)>", lambda found: self.drawn(found[1], depth - 1), form) + ")"
