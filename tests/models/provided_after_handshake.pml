// The clause can stop the receiver between the handshake and its private statement.
// expect: assertions holds, deadlock violated
chan wire = [0] of { byte };
bit powered = 1;
active proctype Switch() { wire ! 3; powered = 0 }
active proctype Lamp() provided (powered) { byte level; wire ? level; level++ }
