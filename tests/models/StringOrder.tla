---- MODULE StringOrder ----
\* CHOOSE and the folds take strings as TLC first met them: a name in the module comes before any plain string.
\* expect: AsMet holds, Alphabetical violated, Listed holds, deadlock holds
\* states: 3
EXTENDS Sequences, SequencesExt
VARIABLE left
First(set) == CHOOSE member \in set : TRUE
Init == left = {"west", "east", "left"}
Next == left' = IF left = {First(left)} THEN left ELSE left \ {First(left)}
AsMet == left \in {{"west", "east", "left"}, {"west", "east"}, {"east"}}
Alphabetical == First(left) = "east"
Listed == Last(SetToSeq(left)) = "east"
====
