"""Finds, untimed, the options under which verify is asked exactly what the peer is asked."""

from __future__ import annotations

import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from benchmarks.cases import Case

if TYPE_CHECKING:
    from verifier.core.model import Model

UNPROVED, PROVED = "could not be proved sound", "proved sound here"  # in the notes of a search with a reduction


class Terms(NamedTuple):
    left_out: tuple[str, ...] = ()  # the model's properties that have no recorded verdict, which neither side checks
    is_trusting: bool = False  # TLC uses a SYMMETRY or VIEW that verify does not prove

    def options(self, case: Case) -> list[str]:
        chosen = [word for name in case["expect"] for word in ("-p", name)] if self.left_out else []
        return [*chosen, *["--trust-reductions"] * self.is_trusting]


def terms_of(case: Case, timeout: float) -> Terms:
    """In another process, since each command that this one starts inherits its peak of memory."""
    from verifier.core.stack import on_deep_stack

    with ProcessPoolExecutor(1) as pool:
        return pool.submit(on_deep_stack, partial(_terms, case, timeout)).result()


def _terms(case: Case, timeout: float) -> Terms:
    from verifier import api
    from verifier.core.errors import LocatedError

    try:
        model = api.load(case["model"], config=case.get("config"), defines=case.get("defines"))
    except LocatedError:  # the timed run says why
        return Terms()
    left_out = tuple(name for name in model.property_names if name not in case["expect"])
    config = re.sub(r"(?s)\(\*.*?\*\)|\\\*[^\n]*", "", case["config"].read_text()) if "config" in case else ""
    is_reduced = re.search(r"\b(?:SYMMETRY|VIEW)\b", config)
    return Terms(left_out, bool(is_reduced) and _needs_trust(model.asked(list(case["expect"])), case, timeout))


class _Noted(Exception):
    pass


def _needs_trust(model: Model, case: Case, timeout: float) -> bool:
    """A symmetry is proved only by a whole search, so one that runs out of time has proved nothing."""
    from verifier.core.errors import LocatedError
    from verifier.core.limits import Limits, Undecided
    from verifier.engines.enumeration import engine
    from verifier.engines.enumeration.program import compiled
    from verifier.engines.job import Job

    class Listening(Job):
        def note(self, text: str, is_urgent: bool = False) -> None:
            if UNPROVED in text or PROVED in text:
                raise _Noted(text)

    job = partial(Listening, model, list(case["expect"]), Limits(timeout).budget(), most_cores=2)
    try:
        with compiled(job()) as program:
            if any(each.is_asked and each.unproved for each in program.native.reductions):
                return True
        engine.run(job())
    except _Noted as note:
        return UNPROVED in str(note)
    except (Undecided, LocatedError, MemoryError):
        return True
    return False  # every property was refuted, or the reduction is of no use to them
