% Faulty for a bounded board: it counts from 0, and takes its coordinates modulo the size.
step(W, H, Cells, Next) :-
    Right is W - 1, Bottom is H - 1,
    findall([X, Y], ( between(0, Right, X), between(0, Bottom, Y), lives(W, H, X, Y, Cells) ), Next).
lives(W, H, X, Y, Cells) :-
    aggregate_all(count, ( between(-1, 1, I), between(-1, 1, J), [I, J] \= [0, 0],
                           A is (X + I) mod W, B is (Y + J) mod H, memberchk([A, B], Cells) ), N),
    ( N =:= 3 -> true ; N =:= 2, memberchk([X, Y], Cells) ).
