"""Which language a file is in: by the caller's word, by its name, or else by its content."""

from __future__ import annotations

import re
from enum import StrEnum
from pathlib import Path

from verifier.core.errors import InputError
from verifier.core.files import read_source
from verifier.core.spelling import suggestion


class Language(StrEnum):
    TLA = "tla"
    PROMELA = "promela"


SUFFIXES = {".tla": Language.TLA} | dict.fromkeys((".pml", ".prom", ".promela", ".spin", ".pr"), Language.PROMELA)
_SIGNS = {
    Language.TLA: re.compile(r"----\s*MODULE\s+\w+\s*----"),
    Language.PROMELA: re.compile(r"\bproctype\s+\w+\s*\(|\b(init|never)\s*\{|^[ \t]*#[ \t]*include\b", re.MULTILINE),
}


def language_of(path: Path, stated: str | None = None) -> Language:
    if stated is not None:
        if stated.lower() not in list(Language):
            known = [language.value for language in Language]
            raise InputError(f"the language is {' or '.join(known)}, not `{stated}`{suggestion(stated, known)}")
        return Language(stated.lower())
    suffix = path.suffix.lower()
    if suffix in SUFFIXES:
        return SUFFIXES[suffix]
    if suffix == ".cfg":
        raise InputError(f"{path} is not a model; name the module, and give this as its configuration")
    text = read_source(path).text
    fitting = [language for language, sign in _SIGNS.items() if sign.search(text)]
    if len(fitting) == 1:
        return fitting[0]
    cause = "could be TLA+ or Promela" if fitting else "is not a model: it has no TLA+ module and no Promela process"
    raise InputError(f"{path} {cause}; to say what it is, pass --language tla or --language promela")
