"""`verify models`."""

from verifier.api.bundled import bundled_models
from verifier.cli.options import Json
from verifier.cli.output import print_models


def models(json: Json = False) -> int:
    """List the bundled models and their variants."""
    print_models(bundled_models().values(), json)
    return 0
