"""One driver for SPIN and one for TLC, which the benchmarks, the tests and the campaign share."""
