"""Deciding an SMT-LIB script that is not trusted. The solver parses it, but only once we know what it asks for."""

from __future__ import annotations

import re
from contextlib import suppress
from enum import StrEnum
from itertools import accumulate, pairwise, repeat

from verifier.core.limits import OUT_OF_MEMORY, Undecided, is_lack_of_memory

COMMANDS = (
    *("declare-const", "declare-fun", "declare-sort", "declare-datatype", "declare-datatypes"),
    *("define-const", "define-fun", "define-sort", "assert"),
)

# Narrower than the standard wherever solvers read it differently, as they do a backslash, a string or `#|`.
_TOKEN = re.compile(r"[()]|\|[ -\[\]-{}~]*\||\#[xb][0-9A-Fa-f]+|:?[A-Za-z0-9~!@$%^&*_+=<>.?/-]+")
_TOKEN_OR_STRAY = re.compile(rf";[^\r\n]*|({_TOKEN.pattern}|[^ \t\r\n])")  # a comment gives an empty string
_NESTING = {"(": 1, ")": -1}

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


def are_satisfiable(commands: str, checker: Checker) -> bool:
    """The commands must be vetted. Raises Refused or Undecided. Nothing here limits the time that it takes."""
    return (_by_cvc5 if checker is Checker.CVC5 else _by_z3)(commands)


def vetted_text(script: str) -> str:
    """The commands before `check-sat`, put together again from their tokens and without comments."""
    return "\n".join(map(" ".join, vetted(script)))


def vetted(script: str) -> list[list[str]]:
    """The tokens of each command before `check-sat`. There may be millions, so no loop in Python runs over them."""
    tokens = list(filter(None, _TOKEN_OR_STRAY.findall(script)))
    if strays := [token for token in set(tokens) if not _TOKEN.fullmatch(token)]:
        raise Refused(f"it has a stray {min(strays)!a}")
    depths, ends = list(accumulate(map(_NESTING.get, tokens, repeat(0)))), [0]
    while (start := ends[-1]) < len(tokens):
        if tokens[start] != "(":
            raise Refused(f"it has a stray {tokens[start][:20]!a}")
        try:
            ends.append(depths.index(0, start) + 1)
        except ValueError:
            raise Refused("it does not end with (check-sat)") from None
    commands = [tokens[start:end] for start, end in pairwise(ends)]
    if commands[-1:] != [["(", "check-sat", ")"]]:
        raise Refused("it does not end with (check-sat)")
    if commands[0][1] != "set-logic":
        raise Refused("it does not start with set-logic")
    for command in commands[1:-1]:
        if command[1] not in COMMANDS:
            raise Refused(f"it has the command {command[1][:40]}, and may only declare, define, assert and check once")
    return commands[:-1]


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
    except (RuntimeError, MemoryError) as error:
        raise _failure("cvc5", error) from None
    if not (answer.isSat() or answer.isUnsat()):
        raise Undecided(f"cvc5 answers {answer}")
    return bool(answer.isSat())


def _failure(solver: str, error: Exception) -> Exception:
    return Undecided(OUT_OF_MEMORY) if is_lack_of_memory(error) else Refused(f"{solver} rejects it: {error}")


def _by_z3(commands: str) -> bool:
    import z3  # type: ignore[import-untyped]

    solver = z3.Solver(ctx=z3.Context())
    try:
        solver.from_string(commands)
        answer = solver.check()
    except z3.Z3Exception as error:
        raise _failure("Z3", error) from None
    if answer == z3.unknown:
        raise Undecided(f"Z3 gave up: {solver.reason_unknown()}")
    return bool(answer == z3.sat)
