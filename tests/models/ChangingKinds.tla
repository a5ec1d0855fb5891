---- MODULE ChangingKinds ----
\* A variable may hold values of different kinds in turn: assigning and UNCHANGED compare nothing. A test does.
\* expect: Guarded holds, NeverWord violated, Unguarded error, WholeTable error, NotNobody holds, deadlock holds
\* states: 8
EXTENDS Naturals
CONSTANT nobody
VARIABLES is_word, held, table
Init == /\ (held \in 1..2 /\ is_word = FALSE) \/ (held \in {"left", "right"} /\ is_word = TRUE)
        /\ table = <<0>>
Next == \/ (held' = 1 /\ is_word' = FALSE /\ UNCHANGED table) \/ (held' = "left" /\ is_word' = TRUE /\ UNCHANGED table)
        \/ table' = <<1>> /\ UNCHANGED <<is_word, held>>
Guarded == IF is_word THEN held \in STRING ELSE held \in Nat
NeverWord == is_word => held # "right"
Unguarded == held # 3
WholeTable == table[1] = 1 => table # 1
NotNobody == held # nobody
====
