"""How a module's translation stands to its algorithm.

Neither checksum tells by itself. That of the algorithm changes with its line breaks, misses some nested statements,
and for a `--fair algorithm` is a constant. So the two texts are compared, and where they differ the checksums say which
one was edited.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from verifier.core.errors import InputError, Unsupported
from verifier.core.source import Mark
from verifier.tla.frontend.pluscal.actions import FAILED_ASSERTION
from verifier.tla.frontend.pluscal.checksum import FAIR_CHECKSUM, translation_checksums, unseen_labels
from verifier.tla.frontend.pluscal.comparison import Meaning, parsed
from verifier.tla.frontend.pluscal.finding import Site
from verifier.tla.frontend.pluscal.labels import add_labels
from verifier.tla.frontend.pluscal.naming import check_names, rename_clashes
from verifier.tla.frontend.pluscal.options import FAIRNESS_OPTIONS, read_options
from verifier.tla.frontend.pluscal.parsing import parse_algorithm
from verifier.tla.frontend.pluscal.syntax import Algorithm
from verifier.tla.frontend.pluscal.tokens import MAX_TOKENS, TOO_MANY_TOKENS, Malformed, PastLimit, tokens_of
from verifier.tla.frontend.pluscal.translation import SIGNATURE, Translation, translate

_PCAL = "p(?:lus)?cal"
_FAIRNESS = "fairness; an option such as -wf belongs in the file, as `PlusCal options (wf)`"


class Standing(Enum):
    MISSING = auto()
    CURRENT = auto()  # the translation says what the algorithm does
    RENUMBERED = auto()  # it does, but its assertions name lines that have moved
    WITH_OPTION = auto()  # it does, given an option for fairness that the file does not state
    STALE = auto()  # the algorithm was edited, and the translation was not
    EDITED = auto()  # the translation was edited by hand
    UNCLEAR = auto()  # they differ, and nothing says why


class Review:
    def __init__(self, site: Site) -> None:
        self.site, self._written = site, site.translation
        self.difference = ""  # where the two differ, or the option that explains it
        hashed = re.search(r"\bTLA-([0-9a-f]{32})\b", site.source.line(site.lines.stop))
        recorded = self._recorded(r"tla\+?") or (hashed and hashed[1])
        self.is_intact = recorded in translation_checksums(self._written)
        self.is_touched = recorded is not None and not self.is_intact
        self.standing = self._standing()

    @cached_property
    def algorithm(self) -> Algorithm:
        """With its labels and its final names."""
        source, span = self.site.source, self.site.span
        with self._located():
            tokens = list(islice(tokens_of(source, span.start, span.stop), MAX_TOKENS + 1))
            if len(tokens) > MAX_TOKENS:
                raise PastLimit(TOO_MANY_TOKENS, None)
            options, problems = read_options(source)
            algorithm = parse_algorithm(tokens, options)
            algorithm.objections += problems
            add_labels(algorithm)
            check_names(algorithm)
            rename_clashes(algorithm)
            return algorithm

    def translation(self) -> Translation:
        """A new one. Raises InputError if the translator would refuse the algorithm, unless it has already taken it."""
        is_taken = self.standing in (Standing.CURRENT, Standing.RENUMBERED)
        with self._located():
            for objection in () if is_taken else self.algorithm.objections:
                raise objection
        parsed(self.site.source, *self._translation)
        return self._translation

    def marks(self) -> Sequence[Mark]:
        """Those of a translation in the file that says what the algorithm does."""
        return self._translation.marks if self._is_verbatim() else self._theirs.marks_from(self._ours)

    @cached_property
    def _translation(self) -> Translation:
        with self._located():
            return translate(self.algorithm)

    @cached_property
    def _ours(self) -> Meaning:
        return Meaning(self.site.source, *self._translation)

    @cached_property
    def _theirs(self) -> Meaning:
        return Meaning(self.site.source, self._written)

    @contextmanager
    def _located(self) -> Iterator[None]:
        try:
            yield
        except Malformed as problem:
            at = problem.at.within(self.site.source) if problem.at else self.site.location
            raise (Unsupported if isinstance(problem, PastLimit) else InputError)(problem.message, at) from None

    def _recorded(self, side: str) -> str | None:
        found = re.search(rf'ch(?:ec)?ksum\({side}\)\s*=\s*"([0-9a-f]*)"', self.site.marker, re.IGNORECASE)
        return found[1].lower() if found else None

    def _standing(self) -> Standing:
        if self._is_verbatim():
            return Standing.CURRENT
        unexplained = Standing.EDITED if self.is_touched else Standing.UNCLEAR
        try:
            if not self._written.strip() or not self._theirs.parts:
                return Standing.MISSING
        except InputError:
            self.difference = "the translation is not TLA+"
            return Standing.STALE if self.is_intact else unexplained
        try:
            name = self._ours.first_difference(self._theirs)
        except InputError as problem:
            self.difference = f"the algorithm cannot be read: {problem}"
            return Standing.STALE if self.is_intact and not isinstance(problem, Unsupported) else unexplained
        if not name:
            is_moved = _asserted_lines(self._written) != _asserted_lines(self._translation.text)
            return Standing.RENUMBERED if is_moved else Standing.CURRENT
        # An option on the translator's command line leaves no trace, so it is guessed where there is nothing to go by.
        if name == "Spec" and not self._recorded(_PCAL) and (option := self._fitting_option()):
            self.difference = option
            return Standing.WITH_OPTION
        may_be_by_option = name == "Spec" and not (self._is_ours or self.is_touched)
        self.difference = f"they differ in {_FAIRNESS if may_be_by_option else name}"
        if self.is_intact:
            return Standing.UNCLEAR if self._is_as_translated(name) else Standing.STALE
        if self.is_touched and self._has_changed():
            self.difference += ", and the algorithm was edited too"
        return unexplained

    @property
    def _is_ours(self) -> bool:
        return self._written.startswith(SIGNATURE)

    def _is_verbatim(self) -> bool:
        try:
            return self._is_ours and self._written == self._translation.text
        except InputError:
            return False

    def _fitting_option(self) -> str | None:
        for option in FAIRNESS_OPTIONS:
            algorithm = replace(self.algorithm, options=replace(self.algorithm.options, fairness=option))
            if not (guess := Meaning(self.site.source, *translate(algorithm))).first_difference(self._theirs):
                self._ours = guess
                return option
        return None

    def _is_as_translated(self, where: str) -> bool:
        """Whether the algorithm's checksum vouches for this part, so that the difference lies with the translator."""
        recorded, algorithm = self._recorded(_PCAL), self.algorithm
        may_be_by_option = algorithm.options.is_stated and where in ("Next", "Spec")
        if self._is_ours or may_be_by_option or algorithm.is_fair or not recorded:
            return False
        unseen = unseen_labels(algorithm, recorded)
        return unseen is not None and where not in unseen

    def _has_changed(self) -> bool:
        """Whether the algorithm's checksum says so."""
        recorded = self._recorded(_PCAL)
        if not recorded or self.algorithm.is_fair:
            return bool(recorded) and recorded != FAIR_CHECKSUM
        return unseen_labels(self.algorithm, recorded) is None


def _asserted_lines(translation: str) -> list[list[str]]:
    return sorted(re.findall(r"line (\d+)", each) for each in re.findall(f'"{FAILED_ASSERTION}[^"]*', translation))
