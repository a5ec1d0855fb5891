// The sender can tell that the receiver has not yet made its private step.
// expect: assertions violated, deadlock holds
chan door = [0] of { bit }; bit awake;
active proctype Host() { byte yawns; awake = 1; yawns++; end: door ? 1 }
active proctype Guest() { awake; if :: door ! 1 :: else -> assert(false) fi }
