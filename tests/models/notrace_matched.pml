// One order of two sends, which are otherwise private, matches the notrace assertion.
// expect: assertions holds, deadlock holds, notrace violated
chan left = [1] of { bit };
chan right = [1] of { bit };
active proctype Left() { skip; left ! 1 }
active proctype Right() { skip; right ! 1 }
notrace { right ! 1; left ! 1 }
