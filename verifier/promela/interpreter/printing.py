"""What `printf` and `printm` write."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from verifier.promela.program import Print

_DIRECTIVE = re.compile(r"\\(?P<escaped>.)|%%|%(?P<layout>[-+ 0]{0,4}\d{0,3})l?(?P<kind>[cdeiouxX])")
_ESCAPES = {"n": "\n", "t": "\t"}  # SPIN writes any other character as it is


def printed(statement: Print, values: Sequence[int], mtypes: Mapping[str, Mapping[int, str]]) -> str:
    """A directive that is unknown, or that has no argument left, stays as it is written."""
    arguments = zip(values, statement.families, strict=False)

    def filled(directive: re.Match[str]) -> str:
        if escaped := directive["escaped"]:
            return _ESCAPES.get(escaped, escaped)
        if not (kind := directive["kind"]):
            return "%"
        if (argument := next(arguments, None)) is None:
            return directive[0]
        (value, family), layout = argument, f"%{directive['layout']}"
        if kind == "e":
            return f"{layout}s" % mtypes.get(family, {}).get(value, value)
        return f"{layout}{kind}" % (value if kind in "di" else value % 2 ** (8 if kind == "c" else 32))

    return _DIRECTIVE.sub(filled, statement.format)
