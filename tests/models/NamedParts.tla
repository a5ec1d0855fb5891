---- MODULE NamedParts ----
\* Subexpression names that go into CASE, records, EXCEPT and quantifiers.
\* expect: Arms holds, Fields holds, Updated holds, Bodies holds, Guard violated, deadlock holds
EXTENDS Integers
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 3
Cases == CASE x < 2 -> 10 [] x = 2 -> 20 + x [] OTHER -> 30
Pair == [low |-> x, high |-> x + 1]
Pairs == [low : {x}, high : {7}]
Changed == [Pair EXCEPT !.low = 5, !.high = 6]
Some == \E n \in 0..2 : n > x
Shifted(n) == (n + x) * 2
At(Test(_), n) == Test(n)
Arms == Cases!1!2 = 10 /\ Cases!2!2!2 = x /\ Cases!3!2 = 30
Fields == Pair!2 = x + 1 /\ Pairs!1 = {x}
Updated == Changed!1 = Pair
Bodies == At(Some!@, 3) /\ ~At(Some!@, 0) /\ At(Shifted!1, 4) = 4 + x
Guard == Cases!1!1
====
