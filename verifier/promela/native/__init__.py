"""A Promela program in machine code. Expressions are generated for each program, and the rest is driven by tables.

The code evaluates at least what the interpreter does, and fails wherever that is undefined.
"""
