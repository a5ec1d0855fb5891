"""What a shell offers for the values of options. typer completes commands and options by itself."""

import os
from collections.abc import Callable, Collection
from glob import escape, glob

from typer import Context

from verifier.api.bundled import bundled_models
from verifier.api.languages import SUFFIXES

Completer = Callable[[str], list[str]]


def among(words: Collection[str]) -> Completer:
    return lambda incomplete: list(words)  # typer keeps those that begin as the incomplete word does


def files(*suffixes: str) -> Completer:
    """Folders, and the files with these suffixes. The suffix "" stands for any."""

    def complete(incomplete: str) -> list[str]:
        paths = sorted(glob(f"{escape(incomplete)}*"))
        fitting = [each for each in paths if os.path.isdir(each) or each.lower().endswith(suffixes)]
        found = [os.path.join(each, "") if os.path.isdir(each) else each for each in fitting]
        if len(found) == 1 and os.path.isdir(found[0]):  # a shell would end the word after a lone offer
            inside = complete(found[0])
            return inside if suffixes and inside else found + inside
        return found

    return complete


def models(incomplete: str) -> list[str]:
    return [*bundled_models(), *files(*SUFFIXES)(incomplete)]


def variants(context: Context) -> list[str]:
    """Those of the bundled model that is named already, or else of all."""
    bundled, words = bundled_models(), [context.params.get("model"), *context.args]
    named = [model for name, model in bundled.items() if name in words] or bundled.values()
    return [variant for model in named for variant in model.variants]
