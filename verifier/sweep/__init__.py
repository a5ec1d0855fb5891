"""Runs independent jobs, on local processes or on a cluster. It knows nothing of what they check."""
