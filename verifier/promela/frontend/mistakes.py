"""What to say when a model is written as if Promela were C."""

from __future__ import annotations

from verifier.core.errors import InputError
from verifier.promela.frontend.tokens import Cursor

_LOOP = "`do :: condition -> statements :: else -> break od`"
_BRANCH = "`if :: condition -> statements :: else -> statements fi`"
_FUNCTIONS = "Promela has no functions; write `inline name(x) { ... }`, or `init { ... }` for the main process"

FOR = f"Promela has no `for (...; ...; ...)`; write `for (i : 0 .. 9) {{ ... }}` or {_LOOP}"
RETURN = (
    "`return` needs an inline whose result is assigned, as in `x = f()`; "
    "to leave a process or an inline early, `goto` a label at its end"
)
# These are no keywords, so they are mistakes only where the model has not declared them.
FOREIGN_WORDS = {
    "while": f"Promela has no `while`; write {_LOOP}",
    "continue": "Promela has no `continue`; `goto` a label in front of the loop",
    "void": _FUNCTIONS,
    **{word: f"Promela has no `{word}`; write {_BRANCH}" for word in ("switch", "case", "then", "elif", "elseif")},
    **{word: f"Promela has no `{word}`; write `{word.lower()}`" for word in ("True", "False", "TRUE", "FALSE")},
    **{word: f"Promela has no `{word}`; write `{sign}`" for word, sign in (("and", "&&"), ("or", "||"), ("not", "!"))},
}


def missing_options(cursor: Cursor, word: str) -> InputError:
    """The cursor is just after an `if` or a `do` that no `::` follows."""
    if word == "if" and cursor.peek(-2).text == "else":
        hint = "Promela has no `else if`; give each case a `::` of its own in one `if`"
    else:
        hint = f"each option starts with `::`, as in {_BRANCH if word == 'if' else _LOOP}"
    return cursor.unexpected("`::`", hint)


def after_statement(cursor: Cursor) -> str:
    """The hint for a token that follows a whole statement on its line, if there is one."""
    text = cursor.token.text
    if text == "else":
        return "an `else` is an option of its own, so write `:: else`"
    if text == "=":
        return "only a variable can be assigned; to compare, write `==`"
    return FOREIGN_WORDS.get(text, "")


def for_operand(cursor: Cursor) -> str:
    """The hint for a token that cannot start an expression, if there is one."""
    text, before = cursor.token.text, cursor.peek(-1)
    if text == "=" and before.text == ":":
        return "an assignment is written `x = 1`"
    if text == "=" and not cursor.token.spaced and before.text in tuple("+-*/%&|^"):
        return f"Promela has no `{before.text}=`; write `x = x {before.text} 1`"
    return f"write `x{text}`, as a statement of its own" if text in ("++", "--") else ""


def at_top_level(cursor: Cursor) -> str:
    """The hint for a token that starts no declaration, proctype or claim, if there is one."""
    is_function = cursor.token.text == "(" and cursor.peek(-1).is_word
    return _FUNCTIONS if is_function else FOREIGN_WORDS.get(cursor.token.text, "")
