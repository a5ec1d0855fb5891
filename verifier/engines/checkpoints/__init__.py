"""Checkpoints: what a long search leaves in a folder, so that a later run can go on from there."""
