// expect: assertions holds, deadlock holds, unseen violated, waits violated, ends violated, stays holds, unnoticed holds, next holds
// fair: yes
// The poller can enter its atomic loop before the other process moves, and then spins there for ever.
byte phase;
bool ready, inside;
active proctype Poller() {
  phase = 1;
  atomic { inside = true; do :: !ready -> skip :: ready -> break od; inside = false };
  phase = 2
}
active proctype Signal() { phase > 0 -> ready = true }
ltl unseen { !<> (phase == 1 && !ready) }
ltl waits { (phase == 0) U ready }
ltl ends { <> (phase == 2) }
ltl stays { <> [] (phase > 0) }
ltl unnoticed { !<> inside }
ltl next { [] (phase == 1 -> X (phase > 0)) }
