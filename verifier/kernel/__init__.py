"""Machine code from Python alone: a small language of integers, its compiler, and what its programs run on."""
