"""Kernel source: how processes take steps, which is the same for every program."""
