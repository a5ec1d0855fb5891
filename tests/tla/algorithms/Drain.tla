---- MODULE Drain ----
EXTENDS Naturals
(* --fair algorithm Drain
variables level = 3, steps = 0;
begin
  while level > 0 do
    level := level - 1;
    if level = 1 then steps := steps + 2; elsif level = 2 then level := 1; else skip; end if;
  end while;
end algorithm *)
====
