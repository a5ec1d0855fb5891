"""A model's names as symbols that other tools read."""

from __future__ import annotations

import re
from collections.abc import Iterable

LONGEST_NAME = 80


def plain_names(names: Iterable[str]) -> list[str]:
    """A distinct symbol for each name, of ASCII letters, digits and `_`, that does not start with a digit."""
    taken: dict[str, None] = {}
    for place, name in enumerate(names):
        word = "_".join(re.findall(r"\w+", name, re.ASCII))[:LONGEST_NAME]
        word = word if word and not word[0].isdigit() else f"_{word}"
        while word in taken:
            word = f"{word}_{place}"
        taken[word] = None
    return list(taken)
