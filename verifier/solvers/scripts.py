"""Deciding an SMT-LIB script that is not trusted. The solver parses it, but only once we know what it asks for."""

from __future__ import annotations

import re
from contextlib import suppress
from enum import StrEnum

from verifier.core.limits import Undecided

COMMANDS = (
    *("declare-const", "declare-fun", "declare-sort", "declare-datatype", "declare-datatypes"),
    *("define-const", "define-fun", "define-sort", "assert"),
)

# Narrower than the standard wherever solvers read it differently, as they do a backslash, a string or `#|`.
_TOKEN = re.compile(
    r"(?P<skipped>[ \t\r\n]+|;[^\r\n]*)|[()]|\|[ -\[\]-{}~]*\||\#[xb][0-9A-Fa-f]+|:?[A-Za-z0-9~!@$%^&*_+=<>.?/-]+"
    r"|(?P<bad>.)",
    re.DOTALL,
)

# By default cvc5 gives up on quantifiers once no pattern matches. Each of these ways to go on gets a little effort,
# and then the first gets all the time there is. That one leaves quantifiers as narrow as they are written.
NARROWLY = {"enum-inst": "true", "prenex-quant": "none"}
_INSTANTIATIONS = (NARROWLY, {"enum-inst": "true"}, {"mbqi": "true"}, {"finite-model-find": "true"})
_EFFORT = 300_000  # in cvc5's resource units, which are the same on every machine


class Checker(StrEnum):
    CVC5 = "cvc5"
    Z3 = "z3"


class Refused(Exception):
    """The script is malformed, or does more than declare, define, assert and check once."""


def is_satisfiable(script: str, checker: Checker) -> bool:
    """Raises Refused or Undecided. Nothing here limits the time that it takes."""
    return (_by_cvc5 if checker is Checker.CVC5 else _by_z3)(_vetted(script))


def _vetted(script: str) -> str:
    """The commands before `check-sat`, put together again from their tokens and without comments."""
    commands: list[list[str]] = []
    depth = 0
    for token in _TOKEN.finditer(script):
        if token.lastgroup == "skipped":
            continue
        if token.lastgroup == "bad" or (not depth and token[0] != "("):
            raise Refused(f"line {script.count(chr(10), 0, token.start()) + 1} has a stray {token[0][:20]!a}")
        if not depth:
            commands.append([])
        commands[-1].append(token[0])
        depth += (token[0] == "(") - (token[0] == ")")
    if depth or commands[-1:] != [["(", "check-sat", ")"]]:
        raise Refused("it does not end with (check-sat)")
    if commands[0][1] != "set-logic":
        raise Refused("it does not start with set-logic")
    for command in commands[1:-1]:
        if command[1] not in COMMANDS:
            raise Refused(f"it has the command {command[1][:40]}, and may only declare, define, assert and check once")
    return "\n".join(" ".join(command) for command in commands[:-1])


def _by_cvc5(commands: str) -> bool:
    # The standard counts `div` and `mod` by a constant as nonlinear. cvc5 does not, and may never finish on them
    # with its nonlinear methods. It refuses what is really nonlinear in a linear logic.
    if commands.startswith(nonlinear := "( set-logic QF_NIA )"):
        with suppress(Refused):
            return _by_cvc5(f"( set-logic QF_LIA ){commands.removeprefix(nonlinear)}")
    if not commands.startswith("( set-logic QF_"):
        for options in _INSTANTIATIONS:
            with suppress(Undecided):
                return by_cvc5_with(commands, options | {"rlimit-per": str(_EFFORT)})
        return by_cvc5_with(commands, _INSTANTIATIONS[0])
    return by_cvc5_with(commands, {})


def by_cvc5_with(commands: str, options: dict[str, str]) -> bool:
    import cvc5  # type: ignore[import-untyped]

    solver = cvc5.Solver(cvc5.TermManager())
    for option, value in {"incremental": "false", **options}.items():
        solver.setOption(option, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, commands, "script")
    try:
        while not (command := parser.nextCommand()).isNull():
            if complaint := command.invoke(solver, parser.getSymbolManager()).strip():
                raise RuntimeError(complaint)
        answer = solver.checkSat()
    except RuntimeError as error:
        raise Refused(f"cvc5 rejects it: {error}") from None
    if not (answer.isSat() or answer.isUnsat()):
        raise Undecided(f"cvc5 answers {answer}")
    return bool(answer.isSat())


def _by_z3(commands: str) -> bool:
    import z3  # type: ignore[import-untyped]

    solver = z3.Solver(ctx=z3.Context())
    try:
        solver.from_string(commands)
        answer = solver.check()
    except z3.Z3Exception as error:
        raise Refused(f"Z3 rejects it: {error}") from None
    if answer == z3.unknown:
        raise Undecided(f"Z3 gave up: {solver.reason_unknown()}")
    return bool(answer == z3.sat)
