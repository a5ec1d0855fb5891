---- MODULE Folds ----
\* The first member that `Pick` chooses is combined last.
MapThenFoldSet(Combine(_, _), start, Image(_), Pick(_), set) ==
    LET RECURSIVE Over(_)
        Over(rest) == IF rest = {} THEN start ELSE Combine(Image(Pick(rest)), Over(rest \ {Pick(rest)}))
    IN  Over(set)
====
