"""A report's certificates as files, with an index. See docs/internals/formats.md."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from verifier.core.files import BUNDLED
from verifier.core.results import Obligation, PremiseKind, Report, Result, Verdict
from verifier.core.saved_files import CERTIFICATES
from verifier.core.script import Script
from verifier.core.source import Source
from verifier.proof.grounds import name_json
from verifier.proof.shared_file import shared_text, symbol_of

FORMAT = 2  # an index of any format ever written must stay readable
INDEX = f"{CERTIFICATES}/index.json"
LONGEST_STEM = 60
PROVED_IF_UNSAT = "; The obligation is proved if this script is unsatisfiable.\n\n"
LIBRARIES = ("smt-verifier", "z3-solver", "oxidd", "python-sat")

Json = dict[str, Any]


def with_files(results: Sequence[Result]) -> list[Result]:
    """Gives each obligation of a certificate its place. Verdicts that rest on the same obligation share it."""
    places: dict[object, tuple[str, str]] = {}
    files: dict[object, str] = {}
    counts = Counter[str]()

    def filed(obligation: Obligation, result: Result) -> Obligation:
        query = obligation.query
        owner, title = (query.library, str(result.name)) if isinstance(query, Script) else (None, obligation.name)
        if (key := (owner, obligation.name, query)) not in places:
            file = files.setdefault(owner or key, f"{CERTIFICATES}/{file_name(len(files) + 1, title)}")
            counts[file] += 1
            places[key] = file, symbol_of(counts[file]) if isinstance(query, Script) else ""
        file, symbol = places[key]
        return replace(obligation, file=file, symbol=symbol)

    def with_certificate(result: Result) -> Result:
        certificate = {each.place: each for each in (filed(each, result) for each in result.certificate)}
        by_name = {each.name: each for each in certificate.values()}
        obligations = [
            replace(each, query=same.query, file=same.file, symbol=same.symbol)
            if (same := by_name.get(each.name))
            else replace(each, query="", file="", symbol="")
            for each in result.obligations
        ]
        return replace(result, certificate=tuple(certificate.values()), obligations=tuple(obligations))

    return [with_certificate(result) for result in results]


def file_name(number: int, title: str) -> str:
    return f"{number:03}-{'-'.join(re.findall(r'[A-Za-z0-9_]+', title))[:LONGEST_STEM]}.smt2"


def certificate_files(report: Report, folder: Path) -> dict[str, str]:
    """The text of each file, by its path in `folder`. The index names the sources by their paths from there."""
    owners: dict[str, Result] = {}
    contents: dict[str, dict[str, Obligation]] = {}
    for result in report.results:
        for each in result.certificate:
            owners.setdefault(each.file, result)
            contents.setdefault(each.file, {}).setdefault(each.symbol, each)
    files = {file: _text(report, owners[file], list(each.values())) for file, each in contents.items()}
    index = _claims(report, [_source(source, folder) for source in report.sources])
    index["files"] = {file: checksum(text) for file, text in files.items()}
    index["obligations"] = [
        {"name": each.name, "kind": each.kind.value, "file": each.file} | ({"symbol": symbol} if symbol else {})
        for obligations in contents.values()
        for symbol, each in obligations.items()
    ]
    index["derivation"] = {"origin": report.origin, "proofs": _proofs(report.results)} if report.origin else None
    index["warnings"] = list(report.warnings)
    index |= {"digest": digest(index), "versions": versions()}
    return files | {INDEX: json.dumps(index, indent=1) + "\n"}


def versions() -> dict[str, str]:
    from importlib.metadata import version

    return {name: version(name) for name in LIBRARIES}


def _proofs(results: Sequence[Result]) -> list[Json]:
    """The grounds. Those that differ only in what they claim are stated once."""
    proofs: dict[str, Json] = {}
    obligations = (each for result in results for each in result.certificate)
    files = {each.query.library: each.file for each in obligations if isinstance(each.query, Script)}
    for number, result in enumerate(results):
        for ground in result.grounds if result.certificate else ():
            text = json.dumps({"rule": ground.rule} | ground.facts, default=lambda x: f"{files[x.library]}#{x.symbol}")
            claims = proofs.setdefault(text, json.loads(text) | {"claims": []})["claims"]
            claims.append({"verdict": number, "claim": name_json(ground.claim)})
    return list(proofs.values())


def _claims(report: Report, sources: list[Json]) -> Json:
    return {
        "format": FORMAT,
        "model": report.model,
        "parameters": dict(report.parameters),
        "premises": [premise.json for premise in report.premises],
        "sources": sources,
        "verdicts": [_verdict(result) for result in report.results],
    }


def fingerprint(report: Report) -> str:
    """What a saved report has in common with the index of its own certificates, and with no other."""
    return index_fingerprint(_claims(report, [{"sha256": checksum(source.text)} for source in report.sources]))


def index_fingerprint(index: Mapping[str, Any]) -> str:
    """A digest of the model's text, the choices made and the verdicts. Where the files are plays no part."""
    claims = {key: index.get(key) for key in ("model", "parameters", "premises", "verdicts")}
    return digest(claims | {"sources": [source["sha256"] for source in index["sources"]]})


