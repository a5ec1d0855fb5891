/* Tasks of three priorities, which report on a channel that a trace assertion watches. */
mtype = { start, stop };
chan log = [2] of { mtype };
byte running;

inline report(event) { log ! event; printf("task %d: %e\n", _pid, event) }

active [N] proctype Task() {
    set_priority(_pid, 1 + _pid % 3);
    atomic { running == 0 -> running++ };
    report(start);
    assert(running == 1);
    report(stop);
    running--
}
active proctype Logger() { end: do :: log ? _ od }

trace { end: do :: log ! start; log ! stop od }
