"""Which behaviour is checked: the one that the options name, the configuration's, or the one with the usual names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from verifier.core.errors import InputError
from verifier.core.source import Location, remark_at
from verifier.tla.excerpts import all_of
from verifier.tla.frontend.configuration import Word
from verifier.tla.frontend.root import Root
from verifier.tla.frontend.splitting import Behaviour, split
from verifier.tla.levels import require
from verifier.tla.syntax import Expr, Level

Sections = Mapping[str, list[Word]]


def checked(root: Root, word: Word, keyword: str, highest: Level) -> Expr:
    return require(root.named(word), highest, f"{keyword} {word.text}")


def chosen_behaviour(
    root: Root, sections: Sections, spec: str | None, init: str | None, step: str | None
) -> tuple[Behaviour, str]:
    """The behaviour to check, and the name that the user knows it by."""
    if init is None and step is None:
        return _configured(root, sections, spec)
    given = " ".join(f"{option} {text}" for option, text in (("--init", init), ("--next", step)) if text is not None)
    if init is not None and step is not None:
        if spec:
            raise InputError("--init and --next leave nothing of --spec; give one or the other")
        behaviour, named = Behaviour(), given
    else:
        behaviour, named = _other_half(root, sections, spec, "Next" if step is None else "Init")
        named = f"{named}, with {given}"
    if init is not None:
        initial = require(root.expression(init), Level.STATE, f"--init {init}")
        behaviour.initial = all_of([initial, *behaviour.always], initial.location) if behaviour.always else initial
    if step is not None:
        behaviour.next = require(root.expression(step), Level.ACTION, f"--next {step}")
        # Fairness may be false of every run of another relation.
        notes = ["with --next, the specification's fairness is not used"] if behaviour.temporal else []
        notes += [
            remark_at(each.location, f"with --next, `{each.text}` limits only the initial states")
            for each in behaviour.always
        ]
        behaviour = replace(behaviour, temporal=[], notes=notes)
    return behaviour, named


def _other_half(root: Root, sections: Sections, spec: str | None, wanted: str) -> tuple[Behaviour, str]:
    """A behaviour with the `wanted` one of `Init` and `Next`, which no option gives."""
    keyword = wanted.upper()
    words = sections[keyword] or ([Word(wanted, _start(root))] if wanted in root.symbols else [])
    if spec or sections["SPECIFICATION"] or (not words and "Spec" in root.symbols):
        return _configured(root, sections, spec)
    if not words:
        raise InputError(f"the module does not define `{wanted}`; give --{wanted.lower()} too", _start(root))
    half = checked(root, words[0], keyword, Level.STATE if wanted == "Init" else Level.ACTION)
    return Behaviour(initial=half) if wanted == "Init" else Behaviour(next=half), f"{keyword} {words[0].text}"


def _start(root: Root) -> Location:
    return Location(root.modules.sources[0], 1)


def _configured(root: Root, sections: Sections, spec: str | None) -> tuple[Behaviour, str]:
    variables, start = root.modules.root.variables, _start(root)
    formula, initial, step = sections["SPECIFICATION"], sections["INIT"], sections["NEXT"]
    if spec:
        return split(root.expression(spec), variables, root.levels), f"--spec {spec}"
    if formula and (initial or step):
        raise InputError("give either SPECIFICATION, or INIT and NEXT, but not both", formula[0].location)
    if bool(initial) != bool(step):
        raise InputError("INIT and NEXT must be given together", (initial or step)[0].location)
    if not formula and not initial:
        has_pair = "Init" in root.symbols and "Next" in root.symbols
        if not variables and not has_pair:
            for word in (*sections["INVARIANT"], *sections["PROPERTY"]):
                message = f"the module has no variables, so there is no run to check `{word.text}` on; ASSUME it"
                raise InputError(message, word.location)
            return Behaviour(), ""
        if variables and "Spec" in root.symbols:
            formula = [Word("Spec", start)]
        elif has_pair:
            initial, step = [Word("Init", start)], [Word("Next", start)]
        elif root.module.assumptions and not (sections["INVARIANT"] or sections["PROPERTY"]):
            return Behaviour(notes=["no specification is named, so only the assumptions are checked"]), ""
        else:
            message = "the module defines neither `Spec` nor `Init` and `Next`; name its specification with --spec"
            raise InputError(f"{message}, or with --init and --next", start)
    if formula:
        return split(root.named(formula[0]), variables, root.levels), root.as_typed(formula[0].text)
    pair = checked(root, initial[0], "INIT", Level.STATE), checked(root, step[0], "NEXT", Level.ACTION)
    return Behaviour(*pair), f"INIT {initial[0].text}, NEXT {step[0].text}"
