"""Differential testing on generated models. It is not in the wheel; docs/internals/testing.md has the commands."""
