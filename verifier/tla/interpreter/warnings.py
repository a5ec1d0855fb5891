"""What has a value here, and yet is likely to be a mistake, or has no value in TLC."""

from __future__ import annotations

from verifier.core.source import Location, remark_at
from verifier.tla.display import abbreviated
from verifier.tla.values import Value


class Warnings:
    """Each place is reported once, with the first value that was met there."""

    def __init__(self) -> None:
        self._messages: dict[tuple[str, str], str] = {}  # by line and construct

    def outside_domain(self, at: Location, key: Value) -> None:
        if (str(at), "EXCEPT") not in self._messages:
            self._messages[str(at), "EXCEPT"] = remark_at(
                at, f"an EXCEPT changes nothing, as {abbreviated(key)} is outside the domain"
            )

    def outsider(self, at: Location) -> None:
        if (str(at), "CHOOSE") not in self._messages:
            self._messages[str(at), "CHOOSE"] = remark_at(
                at, "a CHOOSE without a set is taken to be a model value of its own"
            )

    def messages(self) -> list[str]:
        return list(self._messages.values())
