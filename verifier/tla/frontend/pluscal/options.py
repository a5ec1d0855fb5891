"""The translator's options, which a file states as `PlusCal options (...)`."""

from __future__ import annotations

import re
from dataclasses import replace

from verifier.core.records import dataclass
from verifier.core.source import Source
from verifier.core.spelling import suggestion
from verifier.tla.frontend.pluscal.tokens import Malformed, is_name, tokens_of

FAIRNESS_OPTIONS = ("wf", "sf", "wfNext", "nof")
_STATEMENT = re.compile(r"(?<!\S)PlusCal\s+options\s*\(([^)]{0,1000})\)")
_WITH_VALUE = ("labelRoot", "version", "lineWidth", "spec", "myspec")
_KNOWN = (*FAIRNESS_OPTIONS, *_WITH_VALUE, "termination", "noDoneDisjunct", "label", "nocfg", "noold")


@dataclass(frozen=True)
class Options:
    is_stated: bool = False
    fairness: str = ""  # one of FAIRNESS_OPTIONS, if any
    termination: bool = False
    has_done_disjunct: bool = True
    adds_labels: bool = False
    label_root: str = "Lbl_"
    is_before_1_5: bool = False  # such a version of the language leaves out neither `pc` nor `Terminating`


def read_options(source: Source) -> tuple[Options, list[Malformed]]:
    """The options, and what is wrong with them."""
    found = _STATEMENT.search(source.text)
    if not found:
        return Options(), []
    tokens = (each for each in tokens_of(source, *found.span(1)) if each.text not in ",-")
    given, problems = {}, []
    for token in tokens:
        value = next(tokens, None) if token.text in _WITH_VALUE else None
        given[token.text] = value.text if value else ""
        if token.text == "version":  # its number is three tokens
            given["version"] += "".join(each.text for _, each in zip(range(2), tokens, strict=False))
        if token.text not in _KNOWN:
            problem = f"`{token.text}` is not a PlusCal option{suggestion(token.text, _KNOWN)}"
        elif token.text in _WITH_VALUE and not (value and (token.text != "labelRoot" or is_name(value.text))):
            problem = f"the option `{token.text}` needs {'a name' if token.text == 'labelRoot' else 'a value'} after it"
        elif token.text in FAIRNESS_OPTIONS and len(given.keys() & FAIRNESS_OPTIONS) > 1:
            problem = "give only one of the options wf, sf, wfNext and nof"
        else:
            continue
        problems.append(Malformed(problem, token.origin))
    options = Options(
        is_stated=True,
        fairness=next((each for each in given if each in FAIRNESS_OPTIONS), "wf" if "termination" in given else ""),
        termination="termination" in given,
        has_done_disjunct="noDoneDisjunct" not in given,
        adds_labels="label" in given,
        is_before_1_5=given.get("version", "1.5") in ("1.0", "1.1", "1.2", "1.3", "1.4"),
    )
    return replace(options, label_root=given.get("labelRoot") or options.label_root), problems
