"""Twenty protocols from the literature, in different styles and with no inductive invariant."""

from __future__ import annotations

import shutil
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
PROPERTY = "Safe"


@dataclass(frozen=True)
class Protocol:
    name: str
    open: Sequence[str]
    fault: Sequence[str]  # a text that occurs once in the module, and what replaces it
    held_out: bool = False

    def written(self, folder: Path, is_faulty: bool) -> Path:
        """A copy of the module, beside the configuration of a small instance."""
        text, (right, wrong) = (FOLDER / f"{self.name}.tla").read_text(), self.fault
        assert text.count(right) == 1, f"{self.name} must have `{right}` once"
        shutil.copy(FOLDER / f"{self.name}.cfg", folder)
        (module := folder / f"{self.name}.tla").write_text(text.replace(right, wrong) if is_faulty else text)
        return module


PROTOCOLS = [Protocol(name, **each) for name, each in tomllib.loads((FOLDER / "protocols.toml").read_text()).items()]
