"""Symbolic model checking with binary decision diagrams (Burch, Clarke, McMillan, Dill and Hwang, LICS 1990)."""
