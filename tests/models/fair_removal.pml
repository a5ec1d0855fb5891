// On a fair loop a finished process has been removed, though nothing else could tell.
// expect: assertions holds, deadlock holds, progress violated
// fair: yes
bit tick;
active proctype Clock() { do :: tick = 1 - tick od }
active proctype Once() { progress: skip }
