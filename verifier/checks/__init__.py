"""The checks at a fixed size, each from a model to a report."""
