---- MODULE Semaphores ----
\* Each server has a semaphore, so that it is linked to one client at most.
\* After McMillan and Padon's client and server example for Ivy, 2016.
CONSTANTS Client, Server
VARIABLES links, free

TypeOK == links \subseteq Client \X Server /\ free \subseteq Server

Init == links = {} /\ free = Server

Connect(c, s) ==
    /\ s \in free
    /\ links' = links \cup {<<c, s>>}
    /\ free' = free \ {s}

Disconnect(c, s) ==
    /\ <<c, s>> \in links
    /\ links' = links \ {<<c, s>>}
    /\ free' = free \cup {s}

Next == \E c \in Client, s \in Server : Connect(c, s) \/ Disconnect(c, s)

Safe == \A one, other \in links : one[2] = other[2] => one = other
====
