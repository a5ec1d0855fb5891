"""Engines in worker processes, under limits on time, memory and cores. The first verdict on a property wins."""
