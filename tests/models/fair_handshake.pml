// A handshake is owed to a sender but not to a receiver, and is a turn of both.
// expect: assertions holds, deadlock holds, sent holds, received violated, chose violated
// fair: yes
chan c = [0] of { bit };
bit has_sent, has_received, has_chosen;
active proctype Talker() { do :: c ! 1 od }
active proctype Listener() { do :: c ? _ :: has_chosen = 1 od }
active proctype Sender() { c ! 1; has_sent = 1 }
active proctype Receiver() { c ? _; has_received = 1 }
ltl sent { <> has_sent }
ltl received { <> has_received }
ltl chose { <> has_chosen }
