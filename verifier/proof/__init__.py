"""The evidence for a verdict: proof obligations and replayed traces."""
