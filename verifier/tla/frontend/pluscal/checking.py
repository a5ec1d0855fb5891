"""The text to check for a module with an algorithm. Its places lead back to the algorithm, unless it was edited."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from verifier.core.source import Source, Splice, remark_at
from verifier.tla.frontend.pluscal.finding import SUPERSEDED, Site, find_site
from verifier.tla.frontend.pluscal.options import read_options
from verifier.tla.frontend.pluscal.review import Review, Standing
from verifier.tla.frontend.pluscal.translation import Translation


class Checked(NamedTuple):
    source: Source
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    should_terminate: bool = False  # the file has the option `termination`


def to_check(source: Source, start: int, inherited: frozenset[str]) -> Checked:
    """For the module at `start`, which is at that offset in the result too."""
    return _to_check(source.path, source.text, start, inherited)


@lru_cache(maxsize=16)  # a proof for every size loads its model once for each instance
def _to_check(path: Path, text: str, start: int, inherited: frozenset[str]) -> Checked:
    source = Source(path, text)
    if not (site := find_site(source, start, inherited)):
        return Checked(source)
    if site.is_superseded:
        warning = remark_at(site.location, f"this PlusCal algorithm is not checked, since {SUPERSEDED}")
        return Checked(source, warnings=(warning,))
    review, checked = Review(site), Checked(source, should_terminate=read_options(source)[0].termination)
    marker = source.span(site.lines.start - 1)
    match review.standing:
        case Standing.CURRENT | Standing.WITH_OPTION:
            note = remark_at(
                marker, f"the translation has the fairness of the option {review.difference}, which the file lacks"
            )
            # It is checked as it is written, since TLC's order of strings follows the order of its tokens.
            written = _spliced(site, Translation(site.translation, review.marks()))
            return checked._replace(source=written, notes=(note,) if review.difference else ())
        case Standing.EDITED | Standing.UNCLEAR:
            cause = "was edited by hand" if review.is_touched else "is out of date, or was edited by hand"
            warning = remark_at(
                marker,
                f"the PlusCal translation {cause} ({review.difference}); "
                "the verdicts are about the translation, not the algorithm",
            )
            return checked._replace(warnings=(warning,))
    is_renumbered = review.standing is Standing.RENUMBERED
    checked = checked._replace(source=_spliced(site, review.translation()))
    if review.standing is Standing.STALE:
        warning = remark_at(
            site.location,
            f"this PlusCal algorithm was edited after its translation ({review.difference}); "
            "the verdicts are about the algorithm, and `verify translate` brings the translation up to date",
        )
        checked = checked._replace(warnings=(warning,))
    renamings = () if is_renumbered else review.algorithm.renamings
    return checked._replace(notes=tuple(remark_at(site.location, f"in the translation, {each}") for each in renamings))


def _spliced(site: Site, translation: Translation) -> Source:
    lines, start = site.source.text.split("\n"), site.lines.start
    lines[start - 1 : site.lines.stop - 1] = generated = translation.text.split("\n")
    splice = Splice(site.source, range(start, start + len(generated)), len(site.lines), translation.marks)
    return Source(site.source.path, "\n".join(lines), splice)
