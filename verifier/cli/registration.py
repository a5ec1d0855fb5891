"""Wraps a command's function in the function that typer calls."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any

from typer import Context

from verifier.cli.exits import remark
from verifier.cli.options import TRACE_OPTIONS, Shared
from verifier.cli.output import print_report
from verifier.core.limits import Undecided
from verifier.core.results import Report, Result, Verdict
from verifier.report.statistics import statistics_lines

WITHOUT_TRACES = ("states", "export")


def as_job(command: Callable[..., int]) -> Callable[..., None]:
    """A function for typer that queues `command`. It takes the command's options, with `shared` expanded."""
    own = dict(inspect.signature(command).parameters)
    takes_shared = own.pop("shared", None) is not None
    shared = list(inspect.signature(Shared).parameters.values()) if takes_shared else []
    if command.__name__ in WITHOUT_TRACES:
        shared = [parameter for parameter in shared if parameter.name not in TRACE_OPTIONS]

    def run(options: dict[str, Any]) -> int:
        if not takes_shared:
            return command(**options)
        shared = Shared(**{field.name: options.pop(field.name) for field in fields(Shared) if field.name in options})
        try:
            code = command(shared, **options)
        except Undecided as problem:  # the command stopped before it had a report
            names = options.get("properties") or [shared.model]
            results = [Result(name, Verdict.UNKNOWN, "none", reason=str(problem)) for name in names]
            code = print_report(Report(shared.model, {}, results), shared)
        for line in statistics_lines(shared.statistics) if shared.stats and not shared.json else ():
            remark(line)
        return code

    def run_with_junit(options: dict[str, Any]) -> int:
        from verifier.cli.junit_file import reserved

        with reserved(options["junit"], options.get("model") or options["folder"]):
            return run(options)

    def queue(context: Context, **options: Any) -> None:
        context.obj.append(partial(run if options.get("junit") is None else run_with_junit, options))

    # The model comes first, before any argument of the command's own.
    parameters = [inspect.signature(queue).parameters["context"], *shared[:1], *own.values(), *shared[1:]]
    signature = inspect.Signature([parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters])
    vars(queue)["__signature__"] = signature
    queue.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    queue.__name__, queue.__doc__ = command.__name__, command.__doc__
    return queue
