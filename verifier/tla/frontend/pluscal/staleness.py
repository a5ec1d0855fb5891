"""Whether an algorithm was edited after its translation, which would leave the verdicts about something else.

Neither checksum tells by itself. That of the algorithm changes with its line breaks, misses some nested statements,
and for a `--fair algorithm` is a constant. So the two texts are compared, and where they differ the checksums say which
one was edited.
"""

from __future__ import annotations

import re
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from verifier.core.errors import InputError
from verifier.tla.frontend.pluscal.checksum import FAIR_CHECKSUM, translation_checksums, unseen_labels
from verifier.tla.frontend.pluscal.comparison import first_difference, has_fairness
from verifier.tla.frontend.pluscal.naming import add_labels, rename_clashes
from verifier.tla.frontend.pluscal.parsing import parse_algorithm
from verifier.tla.frontend.pluscal.syntax import UNFAIR, Algorithm, Malformed
from verifier.tla.frontend.pluscal.tokens import tokens_from

_ALGORITHM = re.compile(r"--(fair\s+)?algorithm\b")
_TRANSLATION = re.compile(r"^(?P<marker> *\\\*.*BEGIN +TRANSLATION.*)\n(?P<text>(?s:.*?))^.*END +TRANSLATION", re.M)
_OPTIONS = re.compile(r"\bPlusCal\s+options\s*\(([^)]*)\)")
_FAIRNESS_OPTIONS = ("wf", "sf", "wfNext", "nof")


class Edited(Enum):
    ALGORITHM = auto()
    TRANSLATION = auto()
    EITHER = auto()  # nothing says which


class Divergence(NamedTuple):
    edited: Edited
    difference: str
    line: int  # where the translation starts


@lru_cache
def divergence(module: str) -> Divergence | None:
    """None if the module's translation says what its algorithm does, or it has no translation."""
    found = _TRANSLATION.search(module)
    if not found:
        return None
    recorded, line = _recorded(found["marker"], "p(?:lus)?cal"), module.count("\n", 0, found.start()) + 1
    is_intact = _recorded(found["marker"], r"tla\+?") in translation_checksums(found["text"])
    listed = _OPTIONS.search(module)
    options = [word.lstrip("-") for word in re.findall(r"[^\s,]+", listed[1])] if listed else []
    stated = next((each for each in options if each in _FAIRNESS_OPTIONS), "wf" if "termination" in options else "")
    try:
        algorithm = _algorithm(module.expandtabs(), options)
        # An option on the translator's command line leaves no trace, so it is guessed where nothing can be refused.
        guesses = [stated, *(() if recorded else _FAIRNESS_OPTIONS)]
        if not (name := _difference(algorithm, found["text"], guesses)):
            return None
        is_edited = _is_edited(_under(algorithm, stated), recorded, name)
        difference = f"they differ in {name}"
    except (Malformed, InputError) as problem:
        is_edited = True if recorded and recorded != FAIR_CHECKSUM else None
        difference = f"the algorithm cannot be read: {getattr(problem, 'message', problem)}"
    if is_edited is False:
        return Divergence(Edited.EITHER if is_intact else Edited.TRANSLATION, difference, line)
    return Divergence(Edited.ALGORITHM if is_edited or is_intact else Edited.EITHER, difference, line)


def _is_edited(algorithm: Algorithm, recorded: str | None, where: str) -> bool | None:
    """What the algorithm's checksum says, if anything."""
    if not recorded or (algorithm.is_fair and recorded == FAIR_CHECKSUM):
        return None
    unseen = None if algorithm.is_fair else unseen_labels(algorithm, recorded)
    return True if unseen is None else None if where in unseen else False


def _recorded(marker: str, side: str) -> str | None:
    found = re.search(rf'ch(?:ec)?ksum\({side}\)\s*=\s*"([0-9a-f]*)"', marker, re.IGNORECASE)
    return found[1].lower() if found else None


def _algorithm(module: str, options: list[str]) -> Algorithm:
    """The first that can be read: a comment may mention the word."""
    problem = Malformed("there is none")
    for start in _ALGORITHM.finditer(module):
        try:
            algorithm = parse_algorithm(tokens_from(module, start.end()), is_fair=bool(start[1]))
        except Malformed as found:
            problem = found
            continue
        add_labels(algorithm, dict(pairwise(options)).get("labelRoot", "Lbl_"))
        rename_clashes(algorithm)
        return algorithm
    raise problem


def _under(algorithm: Algorithm, option: str) -> Algorithm:
    """With the fairness that an option gives to the processes that state none."""
    processes = [
        replace(each, fairness=option) if option in ("wf", "sf") and each.identity and each.fairness == UNFAIR else each
        for each in algorithm.processes
    ]
    return replace(algorithm, processes=processes)


def _difference(algorithm: Algorithm, translation: str, fairness_options: list[str]) -> str:
    if name := first_difference(algorithm, translation):
        return name
    for option in fairness_options:
        of_next = algorithm.is_fair or option == "wfNext" or (option in ("wf", "sf") and not algorithm.is_concurrent)
        if has_fairness(_under(algorithm, option), translation, of_next):
            return ""
    return "fairness; an option such as -wf belongs in the file, as `PlusCal options (wf)`"
