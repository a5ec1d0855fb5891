---- MODULE Turnstile ----
\* An algorithm with no translation.
EXTENDS Naturals, Sequences
CONSTANT N
(* --algorithm Turnstile {
    variables held = FALSE, inside = 0;
    macro Take() { await ~held; held := TRUE }
    procedure Visit() {
        Enter: inside := inside + 1;
        Leave: inside := inside - 1; return
    }
    fair process (Guest \in 1..N) variable visits = 0; {
        Again: while (visits < 3) {
            Lock: Take(); call Visit();
            Unlock: held := FALSE; visits := visits + 1
        }
    }
} *)
Alone == inside <= 1
====
