"""One SMT-LIB file for all obligations of a proof: writing it, and taking apart one that is not trusted.

The file defines the system once. Each obligation is a Boolean definition that is true of its counterexamples, and the
only assertion is their disjunction. So the file is unsatisfiable exactly if each obligation is by itself.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from verifier.core.script import LINEAR, NONLINEAR, Script, Witness, preamble
from verifier.solvers.scripts import Refused, vetted

# No solver gives such a symbol a meaning of its own, so a definition that is left out cannot change another's.
_OURS = re.compile(r"obligation\.\d+|\$.+|[^?].*@.+")
_WORD = r"(?:\|[^|]*\||[^ |]+)"  # a token of a command that was vetted, and never a piece of a quoted symbol
_TOKEN = re.compile(_WORD)
_FUNCTION = re.compile(rf"\( define-fun {_WORD} \( ((?:\( {_WORD} \w+ \) )*)\) (Bool|Int) (.*) \)")


def symbol_of(number: int) -> str:
    return f"obligation.{number}"


def shared_text(obligations: Sequence[tuple[str, str, Script]]) -> str:
    """The file, given each obligation's comment, symbol and script."""
    sections = [preamble(each for _, _, script in obligations for each in script.definitions)]
    for comment, symbol, script in obligations:
        denial = "\n ".join([*(script.assumptions or ["true"]), f"(not {script.conclusion})"])
        sections.append(f"{comment}(define-fun {symbol} () Bool (and\n {denial}))\n\n")
    cases = "".join(f"\n {symbol}" for _, symbol, _ in obligations)
    return f"{''.join(sections)}; Some obligation is false.\n(assert (or false{cases}))\n(check-sat)\n"


class _Command(NamedTuple):
    place: int
    text: str
    needs: list[str]  # the earlier symbols that it mentions


class SharedFile:
    """The constructor raises Refused unless the text has just these obligations, and asserts nothing else."""

    def __init__(self, text: str, obligations: Sequence[str]) -> None:
        logic, *commands = vetted(text)
        if not commands or commands.pop() != ["(", "assert", "(", "or", "false", *obligations, ")", ")"]:
            raise Refused("it does not end by asserting that one of the index's obligations is false")
        if logic[2:] not in ([LINEAR, ")"], [NONLINEAR, ")"]):
            raise Refused(f"its logic is neither {LINEAR} nor {NONLINEAR}")
        self._logic = " ".join(logic)
        self._meanings: dict[str, str] = {}
        self._commands: dict[str, _Command] = {}
        for tokens in commands:
            self._add(tokens)
        if missing := [symbol for symbol in obligations if symbol not in self._commands]:
            raise Refused(f"it does not define {missing[0][:40]}")
        # The solver has to read these too, or the file as a whole might be malformed.
        unused = self._commands.keys() - self._needed(obligations)
        self._roots = {symbol: [symbol] if place else [symbol, *unused] for place, symbol in enumerate(obligations)}

    def commands(self, obligation: str) -> str:
        """The vetted commands that are satisfiable if this obligation is false."""
        needed = sorted(self._commands[symbol] for symbol in self._needed(self._roots[obligation]))
        return "\n".join([self._logic, *(each.text for each in needed), f"( assert {obligation} )"])

    def size(self, obligation: str) -> int:
        return sum(len(self._commands[symbol].text) for symbol in self._needed([obligation]))

    def meaning(self, symbol: str) -> str:
        """A checksum of the symbol's definition and of all that it mentions. The names of functions play no part."""
        for each in sorted(self._needed([symbol]) - self._meanings.keys(), key=lambda x: self._commands[x].place):
            _, text, needs = self._commands[each]
            if text.startswith(start := "( define-fun "):
                text = _TOKEN.sub("", text.removeprefix(start), count=1)
            if needs:  # no token has a brace, so none can pass for a checksum
                known = {need: f"{{{self._meanings[need]}}}" for need in needs}
                text = " ".join(known.get(_plain(token), token) for token in _TOKEN.findall(text))
            self._meanings[each] = sha256(text.encode()).hexdigest()
        return self._meanings[symbol]

    def witness(self, symbol: str) -> Witness:
        """Raises Refused unless the file has such a function, which mentions nothing but its parameters."""
        command = self._commands.get(_plain(symbol))
        if not (command and (found := _FUNCTION.fullmatch(command.text))):
            raise Refused(f"it has no function {symbol[:40]}")
        signature, sort, body = found.groups()
        if any(_OURS.fullmatch(_plain(token)) for token in set(_TOKEN.findall(body))):
            raise Refused(f"{symbol[:40]} mentions more than its parameters")
        tokens = _TOKEN.findall(signature)
        return Witness(tuple(zip(tokens[1::4], tokens[2::4], strict=True)), sort, body)

    def _add(self, tokens: list[str]) -> None:
        if tokens[1] not in ("declare-const", "define-fun"):
            raise Refused(f"it has the command {tokens[1]} among its definitions")
        symbol = _plain(tokens[2])
        if not _OURS.fullmatch(symbol) or symbol in self._commands:
            raise Refused(f"it may not define {symbol[:40]} there")
        mentioned = set(map(_plain, set(tokens[3:])))
        if "!" in mentioned:
            raise Refused("it has an annotation, which could define a symbol")
        needs = [each for each in mentioned if each in self._commands]
        self._commands[symbol] = _Command(len(self._commands), " ".join(tokens), needs)

    def _needed(self, symbols: Iterable[str]) -> set[str]:
        needed, waiting = set[str](), list(symbols)
        while waiting:
            if (symbol := waiting.pop()) not in needed:
                needed.add(symbol)
                waiting += self._commands[symbol].needs
        return needed


def readable(commands: str) -> str:
    """Vetted commands as a script that stands alone."""
    return re.sub(r"(\|[^|]*\|)|(?<=\() | (?=\))", r"\1", commands) + "\n(check-sat)\n"


def _plain(token: str) -> str:
    """In SMT-LIB, `|x|` and `x` are one symbol."""
    return token.strip("|")
