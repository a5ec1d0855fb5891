"""Saved traces: reading one, finding the run of the model that it records, and testing properties along that run."""
