"""Where a module has its algorithm, and where the translation belongs."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import islice

from verifier.core.errors import InputError
from verifier.core.records import dataclass
from verifier.core.source import Location, Source
from verifier.tla.frontend.parsing import HEADER, LANDMARK, comment_end, locate_offset
from verifier.tla.frontend.pluscal.tokens import tokens_of

SUPERSEDED = "the module has variables of its own, outside `\\* BEGIN TRANSLATION` and `\\* END TRANSLATION`"

_ALGORITHM = re.compile(r"\\\*.*|--(?:fair\s+)?algorithm\b")
_AFTER_NAME = ("{", "variable", "variables", "define", "macro", "procedure", "process", "fair", "begin")
_BEHAVIOUR = re.compile(r"(?<![\w!])(?:Init|Next|Spec)\s*(?:==|\N{DELTA EQUAL TO})")
_VARIABLES = re.compile(r"\bVARIABLES?\s+(\w+(?:\s*,\s*\w+)*)")
_MAX_MENTIONS = 100  # of the word in a module's prose, before the algorithm itself


@dataclass(frozen=True)
class Site:
    source: Source
    span: range  # the offsets from `--algorithm` to the end of its comment
    lines: range  # the numbers of the lines between the markers. Without markers, it starts where they belong
    has_markers: bool
    is_superseded: bool = False  # the module has the algorithm's variables, or a behaviour, from elsewhere

    @property
    def location(self) -> Location:
        return locate_offset(self.source, self.span.start, len("--algorithm"))

    @property
    def marker(self) -> str:
        return self.source.line(self.lines.start - 1) if self.has_markers else ""

    @property
    def translation(self) -> str:
        return "\n".join(self.source.text.split("\n")[self.lines.start - 1 : self.lines.stop - 1])


def find_site(source: Source, start: int = 0, inherited: Collection[str] = ()) -> Site | None:
    """In the first module from `start` on, which gets the variables `inherited` from the modules that it extends."""
    text = source.text
    if not (header := HEADER.search(text, start)):
        return None
    comments, code = _comments(source, header.start())
    begin, markers = _markers(source, comments)
    blocks = [range(each.start, each.stop - len("*)")) for each in comments if text[each.start] == "("]
    variables = {*inherited, *re.findall(r"\w+", " ".join(_VARIABLES.findall(code)))}
    span = _algorithm(source, blocks)
    # The translator also takes an algorithm that stands before or after the module, if the markers are within.
    is_sought = markers is not None or not (variables or HEADER.search(text, header.end()))
    if not span and not start and is_sought and (span := _algorithm(source, [range(len(text))])) and markers is None:
        message = "this PlusCal algorithm belongs within the module, in a comment `(* ... *)`"
        raise InputError(message, locate_offset(source, span.start, len("--algorithm")))
    if not span:
        return None
    if markers is not None:
        return Site(source, span, markers, has_markers=True)
    after = _line_at(text, span.stop) + 1
    if variables and (_BEHAVIOUR.search(code) or variables & {"pc", *re.findall(r"\w+", text[span.start : span.stop])}):
        return Site(source, span, range(after, after), has_markers=False, is_superseded=True)
    if begin:
        raise InputError("this line has no `\\* END TRANSLATION` after it", source.span(begin))
    rest = text[span.stop + len("*)") :].partition("\n")[0].strip()
    if rest and not rest.startswith("\\*"):
        message = "the translation belongs after the algorithm's comment, so nothing may follow this `*)` on its line"
        raise InputError(message, locate_offset(source, span.stop, 2))
    return Site(source, span, range(after, after), has_markers=False)


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _comments(source: Source, position: int) -> tuple[list[range], str]:
    """The outermost comments of the module that starts here, and the rest of it but for its strings."""
    comments, code, open_modules = [], [], 0
    while found := LANDMARK.search(source.text, position):
        code.append(source.text[position : found.start()])
        position = comment_end(source, found.start()) if found[0] == "(*" else found.end()
        if found[0][0] in "(\\":
            comments.append(range(found.start(), position))
        open_modules += (found[0][0] == "-") - (found[0][0] == "=")
        if not open_modules:
            break
    return comments, " ".join(code)


def _markers(source: Source, comments: list[range]) -> tuple[int | None, range | None]:
    """The line of the first marker, and the lines between the two."""
    text, begin = source.text, None
    for comment in comments:
        said = text[comment.start : comment.stop]
        if "\n" not in said and (found := re.search(r"(BEGIN|END) *TRANSLATION", said)):
            if found[1] == "BEGIN":
                begin = comment.start
            elif begin is not None and "\n" in text[begin : comment.start]:
                return _line_at(text, begin), range(_line_at(text, begin) + 1, _line_at(text, comment.start))
    return begin and _line_at(text, begin), None


def _algorithm(source: Source, blocks: list[range]) -> range | None:
    """Prose may mention the word too, so what follows the algorithm's name decides, or else what precedes the word."""
    text, fallback = source.text, None
    for start, block in islice(_mentions(text, blocks), _MAX_MENTIONS):
        following = [token.text for token in islice(tokens_of(source, start, block.stop), 5)]
        if "".join(following[following.index("algorithm") + 2 :][:1]) in _AFTER_NAME:
            return range(start, block.stop)
        if not fallback and not text[block.start : start].strip("(* \t\n"):
            fallback = range(start, block.stop)
    return fallback


def _mentions(text: str, blocks: list[range]) -> Iterator[tuple[int, range]]:
    for block in blocks:
        for found in _ALGORITHM.finditer(text, block.start, block.stop):
            if found[0].startswith("--"):  # and not a comment of one line
                yield found.start(), block
