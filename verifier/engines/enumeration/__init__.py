"""The search of every reachable state in machine code, on all cores, with the interpreter behind it."""
