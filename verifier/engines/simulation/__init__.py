"""Random runs under the interpreter. They can refute, but never prove."""
