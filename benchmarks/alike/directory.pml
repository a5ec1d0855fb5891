/* A directory that keeps N caches coherent. LAST is N - 1, as a numeral, so that the `select` is one step. */
#ifndef N
#define N 4
#define LAST 3
#endif
#define NONE 255
mtype = { READ, WRITE, GRANT, DROP, DONE, INVALID, SHARED, OWNED };
chan requests = [N] of { mtype, byte };
chan down[N] = [1] of { mtype };
chan acks = [1] of { byte };
mtype line[N] = INVALID;
bit listed[N];
proctype Cache(byte me) {
  mtype asked;
end: do
  :: atomic { !asked && line[me] == INVALID -> asked = SHARED; requests ! READ, me }
  :: atomic { !asked && line[me] != OWNED -> asked = OWNED; requests ! WRITE, me }
  :: atomic { down[me] ? GRANT -> line[me] = asked; asked = 0 }
  :: down[me] ? DROP -> line[me] = INVALID; acks ! me
  od
}
proctype Home() {
  mtype kind; byte who, other, i, sharers, owners; bit exclusive;
end: do
  :: requests ? kind, who;
     do
     :: d_step { sharers = 0; for (i : 0 .. N - 1) { sharers = sharers + listed[i] }; skip };
        if
        :: sharers && (kind == WRITE || exclusive) ->
           atomic { select (other : 0 .. LAST) };
           if
           :: listed[other] -> down[other] ! DROP; acks ? other; listed[other] = 0
           :: else
           fi
        :: else -> break
        fi
     od;
     exclusive = (kind == WRITE); listed[who] = 1; down[who] ! GRANT;
     d_step { owners = 0; for (i : 0 .. N - 1) { if :: line[i] == OWNED -> owners++ :: else fi }; skip };
     assert(owners <= 1)
  od
}
init { byte k; atomic { for (k : 0 .. N - 1) { run Cache(k) }; run Home() } }
