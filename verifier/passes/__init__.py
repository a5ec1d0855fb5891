"""Passes, which rewrite one system into another and can map its runs back."""
