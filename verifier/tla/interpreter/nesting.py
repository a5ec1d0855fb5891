"""Python source that is indented deeper than Python's tokenizer allows, as a syntax tree, which has no such limit."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from itertools import groupby

_DEEPEST = 90  # the tokenizer takes 100 levels


def compilable(lines: Sequence[tuple[int, str]]) -> str | ast.Module:
    """What `compile` takes for these lines, each with its depth."""
    return _text(lines) if max(depth for depth, _ in lines) < _DEEPEST else _tree(lines, 0)


def _text(lines: Sequence[tuple[int, str]]) -> str:
    return "\n".join(" " * depth + text for depth, text in lines)


def _tree(lines: Sequence[tuple[int, str]], first_row: int) -> ast.Module:
    """Parses each block that lies too deep by itself, and puts it in the place of a `pass`."""
    shallow = [(0, "")] * first_row
    blocks: dict[int, list[ast.stmt]] = {}
    for is_deep, group in groupby(lines, key=lambda line: line[0] >= _DEEPEST):
        run = list(group)
        if is_deep:
            blocks[len(shallow) + 1] = _tree([(depth - _DEEPEST, text) for depth, text in run], len(shallow)).body
            run = [(_DEEPEST, "pass"), *[(0, "")] * (len(run) - 1)]
        shallow += run
    tree = ast.parse(_text(shallow))
    for node in list(ast.walk(tree)):
        for suite in (getattr(node, name, None) for name in ("body", "orelse")):
            if isinstance(suite, list) and suite and isinstance(suite[0], ast.Pass):
                suite[:] = blocks.get(suite[0].lineno, suite)
    return tree
