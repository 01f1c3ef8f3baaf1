% Faulty: a cell is found once for each live neighbour, and the list is never sorted.
step(Live, Next) :-
    findall(P, ( member(Q, Live), near(Q, P), count(P, Live, N), ( N = 3 ; N = 2, memberchk(P, Live) ) ), Next).
near(X-Y, A-B) :- between(-1, 1, I), between(-1, 1, J), I-J \= 0-0, A is X + I, B is Y + J.
count(P, Live, N) :- aggregate_all(count, ( near(P, Q), member(Q, Live) ), N).
