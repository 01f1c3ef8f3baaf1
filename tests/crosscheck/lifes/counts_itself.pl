% Faulty: (0, 0) is among the offsets.
step(Live, Next) :-
    findall(P, ( member(Q, Live), near(Q, P) ), All),
    sort(All, Candidates),
    findall(P, ( member(P, Candidates), count(P, Live, N), ( N = 3 ; N = 2, member(P, Live) ) ), Next).
near(X-Y, A-B) :- member(I, [-1, 0, 1]), member(J, [-1, 0, 1]), A is X + I, B is Y + J.
count(P, Live, N) :- aggregate_all(count, ( near(P, Q), memberchk(Q, Live) ), N).
