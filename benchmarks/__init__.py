"""The benchmarks, each run as `python -m benchmarks.NAME`, and the drivers of the peers."""
