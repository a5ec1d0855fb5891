"""Whether the reports in a folder are the ones that were saved with its certificates."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from verifier.core.saved_files import HTML, JSON, MANIFEST, MARKDOWN
from verifier.proof.certificates import INDEX, checksum, index_fingerprint

Read = Callable[[str], str | None]  # the text of a file in the folder, if there is one


def strangers(index: Mapping[str, Any], read: Read) -> Iterator[str]:
    """A message for each report that says something else than the index, or that cannot be tied to it."""
    reports = {name: text for name in (JSON, MARKDOWN, HTML) if (text := read(name)) is not None}
    mark = index_fingerprint(index)
    # Release 0.1 wrote no fingerprint. Only its manifest ties a report to an index.
    listed = None if "premises" in index else _manifest(read)

    def is_listed(name: str, text: str | None) -> bool:
        return listed is not None and checksum(text or "") in listed.get(name, ())

    for name, text in reports.items():
        if name == JSON and (difference := _difference(index, text)):
            yield f"the certificates do not belong to {name}: {difference}"
        elif mark in text or (is_listed(name, text) and is_listed(INDEX, read(INDEX))):
            continue
        elif listed is not None or "premises" in index or "fingerprint" in text.lower() or JSON not in reports:
            yield f"the certificates do not belong to {name}: the two were not saved together, or one was edited"


def _manifest(read: Read) -> dict[str, list[str]] | None:
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return {name: list(hashes) for name, hashes in json.loads(read(MANIFEST) or "")["files"].items()}
    return None


def _difference(index: Mapping[str, Any], text: str) -> str:
    try:
        report = json.loads(text)
        if report["model"] != index["model"]:
            return f"they are about {index['model']}, and it is about {report['model']}"
        for field in ("parameters", "premises"):
            if (report.get(field) or None) != (index.get(field) or None):
                return f"they have other {field}"
        if _claims(report["results"], "certificate") != _claims(index["verdicts"], "obligations"):
            return "they are for other verdicts"
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return "it is not a report of verdicts"
    return ""


def _claims(verdicts: Any, files: str) -> list[tuple[object, ...]]:
    return [(x["name"], x["verdict"], x.get("restricted_by", []), _files(x.get(files, []))) for x in verdicts]


def _files(places: Any) -> list[str]:
    return list(dict.fromkeys(place.partition("#")[0] for place in places))
