"""Detects a one-valued option that is given more than once. The parser would silently keep only the last value."""

from __future__ import annotations

from copy import copy
from typing import Any

from typer.core import TyperCommand

from verifier.cli.exits import remark
from verifier.core.errors import InputError

# These options say how an answer is sought, not what is asked, so a script may override an earlier value.
_LAST_WINS = frozenset({"timeout", "memory", "jobs", "engine", "solver"})


class OneValueCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        probe = copy(self)
        probe.params = [copy(parameter) for parameter in self.params]
        single = [each for each in probe.params if each.param_type_name == "option" and not each.multiple]
        single = [each for each in single if not getattr(each, "is_flag", False)]
        for option in single:
            option.multiple = True
        given = probe.make_parser(ctx).parse_args(list(args))[0]
        for option in () if ctx.resilient_parsing else single:  # a shell's completion wants no complaints
            values = given.get(str(option.name))
            if isinstance(values, list) and len(distinct := list(dict.fromkeys(values))) > 1:
                twice = f"{max(option.opts, key=len)} is given more than once, as {' and as '.join(distinct)}"
                if option.name not in _LAST_WINS:
                    raise InputError(f"{twice}; it takes one value")
                remark(f"note: {twice}; {values[-1]} is used")
        return super().parse_args(ctx, args)
