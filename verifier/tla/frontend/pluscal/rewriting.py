"""A file's bytes with a new translation in them. Only the checksums and the lines between the markers change."""

from __future__ import annotations

import re
from pathlib import Path

from verifier.core.errors import InputError, Unsupported
from verifier.core.files import MAX_FILE_BYTES, decoded
from verifier.tla.frontend.pluscal.checksum import algorithm_checksum, text_checksum
from verifier.tla.frontend.pluscal.finding import SUPERSEDED, find_site
from verifier.tla.frontend.pluscal.review import Review, Standing

_CHECKSUMS = re.compile(rb"(BEGIN *TRANSLATION)(?:\s*\(\s*ch(?:ec)?ksum\(\w+\)[^()]*\(tla\+?\)[^()]*\))?", re.I)
_REFUSALS = {
    Standing.EDITED: "this translation was edited by hand ({})",
    Standing.UNCLEAR: "this translation may have been edited by hand ({})",
    Standing.WITH_OPTION: "this translation has the fairness of `PlusCal options ({})`, which the file does not state",
}


def with_translation(path: Path, content: bytes, force: bool) -> bytes:
    """Without `force`, raises InputError where that could lose an edit of the translation."""
    review = _review(path, content)
    site, standing = review.site, review.standing
    if standing is Standing.CURRENT and not force:
        return content if review.is_touched else _written(review, content, None)
    if not force and (standing in _REFUSALS or (standing is Standing.RENUMBERED and review.is_touched)):
        cause = _REFUSALS.get(standing, _REFUSALS[Standing.EDITED]).format(review.difference or "in comments or layout")
        raise InputError(f"{cause}; to replace it all the same, use --force", site.source.span(site.lines.start - 1))
    content = _written(review, content, review.translation().text)
    if site.lines.start <= site.location.line:  # the algorithm has moved, and its assertions name their lines
        review = _review(path, content)
        content = _written(review, content, review.translation().text)
    if len(content) > MAX_FILE_BYTES:
        message = f"with its translation, the file would be larger than the limit of {MAX_FILE_BYTES >> 20} MB"
        raise Unsupported(message, site.location)
    return content


def _review(path: Path, content: bytes) -> Review:
    site = find_site(decoded(path, content))
    if not site:
        raise InputError(f"{path} has no PlusCal algorithm; one starts with `(* --algorithm Name`, within a module")
    if site.is_superseded:
        raise InputError(f"this algorithm cannot be translated, since {SUPERSEDED}", site.location)
    return Review(site)


def _written(review: Review, content: bytes, text: str | None) -> bytes:
    """With new checksums, and with this text in place of the translation, if there is one."""
    site, lines = review.site, content.splitlines(keepends=True)
    first, stop = site.lines.start - 1, site.lines.stop - 1
    ending = lines[first - 1][len(lines[first - 1].rstrip(b"\r\n")) :]
    if not site.has_markers:
        lines[first:first] = [b"\\* BEGIN TRANSLATION" + ending, b"\\* END TRANSLATION" + ending]
        first = stop = first + 1
    if text is not None:
        lines[first:stop] = [line + ending for line in _encoded(text, content).split(b"\n")]
    of_algorithm, of_text = algorithm_checksum(review.algorithm), text_checksum(text or site.translation)
    checksums = f' (chksum(pcal) = "{of_algorithm}" /\\ chksum(tla) = "{of_text}")'.encode()
    lines[first - 1] = _CHECKSUMS.sub(lambda found: found[1] + checksums, lines[first - 1], count=1)
    return b"".join(lines)


def _encoded(text: str, like: bytes) -> bytes:
    """What is not UTF-8 is read as Latin-1."""
    is_utf_8 = like.decode(errors="ignore").encode() == like
    return text.encode("utf-8" if is_utf_8 or max(text) > "\xff" else "latin-1")
