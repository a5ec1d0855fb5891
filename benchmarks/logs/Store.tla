---- MODULE Store ----
\* A store whose clients lock a key, write it and let go. A backup follows, and now and then takes a whole copy.
EXTENDS Naturals
CONSTANTS Clients, Keys, Values, Nobody
VARIABLES owner, data, backup, dirty
vars == <<owner, data, backup, dirty>>

Init == /\ owner = [k \in Keys |-> Nobody]
        /\ data = [k \in Keys |-> 0]
        /\ backup = data
        /\ dirty = {}
Lock(c, k) == /\ owner[k] = Nobody
              /\ owner' = [owner EXCEPT ![k] = c]
              /\ UNCHANGED <<data, backup, dirty>>
Write(c, k, v) == /\ owner[k] = c
                  /\ data' = [data EXCEPT ![k] = v]
                  /\ dirty' = dirty \cup {k}
                  /\ UNCHANGED <<owner, backup>>
Unlock(c, k) == /\ owner[k] = c
                /\ owner' = [owner EXCEPT ![k] = Nobody]
                /\ UNCHANGED <<data, backup, dirty>>
Copy(k) == /\ k \in dirty
           /\ backup' = [backup EXCEPT ![k] = data[k]]
           /\ dirty' = dirty \ {k}
           /\ UNCHANGED <<owner, data>>
CopyAll == backup' = data /\ dirty' = {} /\ UNCHANGED <<owner, data>>
Next == \/ \E c \in Clients, k \in Keys : Lock(c, k) \/ Unlock(c, k) \/ \E v \in Values : Write(c, k, v)
        \/ \E k \in Keys : Copy(k)
        \/ CopyAll

BackedUp == \A k \in Keys \ dirty : backup[k] = data[k]
====
