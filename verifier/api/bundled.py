"""The models that ship with the package: a folder of sources each, described by its `manifest.toml`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from verifier.core.files import BUNDLED
from verifier.core.model import Defaults
from verifier.core.records import dataclass


@dataclass(frozen=True)
class Variant:
    description: str
    file: Path
    config: Path | None
    defines: Mapping[str, str]


@dataclass(frozen=True)
class BundledModel:
    name: str
    size: str  # the parameter that `n` sets
    defaults: Defaults
    original: Variant
    variants: Mapping[str, Variant]


def bundled_models() -> dict[str, BundledModel]:
    return {name: _read_manifest(path) for name, path in _manifests().items()}


def defaults_for(model: str | Path) -> Defaults:
    """The defaults in a bundled model's manifest. A model that is given as a file has none."""
    bundled = find_bundled(model)
    return bundled.defaults if bundled else Defaults()


def find_bundled(model: str | Path) -> BundledModel | None:
    """Only a bare name is a bundled model, whatever the current folder holds: `./name` and a Path mean a file."""
    manifest = _manifests().get(model) if isinstance(model, str) else None
    return _read_manifest(manifest) if manifest else None


def _manifests() -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(BUNDLED.glob("*/manifest.toml"))}


def _read_manifest(path: Path) -> BundledModel:
    import tomllib

    manifest = tomllib.loads(path.read_text(encoding="utf-8"))

    def variant(entry: Mapping[str, Any]) -> Variant:
        config = path.parent / entry["config"] if "config" in entry else None
        file = path.parent / entry.get("file", manifest["file"])
        defines = {name: str(value) for name, value in entry.get("defines", {}).items()}
        return Variant(entry["description"], file, config, defines)

    return BundledModel(
        name=path.parent.name,
        size=manifest["size"],
        defaults=Defaults(**manifest.get("defaults", {})),
        original=variant(manifest),
        variants={name: variant(entry) for name, entry in manifest.get("variants", {}).items()},
    )
