// Each end has one user. A query that is not reached uses nothing.
// expect: assertions holds, deadlock holds, xr-xs holds
chan jobs = [1] of { byte }; bit audit;
active proctype Producer() { xs jobs; nfull(jobs); jobs ! 1; jobs ! 2 }
active proctype Consumer() { xr jobs; nempty(jobs); jobs ? 1; !audit || len(jobs) > 0; jobs ? 2 }
