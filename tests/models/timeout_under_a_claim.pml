// Under a claim `timeout` lasts through the atomic sequence and its loop. With no claim it lasts for one statement.
// expect: assertions holds, deadlock holds, quiet violated, rings holds
byte tries = 1; bit alarm;
active proctype Watchdog() {
  atomic { timeout; do :: tries > 0 -> tries-- :: else -> break od; alarm = timeout };
  assert(!alarm)
}
active proctype Worker() { if :: tries = 2 :: skip fi }
ltl quiet { [] !alarm }
ltl rings { <> alarm }
