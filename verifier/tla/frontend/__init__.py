"""From TLA+ files to a `Specification`."""

from verifier.tla.frontend.loading import load_specification

__all__ = ["load_specification"]
