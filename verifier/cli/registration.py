"""From a command's function to what typer calls."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any

from typer import Context

from verifier.cli.options import Shared
from verifier.cli.output import print_report
from verifier.core.limits import Undecided
from verifier.core.results import Report, Result, Verdict


def as_job(command: Callable[..., int]) -> Callable[..., None]:
    """For typer: take the command's options, with those of `Shared` in place of `shared`, and queue the call."""
    own = dict(inspect.signature(command).parameters)
    takes_shared = own.pop("shared", None) is not None
    shared = list(inspect.signature(Shared).parameters.values()) if takes_shared else []

    def run(options: dict[str, Any]) -> int:
        if takes_shared:
            options["shared"] = Shared(**{field.name: options.pop(field.name) for field in fields(Shared)})
        try:
            return command(**options)
        except Undecided as problem:  # with nothing to report
            model, names = options["shared"].model, options.get("properties")
            results = [Result(name, Verdict.UNKNOWN, "none", reason=str(problem)) for name in names or [model]]
            return print_report(Report(model, {}, results), options["shared"])

    def queue(context: Context, **options: Any) -> None:
        context.obj.append(partial(run, options))

    # The model comes first, before any argument of the command's own.
    parameters = [inspect.signature(queue).parameters["context"], *shared[:1], *own.values(), *shared[1:]]
    signature = inspect.Signature([parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters])
    vars(queue)["__signature__"] = signature
    queue.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    queue.__name__, queue.__doc__ = command.__name__, command.__doc__
    return queue
