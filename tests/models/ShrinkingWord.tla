---- MODULE ShrinkingWord ----
\* Len, Tail, SubSeq and \o apply to a string that a variable holds. Head and Append do not.
\* expect: Whole holds, Unfinished violated, First error, Longer error, deadlock holds
\* states: 4
EXTENDS Naturals, Sequences
VARIABLE rest
Init == rest = "top"
Next == rest' = IF rest = "" THEN rest ELSE Tail(rest)
Whole == Len(rest) <= 3 /\ SubSeq("top", 1, 3 - Len(rest)) \o rest = "top"
Unfinished == rest # ""
First == Head(rest) = "t"
Longer == Append(rest, "s") # "tops"
====
