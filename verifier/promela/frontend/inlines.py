"""Inlines. A call is the body with each parameter replaced by the tokens of its argument."""

from __future__ import annotations

from verifier.core.errors import InputError
from verifier.core.source import Location
from verifier.promela.calls import inlined
from verifier.promela.frontend.scopes import Inline, take_name
from verifier.promela.frontend.tokens import Cursor, Limits, Token


def read_inline(cursor: Cursor) -> Inline:
    cursor.expect("(")
    parameters = [] if cursor.token.text == ")" else cursor.separated(lambda: take_name(cursor).text)
    cursor.expect(")")
    return Inline(tuple(parameters), cursor.braced())


def expand_call(cursor: Cursor, inline: Inline, limits: Limits) -> list[Token]:
    name = cursor.take()
    cursor.expect("(")
    given = [] if cursor.token.text == ")" else cursor.separated(lambda: _argument(cursor))
    cursor.expect(")")
    if len(given) != len(inline.parameters):
        message = f"the inline `{name.text}` takes {len(inline.parameters)} argument(s), not {len(given)}"
        raise InputError(message, name.location)
    arguments = dict(zip(inline.parameters, given, strict=True))
    limits.spend(sum(len(arguments.get(token.text, (token,))) for token in inline.body), name.location)
    tokens = []
    places: dict[int, Location] = {}  # the tokens of a macro's expansion go on sharing theirs
    call = name.site or name.location
    for token in inline.body:
        if id(token.location) not in places:
            places[id(token.location)] = inlined(token.location, call)
        token = token._replace(location=places[id(token.location)])
        if token.text not in arguments:
            tokens.append(token)
            continue
        for index, part in enumerate(arguments[token.text]):
            origin = token if token.use else part
            layout = (False, part.spaced) if index else (token.starts_line, token.spaced)
            tokens.append(Token(part.text, origin.location, *layout, origin.use, site=token.location))
    return tokens


def _argument(cursor: Cursor) -> list[Token]:
    start, depth = cursor.position, 0
    while cursor.token.text and (depth or cursor.token.text not in (",", ")")):
        text = cursor.take().text
        depth += (text in ("(", "[")) - (text in (")", "]"))
    if cursor.position == start:
        raise cursor.unexpected("an argument")
    return cursor.tokens[start : cursor.position]
