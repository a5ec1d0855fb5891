// `enabled` stops at the first option that can be taken, so it never comes to the one that would ask back.
// expect: assertions holds, deadlock holds
bit turn;
active proctype Watcher() { do :: enabled(1) -> turn = 1 - turn od }
active proctype Busy() { do :: turn < 2 :: enabled(0) -> turn = 0 od }
