// Two processes reserve the same end, and neither uses it.
// expect: assertions violated, deadlock holds
chan jobs = [1] of { byte };
proctype Producer(chan out) { xs out; skip }
init { atomic { run Producer(jobs); run Producer(jobs) } }
