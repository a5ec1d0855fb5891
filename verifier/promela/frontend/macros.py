"""Macro expansion as in C, after Prosser's algorithm (X3J11/86-196): a token carries the macros that made it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from verifier.core.errors import InputError
from verifier.core.records import dataclass
from verifier.core.source import Source
from verifier.promela.frontend.tokens import Limits, Token, span, spell, tokenize

VARIADIC = "__VA_ARGS__"


@dataclass(frozen=True)
class Macro:
    parameters: tuple[str, ...] | None  # None if it is used without parentheses
    body: Sequence[Token]


def _is_closed(tokens: Iterable[Token]) -> bool:
    """Whether the parenthesis that the tokens start with is closed among them."""
    return 0 in accumulate((token.text == "(") - (token.text == ")") for token in tokens)


class Expander:
    def __init__(self, macros: Mapping[str, Macro], limits: Limits) -> None:
        self._macros = macros
        self._limits = limits

    def expand(self, tokens: Sequence[Token], unfinished: list[Token] | None = None) -> list[Token]:
        """If `unfinished` is given, it takes a use whose arguments are still open where the tokens end."""
        pending, done = list(reversed(tokens)), []
        while pending:
            token = pending.pop()
            macro = self._macros.get(token.text)
            if token.text == "__LINE__":
                done.append(token._replace(text=str(token.location.line)))
            elif macro is None or token.text in token.expanded_from:
                done.append(token)
            elif macro.parameters is None:
                self._replace([token], macro.body, pending)
            elif pending and pending[-1].text == "(":
                if unfinished is not None and not _is_closed(reversed(pending)):
                    self._limits.spend(len(pending), token.location)
                    unfinished += [token, *reversed(pending)]
                    break
                use, arguments = self._take_call(token, macro.parameters, pending)
                with self._limits.nested(token.location):
                    self._replace(use, self._substitute(token, macro.body, arguments), pending)
            else:
                done.append(token)
        return done

    def _replace(self, use: Sequence[Token], body: Sequence[Token], pending: list[Token]) -> None:
        name, last = use[0], use[-1]
        made_by = (name.expanded_from & last.expanded_from) | {name.text}
        self._limits.spend(len(use) + len(body) + len(made_by) // 8, name.location)
        location = name.location if name.use else span(name.location, last.location)
        written = name.use or spell(use)
        for token in reversed(body):
            hidden = token.expanded_from | made_by if token.expanded_from else made_by
            pending.append(Token(token.text, location, False, token.spaced, written, hidden))
        if body:
            pending[-1] = pending[-1]._replace(starts_line=name.starts_line, spaced=name.spaced)
        elif pending and name.starts_line:
            pending[-1] = pending[-1]._replace(starts_line=True)

    def _take_call(
        self, name: Token, parameters: tuple[str, ...], pending: list[Token]
    ) -> tuple[list[Token], dict[str, list[Token]]]:
        use, depth = [name, pending.pop()], 0
        arguments: list[list[Token]] = [[]]
        is_variadic = VARIADIC in parameters
        while True:
            if not pending:
                raise InputError(f"the arguments of the macro `{name.text}` are never closed", name.location)
            token = pending.pop()
            use.append(token)
            depth += (token.text == "(") - (token.text == ")")
            if depth < 0:
                break
            if token.text == "," and not depth and not (is_variadic and len(arguments) == len(parameters)):
                arguments.append([])
            else:
                arguments[-1].append(token)
        self._limits.spend(len(use), name.location)
        if is_variadic and len(arguments) == len(parameters) - 1:
            arguments.append([])
        if len(arguments) != len(parameters) and (parameters or arguments != [[]]):
            raise InputError(
                f"the macro `{name.text}` takes {len(parameters)} argument(s), not {len(arguments)}", name.location
            )
        return use, dict(zip(parameters, arguments, strict=False))

    def _substitute(self, name: Token, body: Sequence[Token], arguments: Mapping[str, list[Token]]) -> list[Token]:
        result: list[Token] = []
        expanded: dict[str, list[Token]] = {}
        left_is_empty = True
        for index, token in enumerate(body):
            before = body[index - 1].text if index else ""
            after = body[index + 1].text if index + 1 < len(body) else ""
            if token.text == "##" or (token.text == "#" and after in arguments):
                continue
            if token.text not in arguments:
                part = [token]
            elif before == "#":
                quoted = spell(arguments[token.text]).replace("\\", "\\\\").replace('"', '\\"')
                self._limits.spend(len(quoted), name.location)
                part = [token._replace(text=f'"{quoted}"')]
            elif "##" in (before, after):
                part = arguments[token.text]
            else:
                if token.text not in expanded:
                    expanded[token.text] = self.expand(arguments[token.text])
                part = expanded[token.text]
            self._limits.spend(len(part), name.location)
            if before == "##" and part and not left_is_empty:
                result += self._paste(name, result.pop(), part[0]) + part[1:]
            elif part:
                result += [part[0]._replace(spaced=token.spaced), *part[1:]]
            left_is_empty = not part and (left_is_empty or before != "##")
        return result

    def _paste(self, name: Token, left: Token, right: Token) -> list[Token]:
        text = left.text + right.text
        self._limits.spend(len(text), name.location)
        if text[:2] in ("//", "/*"):
            raise InputError(f"`##` in the macro `{name.text}` makes `{text}`, which is no token", name.location)
        pasted = tokenize(Source(name.location.source.path, text))
        return [left._replace(text=token.text) for token in pasted]
