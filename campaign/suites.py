"""The suites by name, and the faults that each must catch."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module

from campaign.comparison import engines_suite, peer_suite
from campaign.language import Fault, Language, Suite

LANGUAGES = ("tla", "promela")  # modules of this package, with a LANGUAGE and its FAULTS
PEERS = {"tlc": "tla", "spin": "promela"}
NATIVE = (
    "engine",
    "operators",
    "values",
    "fairness",
    "symmetry",
    "views",
    "privacy",
    "channels",
    "levels",
    "processes",
)
# Modules of this package, with a SUITE and its FAULTS.
OTHERS = (
    *("tla.operators", "listing", "open", "inheritance", "axioms", "behaviours", "resuming"),
    *(f"native.{name}" for name in NATIVE),
)
SUITES = (*LANGUAGES, *PEERS, *OTHERS)


def language_named(name: str) -> Language:
    language: Language = import_module(f"campaign.{name}").LANGUAGE
    return language


def suite_named(name: str) -> Suite:
    if name in PEERS:
        return peer_suite(language_named(PEERS[name]))
    if name in LANGUAGES:
        return engines_suite(language_named(name))
    suite: Suite = import_module(f"campaign.{name}").SUITE
    return suite


def faults_of(name: str) -> Sequence[Fault]:
    if name in PEERS:  # faults in a front end, which the interpreter and the compiler share
        return getattr(import_module(f"campaign.{PEERS[name]}"), "PEER_FAULTS", ())
    return import_module(f"campaign.{name}").FAULTS
