// A run that breaks one conjunct of a formula refutes it, even if another conjunct is undefined along it.
// expect: assertions holds, deadlock holds, settles violated
byte i, seen[2];

active proctype Walker() {
    do
    :: i = (i + 1) % 3
    od
}

ltl settles { [](seen[i] == 0) && <>[](i == 0) }
