"""Compiles a program to guarded commands: one for each way that a process can start a step.

A step runs to the end of an atomic sequence, and on through local statements that no property can see.
"""
