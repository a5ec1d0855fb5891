// As under pan -f, a handshake is owed to nobody.
// expect: assertions holds, deadlock holds, met violated
// fair: yes
chan c = [0] of { bit };
bit tick, got;
active proctype Clock() { do :: tick = 1 - tick od }
active proctype Sender() { c ! 1 }
active proctype Receiver() { c ? got }
ltl met { <> got }
