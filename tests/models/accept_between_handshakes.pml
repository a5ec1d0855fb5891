// The client is at its label only while the server holds an atomic sequence.
// expect: assertions holds, deadlock holds, never violated, acceptance violated
chan ask = [0] of { bit }; chan reply = [0] of { bit };
active proctype Client() { do :: ask ! 1; accept: reply ? 1 od }
active proctype Server() { do :: atomic { ask ? 1; reply ! 1 } od }
never { do :: true od }
