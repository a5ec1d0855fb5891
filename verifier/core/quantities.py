"""Amounts of time and memory as people write them, such as `1h30m` and `512M`."""

from __future__ import annotations

import re
from math import inf, nan

from verifier.core.errors import InputError

_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)\s*"
_SECONDS = {"d": 86_400.0, "h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001}  # in the order in which they are written
_GIGABYTES = {"k": 2.0**-20, "m": 2.0**-10, "g": 1.0, "t": 2.0**10}


def seconds_in(text: str, option: str) -> float:
    """Raises InputError, which names the option, unless the text is a positive duration."""
    found = re.fullmatch("".join(rf"(?:{_NUMBER}{unit}\s*)?" for unit in _SECONDS), text.strip().lower())
    parts = zip(found.groups("0"), _SECONDS.values(), strict=True) if found else ()
    seconds = sum(float(number) * unit for number, unit in parts) if found else _plain(text)
    return _positive(seconds, f"{option} takes a positive number of seconds, or a time such as 10m or 1h30m", text)


def gigabytes_in(text: str, option: str) -> float:
    """Raises InputError, which names the option, unless the text is a positive size. Units are powers of 1024."""
    found = re.fullmatch(rf"{_NUMBER}([kmgt])(?:i?b|i)?", text.strip().lower())
    gigabytes = float(found[1]) * _GIGABYTES[found[2]] if found else _plain(text)
    return _positive(gigabytes, f"{option} takes a positive number of gigabytes, or a size such as 4G or 512M", text)


def _plain(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return nan


def _positive(amount: float, expected: str, text: str) -> float:
    if not 0 < amount < inf:
        raise InputError(f"{expected}, not `{text}`")
    return amount
