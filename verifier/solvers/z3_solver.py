"""Z3, driven by SMT-LIB text: its parser builds terms much faster than its Python API does."""

from __future__ import annotations

import signal
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from math import ceil, inf
from time import monotonic

from verifier.core.errors import InternalFault
from verifier.core.limits import OUT_OF_MEMORY, Budget, Exhausted, Undecided, imposed_memory_gb
from verifier.core.terms import CONST, Term
from verifier.core.walk import default_value
from verifier.solvers.smtlib import Script, read_values

NO_LIMIT = 2**31 - 1  # fits Z3's parameters; it reads 2**32 - 1 megabytes as none at all
LEAST_SECONDS = 0.1  # Z3 loses part of its work when it is stopped


@cache
def leave_ctrl_c_alone() -> None:
    """Stops Z3 from taking Ctrl-C for itself, if Z3 has the switch: an unknown switch makes it print a page of text."""
    import z3  # type: ignore[import-untyped]

    if signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, []):  # as in a worker, where no handler runs
        return
    if z3.get_version() >= (4, 15):  # to ask an older one for its switches makes its next context crash
        z3.set_param("ctrl_c", False)


class Z3Solver:
    def __init__(self, budget: Budget) -> None:
        import z3

        self._z3 = z3
        self._budget = budget
        self._script = Script()
        self._is_broken = False
        self._memory_gb = budget.memory_gb or imposed_memory_gb()
        leave_ctrl_c_alone()
        # A soft limit: at the hard one, `memory_max_size`, Z3's parser ends the process.
        z3.set_param("memory_high_watermark_mb", ceil(min((self._memory_gb or 0) * 1024, NO_LIMIT)))
        self._context = z3.Context()

    def add(self, term: Term) -> None:
        self._script.assert_(term)

    def scope(self) -> AbstractContextManager[None]:
        """What is added inside is forgotten afterwards. Z3 simplifies an assertion better than an assumption."""
        return self._script.scope()

    def check(self, *assumptions: Term) -> bool:
        return bool(self.check_until(inf, *assumptions))

    def check_until(self, until: float, *assumptions: Term) -> bool | None:
        """Answers like `check`, or with None if there is no answer by the time `until`."""
        if self._is_broken:
            raise Exhausted(OUT_OF_MEMORY)
        if any(term.op is CONST and not term.lo for term in assumptions):
            return False
        self._budget.statistics.count("SMT calls")
        symbols = " ".join([self._script.symbol(term) for term in assumptions])
        seconds = min(self._budget.seconds_left(), max(until - monotonic(), LEAST_SECONDS))
        self._script.write(f"(set-option :timeout {ceil(min(seconds * 1000 + 1, NO_LIMIT))})")
        answer = self._ask(f"(check-sat-assuming ({symbols}))")
        if answer in ("sat", "unsat"):
            return answer == "sat"
        self._budget.seconds_left()
        if monotonic() >= until:
            return None
        reason = self._ask("(get-info :reason-unknown)").partition(" ")[2][:-1].strip('"')
        if self._is_about_memory(reason):
            raise Exhausted(OUT_OF_MEMORY)
        raise Undecided(f"Z3 gave up: {reason}")

    def values(self, variables: Sequence[Term]) -> list[int]:
        known = [variable for variable in variables if self._script.mentions(variable)]
        symbols = " ".join([self._script.symbol(variable) for variable in known])
        found = read_values(self._ask(f"(get-value ({symbols}))"), known) if known else {}
        return [found[variable] if variable in found else default_value(variable) for variable in variables]

    def _ask(self, command: str) -> str:
        z3 = self._z3
        self._script.write(command)
        try:
            return str(z3.Z3_eval_smtlib2_string(self._context.ref(), self._script.take())).strip()
        except z3.Z3Exception as error:
            if not self._is_about_memory(str(error)):
                raise InternalFault(f"Z3 refused a query: {error}") from error
            self._is_broken = True  # a command was lost, so later answers could be wrong
            raise Exhausted(OUT_OF_MEMORY) from error

    def _is_about_memory(self, message: str) -> bool:
        return self._memory_gb is not None and any(word in message for word in ("memory", "memout", "canceled"))
