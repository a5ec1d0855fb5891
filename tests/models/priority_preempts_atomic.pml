// A process of a higher priority moves as soon as it is ready, even inside another's `atomic`, but not inside a `d_step`.
// expect: assertions holds, deadlock holds, seen violated
byte stage; bit woken;
active proctype Low() {
    atomic { stage = 1; assert(woken); stage = 0 };
    d_step { stage = 2; stage = 3 }
}
active proctype High() priority 2 {
    stage == 1 -> woken = 1;
    stage >= 2 -> assert(stage == 3)
}
ltl seen { [] (stage != 1) }
