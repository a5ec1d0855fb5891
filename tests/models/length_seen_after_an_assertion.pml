// expect: assertions violated, deadlock holds, unseen violated
// The only state in which `unseen` asks for the length follows one that the interpreter has to expand.
bit f, g; unsigned n : 6;
chan c = [1] of { bit };
active proctype A() { g = 1; c ! 1; end: false }
active proctype B() { g == 1; if :: assert(false) :: f = 1; f = 0 fi; end: do :: n != 99 -> n++ od }
ltl unseen { [] !(f == 1 && len(c) == 0) }
