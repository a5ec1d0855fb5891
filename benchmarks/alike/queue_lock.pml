/* A queue lock after Mellor-Crummey and Scott. Each process names others in its links. */
#ifndef N
#define N 5
#endif
#define NIL 255
byte next[N] = NIL, tail = NIL, inside;
bool locked[N];
active [N] proctype P() {
  byte before;
  do
  :: next[_pid] = NIL;
     d_step { before = tail; tail = _pid };
     if
     :: before != NIL -> locked[_pid] = true; next[before] = _pid; !locked[_pid]
     :: else
     fi;
     inside++; assert(inside == 1); inside--;
     if
     :: atomic { next[_pid] == NIL && tail == _pid -> tail = NIL }
     :: next[_pid] != NIL -> locked[next[_pid]] = false
     fi
  od
}
