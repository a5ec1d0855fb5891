// A label that is passed once, by the last step of a run that then blocks, is no cycle.
// expect: assertions holds, deadlock holds, acceptance holds, hidden_inside holds
byte stage;
active proctype P() { atomic { stage = 1; accept: stage = 2 }; end: false }
ltl hidden_inside { [] (stage != 1) }
