side(X, A) :- A is X - 1.
side(X, A) :- A is X + 1.
near(X, Y, A, B) :- ( side(X, A), ( B = Y ; side(Y, B) ) ; A = X, side(Y, B) ).
next_alive(X, Y) :-
    cell(X, Y),
    aggregate_all(count, (near(X, Y, A, B), alive(A, B)), N),
    ( alive(X, Y) -> member(N, [2, 3]) ; \+ (N < 3 ; N > 3) -> true ).
