// The declaration is made when the process is created, before its channel is set. Nothing else is wrong.
// expect: assertions holds, deadlock holds, xr-xs violated
chan jobs = [1] of { byte };
active proctype Producer() { chan out; xs out; out = jobs; out ! 1 }
