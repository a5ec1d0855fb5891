// `run` gives a priority, whatever the proctype declares, and a change counts from the next step on.
// expect: assertions holds, deadlock holds
byte order;
proctype Child(byte digit) priority 9 { order = 10 * order + digit; _priority = 1 }
init priority 5 {
    run Child(1); run Child(2) priority 3; run Child(3) priority 2;
    assert(get_priority(1) == 1 && get_priority(7) == 0 && _priority == 5);
    set_priority(1, 4);
    set_priority(_pid, 1);
    assert(order == 123)
}
