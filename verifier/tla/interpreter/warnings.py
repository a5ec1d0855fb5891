"""What is defined, and yet likely to be a mistake."""

from __future__ import annotations

from verifier.core.source import Location
from verifier.tla.display import abbreviated
from verifier.tla.values import Value


class Warnings:
    """Each place is reported once, with the first value that was met there."""

    def __init__(self) -> None:
        self._messages: dict[str, str] = {}

    def outside_domain(self, at: Location, key: Value) -> None:
        if str(at) not in self._messages:
            self._messages[str(at)] = f"an EXCEPT changes nothing, as {abbreviated(key)} is outside the domain"

    def messages(self) -> list[str]:
        return [f"{place}: {message}" for place, message in self._messages.items()]
