"""A specification in machine code, generated from its syntax with no types.

The code evaluates at least what the interpreter does, and fails wherever that is undefined. It may evaluate more,
since a failure only hands the state to the interpreter.
"""
