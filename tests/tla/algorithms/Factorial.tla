---- MODULE Factorial ----
EXTENDS Naturals, Sequences, TLC
(* --fair algorithm Factorial
variables result = 1, tail = 0;
procedure Multiply(n = 1) variable below = n - 1; begin
  test: if n > 1 then
          call Multiply(below);
    back: result := result * n;
        end if;
  done: return;
end procedure;
procedure Count(left = 0) begin
  step: if left = 0 then return;
        else tail := tail + 1; call Count(left - 1); return;
        end if;
end procedure;
begin
  first:  call Multiply(4);
  second: call Count(3); goto last;
  never:  result := 0;
  last:   assert result = 24 /\ tail = 3;
end algorithm *)
====
