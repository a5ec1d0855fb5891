"""Differential testing on generated models. It is not part of the wheel; docs/testing.md has the commands."""
