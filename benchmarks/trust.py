"""Finds, untimed, whether TLC uses a SYMMETRY or VIEW on a case that verify does not prove."""

from __future__ import annotations

import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.cases import Case

UNPROVED, PROVED = "could not be proved sound", "proved sound here"  # in the notes of a search with a reduction


def trust_options(case: Case, timeout: float) -> list[str]:
    """`--trust-reductions` if it takes that to ask verify exactly what the peer is asked."""
    from verifier.core.stack import on_deep_stack

    config = re.sub(r"(?s)\(\*.*?\*\)|\\\*[^\n]*", "", case["config"].read_text()) if "config" in case else ""
    if not re.search(r"\b(?:SYMMETRY|VIEW)\b", config):
        return []
    with ProcessPoolExecutor(1) as pool:  # each command that this process starts inherits its peak of memory
        needs_trust = pool.submit(on_deep_stack, partial(_needs_trust, case, timeout)).result()
    return ["--trust-reductions"] * needs_trust


class _Noted(Exception):
    pass


def _needs_trust(case: Case, timeout: float) -> bool:
    """A symmetry is proved only by a whole search, so one that runs out of time has proved nothing."""
    from verifier import api
    from verifier.core.errors import LocatedError
    from verifier.core.limits import Limits, Undecided
    from verifier.engines.enumeration import engine
    from verifier.engines.enumeration.program import compiled
    from verifier.engines.job import Job

    class Listening(Job):
        def note(self, text: str, is_urgent: bool = False) -> None:
            if UNPROVED in text or PROVED in text:
                raise _Noted(text)

    try:
        model = api.load(case["model"], config=case["config"])
        job = partial(Listening, model, list(model.property_names), Limits(timeout).budget(), most_cores=2)
        with compiled(job()) as program:
            if any(each.is_asked and each.unproved for each in program.native.reductions):
                return True
        engine.run(job())
    except _Noted as note:
        return UNPROVED in str(note)
    except (Undecided, LocatedError, MemoryError):
        return True
    return False  # every property was refuted, or the reduction is of no use to them
