"""A relation as a binary AIGER 1.9 file (Biere, Heljanko and Wieringa, 2011), with a bad state for each property.

Every latch starts at 0, and there are no constraints, since tools differ on both. Instead the circuit waits until
its inputs spell an initial state, which it loads. Later it keeps its state whenever they do not spell a step.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce

from verifier.core.terms import Term
from verifier.export.encoding import Encoding, printable
from verifier.export.names import plain_names
from verifier.solvers.bits.aig import Aig
from verifier.solvers.bits.bitblast import Blaster, width

Bits = dict[Term, list[int]]


def aiger(encoding: Encoding) -> bytes:
    """Raises Unsupported for an integer with no bound."""
    relation, aig = encoding.relation, Aig()

    def new_bits(variables: Sequence[Term]) -> Bits:
        return {variable: [aig.new_input() for _ in range(width(variable))] for variable in variables}

    def with_ranges(blaster: Blaster[int], term: Term, variables: Sequence[Term]) -> int:
        return reduce(aig.and_, map(blaster.in_range, variables), blaster.bit(term))

    first, inputs, state = new_bits(relation.variables), new_bits(relation.inputs), new_bits(relation.variables)
    started = aig.new_input()
    starts = with_ranges(Blaster(aig, first.__getitem__), relation.initial, relation.variables)
    blaster = Blaster(aig, (state | inputs).__getitem__)
    moves = with_ranges(blaster, relation.moves, relation.inputs)
    latches = {
        bit: aig.ite(started, aig.ite(moves, after, bit), aig.and_(starts, loaded))
        for variable, value in relation.updates.items()
        for bit, after, loaded in zip(state[variable], blaster.stored(value, variable), first[variable], strict=True)
    }
    latches[started] = aig.or_(started, starts)
    bad = [aig.and_(started, aig.not_(blaster.bit(term))) for term in relation.invariants.values()]
    free = [bit for bits in (*first.values(), *inputs.values()) for bit in bits]
    symbols = {
        "i": [*_bit_names(first, "first"), *_bit_names(inputs, "input")],
        "l": [*_bit_names(state, "now"), "started"],
        "b": [f"{name}@fails" for name in plain_names(relation.invariants)],
    }
    lines = [f"{kind}{index} {name}" for kind, names in symbols.items() for index, name in enumerate(names)]
    lines += ["c", *encoding.header, "The first state is loaded from the inputs, so step n of a run is frame n + 1."]
    lines += [f"bad state {index}: {printable(name)}" for index, name in enumerate(relation.invariants)]
    lines += [f"{printable(v.name)} is {v.lo} plus its bits" for v in (*state, *inputs) if v.lo]
    return _binary(aig, free, latches, bad) + "\n".join([*lines, ""]).encode("ascii")


def _bit_names(bits: Bits, role: str) -> list[str]:
    stems = zip(plain_names(variable.name for variable in bits), bits.values(), strict=True)
    return [f"{stem}@{role}[{place}]" for stem, own in stems for place in range(len(own))]


def _binary(aig: Aig, inputs: Sequence[int], latches: Mapping[int, int], bad: Sequence[int]) -> bytes:
    gates = {node: pair for node in sorted(aig.cone([*latches.values(), *bad])) if (pair := aig.operands[node])}
    numbers = {node: number for number, node in enumerate([0, *(bit >> 1 for bit in (*inputs, *latches)), *gates])}

    def renumbered(literal: int) -> int:
        return 2 * numbers[literal >> 1] + (literal & 1)

    header = f"aig {len(numbers) - 1} {len(inputs)} {len(latches)} 0 {len(gates)} {len(bad)}"
    lines = [header, *(str(renumbered(literal)) for literal in (*latches.values(), *bad)), ""]
    data = bytearray("\n".join(lines), "ascii")
    for node, pair in gates.items():
        low, high = sorted(map(renumbered, pair))
        for delta in (2 * numbers[node] - high, high - low):
            while delta >= 0x80:
                data.append(delta & 0x7F | 0x80)
                delta >>= 7
            data.append(delta)
    return bytes(data)
