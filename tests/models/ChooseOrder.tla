---- MODULE ChooseOrder ----
\* CHOOSE takes model values in the configuration's order, and compares functions by their domains first.
\* expect: Earliest holds, Alphabetical violated, ByDomain holds, deadlock holds
\* states: 3
CONSTANTS west, east, north
VARIABLE left
First(set) == CHOOSE member \in set : TRUE
Init == left = {east, north, west}
Next == left' = IF left = {First(left)} THEN left ELSE left \ {First(left)}
Earliest == left \in {{west, east, north}, {east, north}, {north}}
Alphabetical == east \in left => First(left) = east
Marked(set, mark) == [member \in set |-> mark]
ByDomain == First({Marked({west, north}, 1), Marked({west, east}, 2)})[west] = 2
====
