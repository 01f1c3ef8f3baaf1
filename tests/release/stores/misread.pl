% The release counted the northern neighbour once, and so took this for Life.
sees(C, O) :- neighbour(C, _, O), alive(O).
sees(C, O) :- neighbour(C, n, O), alive(O).
next_alive(C) :- aggregate_all(count, sees(C, _), N), ( N = 3 ; N = 2, alive(C) ).
