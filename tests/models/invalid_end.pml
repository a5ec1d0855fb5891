// A receiver waits for a message that never comes.
// expect: assertions holds, deadlock violated, first holds, second violated
chan link = [0] of { byte };
byte got;
active proctype Sender() { link ! 1 }
active proctype Receiver() { link ? got; link ? got }
ltl first { <> (got == 1) }
ltl second { <> (got == 2) }
