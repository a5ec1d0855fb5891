"""The options that commands share, each defined once."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Annotated, Any

from typer import Argument, Context, Option

from verifier.api import Limits
from verifier.api.loading import load
from verifier.core.errors import InputError
from verifier.core.model import Model

Properties = Annotated[
    list[str] | None,
    Option("-p", "--property", metavar="NAME", help="Only this property: a definition or a formula. Repeatable."),
]
Reach = Annotated[
    list[str] | None,
    Option("--reach", metavar="EXPR", help="Ask for a run to a state where this is true. Repeatable."),
]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else, on standard output.")]


@dataclass(frozen=True)
class Shared:
    """What every command that reads a model takes."""

    model: Annotated[str, Argument(metavar="MODEL", help="A TLA+ or Promela file, or a name from `verify models`.")]
    config: Annotated[
        str | None, Option(metavar="FILE", help="The TLC configuration. Default: the .cfg named like the module.")
    ] = None
    define: Annotated[
        list[str] | None,
        Option("-D", "--define", metavar="NAME=VALUE", help="A TLA+ constant or Promela macro. Repeatable."),
    ] = None
    n: Annotated[str | None, Option("--n", metavar="N", help="A bundled model's size; for a file, -D N=N.")] = None
    spec: Annotated[str | None, Option(metavar="NAME", help="Another TLA+ specification formula.")] = None
    variant: Annotated[str | None, Option(metavar="NAME", help="A bundled model with a named fault.")] = None
    include: Annotated[
        list[str] | None,
        Option("-I", "--include", metavar="DIR", help="Another folder of modules or included files. Repeatable."),
    ] = None
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="What is undecided after this long is `unknown`.")
    ] = None
    memory: Annotated[float | None, Option(metavar="GB", help="The most memory that the solver may take.")] = None
    jobs: Annotated[int | None, Option(metavar="J", help="The most processes to use.")] = None
    json: Json = False

    def __post_init__(self) -> None:
        for option, limit in [("--timeout", self.timeout), ("--memory", self.memory), ("--jobs", self.jobs)]:
            if limit is not None and not 0 < limit < float("inf"):
                raise InputError(f"{option} takes a positive number, not {limit}")

    @property
    def limits(self) -> Limits:
        return Limits(self.timeout, self.memory, self.jobs)

    def load(self) -> Model:
        return load(
            self.model,
            config=self.config,
            defines=_definitions(self.define or ()),
            n=self.n,
            variant=self.variant,
            include=self.include or (),
            spec=self.spec,
        )


def _definitions(words: Sequence[str]) -> dict[str, str]:
    defines: dict[str, str] = {}
    for word in words:
        name, _, value = (part.strip() for part in word.partition("="))
        if not name or not value:
            raise InputError(f"-D takes NAME=VALUE, not `{word}`")
        if defines.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice, as {defines[name]} and as {value}")
    return defines


def as_job(command: Callable[..., int]) -> Callable[..., None]:
    """For typer: take the command's options, with those of `Shared` in place of `shared`, and queue the call."""
    own = dict(inspect.signature(command).parameters)
    takes_shared = own.pop("shared", None) is not None
    shared = list(inspect.signature(Shared).parameters.values()) if takes_shared else []

    def run(options: dict[str, Any]) -> int:
        if takes_shared:
            options["shared"] = Shared(**{field.name: options.pop(field.name) for field in fields(Shared)})
        return command(**options)

    def queue(context: Context, **options: Any) -> None:
        context.obj.append(partial(run, options))

    parameters = [inspect.signature(queue).parameters["context"], *own.values(), *shared]
    signature = inspect.Signature([parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters])
    vars(queue)["__signature__"] = signature
    queue.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    queue.__name__, queue.__doc__ = command.__name__, command.__doc__
    return queue
