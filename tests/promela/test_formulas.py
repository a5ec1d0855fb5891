"""A formula groups as it does in SPIN, which prints each ltl block with all its brackets."""

from random import Random

import pytest

from benchmarks.peers.spin import Pan
from verifier.promela import program as p
from verifier.promela.frontend import load_program

DECLARATIONS = "byte a, b, c, d; init { skip }\n"
INFIX = ("&&", "||", "U", "V")


def formula(random):
    operands = [random.choice(("", "", "!", "[] ", "<> ")) + name for name in "abc"] + ["d + 1 < a * 2 & b"]
    random.shuffle(operands)
    return " ".join(f"{operand} {random.choice(INFIX)}" for operand in operands[1:]) + f" {operands[0]}"


def shape(part):
    match part:
        case p.Ref():
            return part.variable.name
        case p.Constant():
            return part.value
        case p.Unary():
            return part.operator, shape(part.operand)
        case p.Binary():
            return part.operator, shape(part.left), shape(part.right)
    return shape(part.atom) if part.atom else (part.connective.value, *map(shape, part.operands))


@pytest.mark.usefixtures("spin")
def test_formulas_group_as_in_spin(write_pml):
    random = Random(0)
    path = write_pml(DECLARATIONS + "\n".join(f"ltl f{index} {{ {formula(random)} }}" for index in range(60)))
    blocks = Pan(path.parent, path).formulas.items()
    bracketed = write_pml(DECLARATIONS + "\n".join(f"ltl {name} {{ {text} }}" for name, text in blocks), "spin.pml")
    ours, theirs = ({name: shape(each) for name, each in load_program(file).ltl.items()} for file in (path, bracketed))
    assert len(ours) == 60
    assert ours == theirs
