"""All that a search depends on, each under the name by which a refusal mentions it."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

import verifier
from verifier.core.model import Model
from verifier.core.results import Name, PremiseKind

_NAMED_DIFFERENCES = 3


def digest_of(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


def inputs_of(model: Model) -> list[str]:
    """The data files and environment variables that this process has read for the model."""
    return sorted(each.text for each in model.premises if each.kind is PremiseKind.INPUT)


def identity_of(model: Model, names: Sequence[Name], shortest: bool) -> dict[str, str]:
    texts: dict[str, list[str]] = {}  # by name alone, so that the model's folder can move
    for source in model.sources:
        texts.setdefault(source.path.name, []).append(source.text)
    defines = model.origin.get("defines", {})
    options = {name: value for name, value in model.origin.items() if name != "defines"}
    parts = {
        "the version or code of verify": _code(),
        **{f"the file {name}": each for name, each in texts.items()},
        **{f"the value of {x}": (model.parameters.get(x), defines.get(x)) for x in (*model.parameters, *defines)},
        **{f"the option {name}": each for name, each in options.items()},
        "the option shortest": shortest,
        "a data file or environment variable": inputs_of(model),
        "the list of properties": list(names),
    }
    return {name: digest_of(each) for name, each in parts.items()}


def difference(saved: Mapping[str, str], present: Mapping[str, str]) -> str:
    names = [name for name in {**present, **saved} if saved.get(name) != present.get(name)]
    return f"{' and '.join(names[:_NAMED_DIFFERENCES])} {'differ' if len(names) > 1 else 'differs'}"


@cache
def _code() -> str:
    root, digest = Path(verifier.__file__).parent, sha256(sys.byteorder.encode())
    for path in sorted(each for each in root.rglob("*") if each.suffix in (".py", ".tla")):
        digest.update(path.relative_to(root).as_posix().encode() + sha256(path.read_bytes()).digest())
    return digest.hexdigest()
