"""The algorithms that decide properties. They know neither language."""
