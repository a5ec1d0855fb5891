"""Symmetry among like processes, found with no annotation and proved on their code.

The idea is that of scalarsets (Ip and Dill, FMSD 1996), but the sorts are inferred and each swap of two processes is
checked. `cast` finds the processes, `terms` writes out the code of each, `swaps` proves that two are interchangeable,
`groups` gathers those, and `plan` tells `kernel/sorting.py` how to sort them in a row.
"""
