// expect: assertions violated, deadlock holds
// A d_step may ask about another process that stands at a rendezvous send.
chan link = [0] of { bit };
bit asked;
active proctype Sender() { end: link ! 1 }
active proctype Asker() { d_step { asked = 1; asked = !enabled(0) }; assert(!asked) }
