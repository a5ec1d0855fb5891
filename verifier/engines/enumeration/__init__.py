"""Breadth-first search of the compiled system, many states at a time, as arrays.

It is for models of up to some millions of states whose data is too entangled for BDDs, such as queues of
timestamps. It is explicit search, so `--engine symbolic` leaves it out.
"""
