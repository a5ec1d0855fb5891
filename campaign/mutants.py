"""Small models from a corpus of other people's, each with one token changed.

A corpus is a folder of suites, each a folder with a `cases.json`. That lists cases with a `model`, and perhaps a
`config`, `defines`, `fair`, and a count of `states`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from campaign.language import Case, Sample, Suite
from campaign.reference import Reference
from campaign.trials import LOADING
from verifier import api
from verifier.core.errors import InputError, LocatedError, Unsupported

SMALL_STATES = 1000
SHRINKABLE_STATES = 30_000  # up to here a TLA+ model is tried with smaller constants
MOST_CHARACTERS = 20_000
LOADING_FLOOR = 0.3  # many mutants are no models, or have too many states
TLA = "tla"

# A token may become another of its group.
_GROUPS = {
    TLA: r"= #; < <= > >=; + -; /\ \/; \in \notin; \cup \cap; \A \E; TRUE FALSE; WF_ SF_; [] <>; Head Tail; => /\ ",
    "promela": "== !=; < <= > >=; + -; && ||; ++ --; true false; atomic d_step; else timeout; break skip; [] <>; ? ??",
}
_COMMENTS = {TLA: r"\(\*.*?\*\)|\\\*[^\n]*|\A.*?MODULE|====.*", "promela": r"/\*.*?\*/|//[^\n]*|#[^\n]*"}
_TOKEN = r"""[WS]F_|\\?\w+|/\\|\\/|\[\]|[-=<>|&:~+!?#]+"""
_KEYWORD = re.compile(
    r"\b(CONSTANTS?|SPECIFICATION|INIT|NEXT|INVARIANTS?|PROPERTY|PROPERTIES|(?:ACTION_)?CONSTRAINTS?|CHECK_DEADLOCK"
    r"|SYMMETRY|VIEW|ALIAS|POSTCONDITIONS?)\b"
)
_LEFT_OUT = ("SYMMETRY", "VIEW", "ALIAS", "POSTCONDITION", "POSTCONDITIONS")


def mutated(text: str, language: str, random: Random) -> str:
    """A name may become one that the text has just used, which is often of the same type."""
    pattern = rf'{_COMMENTS[language]}|"[^"\n]*"|(?P<token>{_TOKEN})'
    tokens = [found for found in re.finditer(pattern, text, re.DOTALL) if found["token"]]
    groups = [group.split() for group in _GROUPS[language].split(";")]
    changes = []
    for index, token in enumerate(tokens):
        word = token[0]
        others = [other for group in groups if word in group for other in group]
        if word.isdecimal():
            others = [str(int(word) + 1), str(abs(int(word) - 1))]
        elif not others and len(word) == 1 and word.isalpha():
            others = [near[0] for near in tokens[max(0, index - 12) : index] if len(near[0]) == 1 and near[0].isalpha()]
        if others := [other for other in others if other != word]:
            changes.append((token, others))
    if not changes:
        return text
    token, others = random.choice(changes)
    return text[: token.start()] + random.choice(others) + text[token.end() :]


def _configuration(text: str, shrink: bool) -> str:
    """With one entry a line. Shrunk, no number is above 2 and no set has more than two members."""
    text = re.sub(r"\(\*.*?\*\)|\\\*[^\n]*", " ", text, flags=re.DOTALL)
    if shrink:
        text = re.sub(r"(?<==)\s*(\d+)\b", lambda number: f" {min(int(number[1]), 2)}", text)
        text = re.sub(r"\{([^{},]+,[^{},]+),[^{}]+\}", r"{\1}", text)
    _, *parts = _KEYWORD.split(text)
    entries = zip(parts[::2], parts[1::2], strict=True)
    return "".join(f"{keyword} {' '.join(rest.split())}\n" for keyword, rest in entries if keyword not in _LEFT_OUT)


class Mutants:
    """A generator. An original is read when it is first drawn."""

    def __init__(self, corpus: Path, language: str) -> None:
        self._language = language
        cases = [
            (file.parent, case)
            for file in sorted(corpus.glob("*/cases.json"))
            for case in json.loads(file.read_text(encoding="utf-8"))
        ]
        self._cases = [(folder, case) for folder, case in cases if self._may_be_small(case)]
        self._originals: dict[int, Sample | None] = {}

    def _may_be_small(self, case: Mapping[str, Any]) -> bool:
        if case["model"].endswith(".tla") != (self._language == TLA) or "args" in case:
            return False
        if case.get("states") is None:
            return case.get("tier") == 1
        return case["states"] <= (SHRINKABLE_STATES if self._language == TLA else SMALL_STATES)

    def __call__(self, random: Random) -> Sample:
        for index in random.sample(range(len(self._cases)), len(self._cases)):
            if index not in self._originals:
                self._originals[index] = self._original(*self._cases[index])
            if original := self._originals[index]:
                files = list(original.files)
                sizes = [0 if name.endswith(".cfg") else len(text) for name, text in files]
                [place] = random.choices(range(len(files)), sizes)
                files[place] = files[place][0], mutated(files[place][1], self._language, random)
                return replace(original, files=tuple(files))
        raise InputError(f"the corpus has no small {self._language} model")

    def _original(self, folder: Path, case: Mapping[str, Any]) -> Sample | None:
        """None if it is long, is spread over several folders, or does not load."""
        path, config = folder / case["model"], folder / case["config"] if "config" in case else None
        try:
            sources = api.load(path, config=config, defines=case.get("defines")).sources
            files = {path.name: ""} | {each.path.name: each.text for each in sources if each.path.suffix != ".cfg"}
            if config:
                shrink = (case.get("states") or 0) > SMALL_STATES
                files[f"{path.stem}.cfg"] = _configuration(config.read_text(encoding="utf-8"), shrink)
            elif self._language == TLA:
                return None
            else:
                defines = [f"#define {name} {value}\n" for name, value in case.get("defines", {}).items()]
                files[path.name] = "".join([*defines, files[path.name]])
            sample = Sample(tuple(files.items()), fair=bool(case.get("fair")))
            with TemporaryDirectory() as scratch:
                api.load(sample.write(Path(scratch)))
        except LocatedError:
            return None
        return sample if sum(map(len, files.values())) <= MOST_CHARACTERS else None


def mutants_suite(suite: Suite, corpus: Path, language: str) -> Suite:
    """The same examination, of mutants."""

    def examine(case: Case) -> Iterator[str]:
        try:
            Reference(case.load().machine())
        except InputError as problem:
            raise Unsupported(problem.message) from None
        yield from suite.examine(case)

    floors = {who: floor / 2 for who, floor in suite.floors.items()} | {LOADING: LOADING_FLOOR}
    return Suite(Mutants(corpus, language), examine, suite.models // 10, floors, suite.needs)
