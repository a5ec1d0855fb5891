"""The HTML report: one file, whose policy lets nothing load and only its own script and style apply."""

from __future__ import annotations

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from verifier.report.contents import Contents
from verifier.report.html_data import PageData
from verifier.report.matrix import obligations_of
from verifier.report.plain import one_line, shortened, visible
from verifier.report.wording import certificate_mark, extent, facts, instance_text, witness

_STYLES = ["report.css", "values.css", "filters.css", "chart.css", "stepper.css", "matrix.css", "print.css"]
_SCRIPTS = [
    "elements.js",
    "values.js",
    "filters.js",
    "rows.js",
    "chart.js",
    "stepper.js",
    "matrix.js",
    "journal.js",
    "page.js",
]


def html_of(contents: Contents) -> str:
    report, data = contents.report, PageData()
    style, script = "\n".join(map(_asset, _STYLES)), "\n".join(map(_asset, _SCRIPTS))
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, finalize=_as_shown)
    environment.filters["shortened"] = shortened
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.from_string(_asset("report.html")).render(
        report=report,
        headline=contents.headline,
        notes=contents.notes,
        run=data.trace(contents.run),
        traces=[data.trace(witness(result)) for result in report.results],
        proofs=[data.proof(result, obligations_of(result, report.results)) for result in report.results],
        data=data.json,
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
        fingerprint=contents.fingerprint,
        instance_text=instance_text,
        extent=extent,
        facts=facts,
        certificate_mark=certificate_mark,
    )


def _asset(name: str) -> str:
    return (files("verifier.report") / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"


def _as_shown(value: object) -> object:
    return visible(one_line(value)) if isinstance(value, str) and not isinstance(value, Markup) else value
