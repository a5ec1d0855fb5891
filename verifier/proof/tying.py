"""Whether saved verdicts are about a given model: what the index says, against what the model's text gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from verifier.core.model import Model
from verifier.core.results import Obligation, Premise, PremiseKind, Result, Tie, Tying
from verifier.core.script import Script
from verifier.proof.certificates import checksum
from verifier.proof.grounds import Derived
from verifier.proof.saved import Saved
from verifier.proof.shared_file import SharedFile, shared_text, symbol_of
from verifier.solvers.scripts import vetted_text

IN_PART = "its certificate covers only a part of it"


def differences(saved: Saved, model: Model) -> Iterator[str]:
    """How the model, just loaded, is not what the index shows."""
    checksums = [checksum(source.text) for source in model.sources]
    for source, found in zip(model.sources, checksums, strict=True):
        if found not in saved.source_checksums:
            yield f"the proof was not made from this text of {source.path}"
            return
    compared: dict[str, tuple[object, object]] = {
        "name": (saved.model, model.name),
        "sources": (saved.source_checksums, checksums),
        "parameters": (saved.parameters, dict(model.parameters)),
        "premises": (_chosen(saved.premises), _chosen(model.premises)),
    }
    for what, (shown, true) in compared.items():
        if shown != true:
            yield f"the model does not have the {what} that the index shows"
    for result, _ in saved.verdicts:
        if result.restricted_by != tuple(model.restricted_by):
            yield f"the model does not have the restrictions that the index shows for {result.name}"


def _chosen(premises: Sequence[Premise]) -> list[Premise]:
    return [each for each in premises if each.kind is not PremiseKind.INPUT]


class Comparison:
    def __init__(self, saved: Saved) -> None:
        self._saved, self._by_place = saved, {each.place: each for each in saved.obligations}
        self._meaning: Callable[[Obligation], str] = cache(self._meaning_of)

    def tie(self, result: Result, places: Sequence[str], derived: Sequence[Derived], is_whole: bool) -> Tie:
        """`is_whole` says that what was derived proves all of the verdict."""
        saved = [self._by_place[place] for place in places]
        obligations = list(dict.fromkeys(x for each in derived for x in each.obligations))
        if not is_whole and not result.uncertified:
            return Tie(Tying.DIFFERS, "the saved proof is not of all that this verdict says")
        if difference := self._difference(result, saved, obligations, derived):
            return Tie(Tying.DIFFERS, difference)
        texts = {self._meaning(each) for each in saved}
        quantified = (
            replace(each, query=vetted_text(each.query)) for each in obligations if isinstance(each.query, str)
        )
        fresh = [replace(each, seconds=0.0) for each in quantified if each.query not in texts]
        state, reason = (Tying.TIED, "") if is_whole else (Tying.UNTIED, IN_PART)
        return Tie(state, reason, tuple(fresh), tuple(x for each in derived for x in each.used))

    def _difference(
        self, result: Result, saved: Sequence[Obligation], obligations: Sequence[Obligation], derived: Sequence[Derived]
    ) -> str:
        for assumption in (x for each in derived for x in each.assumptions if x not in result.assumptions):
            return f"the index does not show the assumption that {assumption}"
        names = {each.name for each in saved}
        for name in (x for each in derived for x in each.names if x not in names):
            return f"'{name}' is missing"
        found = {(each.name, self._meaning(each)): None for each in saved if each.symbol}
        expected = dict.fromkeys(_meanings(obligations))
        for name, _ in (each for each in expected if each not in found):
            return f"'{name}' is {'not what the model gives' if name in names else 'missing'}"
        for name, _ in (each for each in found if each not in expected):
            return f"the model gives no such obligation as '{name}'"
        return ""

    def _meaning_of(self, obligation: Obligation) -> str:
        file = self._saved.file(obligation.file)
        return file if isinstance(file, str) else file.meaning(obligation.symbol)


def _meanings(obligations: Sequence[Obligation]) -> Iterator[tuple[str, str]]:
    """Each obligation's name, and its meaning as if it had been saved and read back."""
    by_library: dict[int, list[tuple[str, Script]]] = {}
    for each in obligations:
        if isinstance(each.query, Script):
            by_library.setdefault(each.query.library, []).append((each.name, each.query))
    for named in by_library.values():
        symbols = [symbol_of(number) for number in range(len(named))]
        file = SharedFile(
            shared_text([("", x, script) for x, (_, script) in zip(symbols, named, strict=True)]), symbols
        )
        yield from ((name, file.meaning(symbol)) for symbol, (name, _) in zip(symbols, named, strict=True))
