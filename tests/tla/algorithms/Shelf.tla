---- MODULE Shelf ----
EXTENDS Naturals, Sequences, TLC
(* --algorithm Shelf {
  variables stock = 2, sold = [c \in 1..2 |-> 0], open \in BOOLEAN;
  define { Stocked == stock >= 0 }
  macro add(counter, amount) { counter := counter + amount }
  procedure Restock(count) variable spare = 0; {
    fill: stock := count || spare := stock;
    back: return
  }
  fair process (Customer \in 1..2) variable wanted = 1; {
    look: while (sold[self] < 2) {
            await /\ open
                  /\ \/ stock >= wanted
                     \/ stock > 1;
            stock := stock - wanted;
      pay:+ add(sold[self], wanted + 0);
            if (stock = 0) {
              if (open) { sigh: print sold } else { goto look }
            }
          }
  }
  process (Keeper = 0) variable wanted; {
    look: either { with (n \in 1..2) { call Restock(n) } } or { open := TRUE; assert stock < 3 };
    rest: wanted := stock + 1
  }
} *)
====