def checksum(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()


def digest(index: Mapping[str, Any]) -> str:
    """A checksum of all that the index claims. It shows an edit; anyone can compute it, so it is no signature."""
    claims = {key: value for key, value in index.items() if key not in ("digest", "versions")}
    return checksum(json.dumps(claims, sort_keys=True, separators=(",", ":")))


def _source(source: Source, folder: Path) -> Json:
    path, models = source.path.resolve(), BUNDLED.resolve()
    if path.is_relative_to(models):
        return {"bundled": path.relative_to(models).as_posix(), "sha256": checksum(source.text)}
    return {"path": Path(os.path.relpath(path, folder.resolve())).as_posix(), "sha256": checksum(source.text)}


def _verdict(result: Result) -> Json:
    entry: Json = {"name": result.name, "verdict": result.verdict.value, "restricted_by": list(result.restricted_by)}
    if result.verdict is Verdict.HOLDS or result.certificate:
        entry |= {
            "certified": "no" if not result.certificate else "in part" if result.uncertified else "yes",
            "uncertified": result.uncertified,
            "inferred_types": list(result.inferred_types),
            "assumptions": list(result.assumptions),
            "obligations": [each.place for each in result.certificate],
        }
    return entry


def _text(report: Report, result: Result, obligations: Sequence[Obligation]) -> str:
    context: dict[str, Iterable[str]] = {
        "Model": [report.model, *(f"{name} = {value}" for name, value in report.parameters.items())],
        **{kind.capitalize(): [each.text for each in report.premises if each.kind is kind] for kind in PremiseKind},
        "Restricted by": result.restricted_by,
        "Inferred types": result.inferred_types,
        "Assumes": result.assumptions,
    }
    if shared := [(_about(x), x.symbol, x.query) for x in obligations if isinstance(x.query, Script)]:
        legend = "; Each obligation below says that it has a counterexample. All are proved if this is unsatisfiable."
        return f"{comments(context)}{legend}\n\n{shared_text(shared)}"
    [alone] = obligations
    return f"{_about(alone)}{comments(context)}{PROVED_IF_UNSAT}{alone.script}"


def _about(obligation: Obligation) -> str:
    places = dict.fromkeys(str(place) for place in (obligation.action_at, obligation.conjunct_at) if place)
    return comments({"Obligation": [obligation.name], "States": [obligation.formula], "Source": places})


def comments(fields: Mapping[str, Iterable[str]]) -> str:
    lines = [f"{title}: {text}" for title, texts in fields.items() if (text := "; ".join(texts))]
    return "".join(f"; {_comment(line)}\n" for line in lines)


def _comment(text: str) -> str:
    """One line of printable ASCII, so that no solver can find the end of the comment early."""
    return re.sub(r"[^ -~]", lambda found: f"\\u{{{ord(found[0]):x}}}", " ".join(text.split()))
