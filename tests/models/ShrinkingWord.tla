---- MODULE ShrinkingWord ----
\* Len, Tail, SubSeq and \o apply to a string that a variable holds. Head and Append do not.
\* expect: Whole holds, Unfinished violated, First error, Longer error, deadlock holds
\* states: 4
EXTENDS Naturals, Sequences
VARIABLES done, rest
Init == done = "" /\ rest = "top"
Next == IF rest = "" THEN UNCHANGED <<done, rest>> ELSE done' = done \o SubSeq(rest, 1, 1) /\ rest' = Tail(rest)
Whole == done \o rest = "top" /\ Len(done) + Len(rest) = 3
Unfinished == rest # ""
First == Head(rest) = "t"
Longer == Append(rest, "s") # "tops"
====
