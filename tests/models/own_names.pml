// An ltl block keeps its name, and the built-in property gives way.
// expect: built-in assertions violated, built-in deadlock holds, assertions holds, deadlock violated, progress violated, built-in progress holds
bit x;
active proctype P() { progress_here: x = 1; assert(!x) }
ltl assertions { <> x }
ltl deadlock { [] !x }
ltl progress { [] <> !x }
