// A remote reference sees a process between two private statements.
// expect: assertions holds, deadlock holds, elsewhere violated
active proctype P() { byte own; own++; between: own++; end: false }
ltl elsewhere { [] !P@between }
