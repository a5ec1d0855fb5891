"""A long `elsif` chain, as PlusCal translates it, nests deeper than Python's source text can."""

from verifier import api


def test_the_interpreter_takes_a_long_chain_of_nested_actions(write_tla):
    chain = "x' = <<0>>[x]"
    for value in reversed(range(90)):
        chain = f"(IF x = {value} THEN x' = {value + 1} ELSE {chain}) /\\ y' = y"
    path = write_tla(f"EXTENDS Naturals\nVARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == {chain}")
    [result] = api.check(api.load(path), ["y = 0"], engine="explicit").results
    assert (result.verdict.value, len(result.trace.states)) == ("error", 91)
    assert result.trace.broken_at.text == "<<0>>[x]"
