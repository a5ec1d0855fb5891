// Two processes reserve the same end, and neither uses it.
// expect: assertions holds, deadlock holds, xr-xs violated
chan jobs = [1] of { byte };
proctype Producer(chan out) { xs out; skip }
init { atomic { run Producer(jobs); run Producer(jobs) } }
